#include "support/bitmaps.h"

void assert_pixels(yd_bitmap *bitmap, const char *expected) {
    if (!bitmap) {
        fail_with("there is no bitmap");
    }
    yd_bytes text = {};
    for (size_t i = 0; i < yd_bitmap_area(bitmap); i++) {
        yd_pixel pixel = bitmap->pixels[i];
        const char *gap = i % (size_t)bitmap->width == 0 ? " / " : " ";
        char *word =
            yd_format("%s%02x%02x%02x%02x", i ? gap : "", pixel.r, pixel.g, pixel.b, pixel.a);
        yd_bytes_append(&text, word, strlen(word));
        free(word);
    }
    YD_PUSH(text, '\0');
    assert_string_equal((const char *)text.items, expected);
    free(text.items);
    free(bitmap);
}

yd_bytes altered_copy(yd_string original) {
    yd_bytes copy = {YD_NEW(uint8_t, original.length), original.length, original.length};
    memcpy(copy.items, original.text, original.length);
    for (int changes = 1 + chance(3); changes > 0; changes--) {
        /* A byte from elsewhere in it is more likely to mean something. */
        int value = chance(2) ? chance(256) : copy.items[chance((int)copy.count)];
        copy.items[chance((int)copy.count)] = (uint8_t)value;
    }
    return copy;
}

void collect_bytes(void *bytes, void *data, int size) {
    yd_bytes_append(bytes, data, (size_t)size);
}
