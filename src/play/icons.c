#include "play/icons.h"

enum { MAX_ICONS = 1 << 16, MAX_BYTES = 128 << 20 };

void yd_icons_destroy(yd_icons *icons) {
    for (size_t i = 0; i < icons->wanted.count; i++) {
        free(icons->wanted.items[i]);
    }
    free(icons->wanted.items);
    yd_table_free_values(&icons->by_name);
}

/* "(a.png^b.png)^[brighten" and "[inventorycube{a.png{b.png{b.png" both give "a.png". */
static yd_string first_file_in(yd_string texture) {
    const char *suffix = texture.length ? memmem(texture.text, texture.length, ".png", 4) : nullptr;
    if (!suffix) {
        return yd_string_of("");
    }
    const char *start = suffix;
    while (start > texture.text && !strchr("(^{=:&", start[-1])) {
        start--;
    }
    return (yd_string){start, (size_t)(suffix + 4 - start)};
}

const yd_bitmap *yd_icons_get(yd_icons *icons, yd_string texture) {
    yd_string name = first_file_in(texture);
    uint64_t key = yd_key_of_text(name);
    if (!yd_table_has(&icons->by_name, key) && icons->by_name.count < MAX_ICONS) {
        yd_table_put(&icons->by_name, key, nullptr);
        YD_PUSH(icons->wanted, yd_string_copy(name));
    }
    return yd_table_get(&icons->by_name, key);
}

void yd_icons_forget_misses(yd_icons *icons) {
    yd_table loaded = {};
    for (size_t i = 0; i < icons->by_name.capacity; i++) {
        if (icons->by_name.entries[i].value) {
            yd_table_put(&loaded, icons->by_name.entries[i].key, icons->by_name.entries[i].value);
        }
    }
    yd_table_clear(&icons->by_name);
    icons->by_name = loaded;
    while (icons->wanted.count > 0) {
        free(icons->wanted.items[--icons->wanted.count]);
    }
}

void yd_icons_load_next(yd_icons *icons, yd_media *media) {
    if (icons->wanted.count == 0 || !yd_media_is_complete(media)) {
        return;
    }
    char *name = icons->wanted.items[--icons->wanted.count];
    yd_bytes file = {};
    if (icons->bytes < MAX_BYTES && yd_media_load(media, yd_string_of(name), &file)) {
        yd_bitmap *icon = yd_bitmap_decode((yd_string){(const char *)file.items, file.count});
        icons->bytes += icon ? (size_t)4 * (size_t)(icon->width * icon->height) : 0;
        yd_table_put(&icons->by_name, yd_key_of_text(yd_string_of(name)), icon);
    }
    free(file.items);
    free(name);
}
