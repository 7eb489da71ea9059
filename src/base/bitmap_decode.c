/* bitmap_decode.c: picture files, as mods really ship them. */
#include "base/bitmap.h"
#include "base/memory.h"

#include <limits.h>
#include <spng.h>
#include <stb_image.h>
#include <turbojpeg.h>

/* PNG */

enum { PNG_SIGNATURE_BYTES = 8 };

/* Copies just the chunks that hold pixels, since the rest are often malformed and can unpack to any
 * size. Returns the power that turns the file's values into those for a screen. */
static double strip_png(yd_string file, yd_bytes *stripped) {
    yd_reader reader = yd_reader_of(file);
    yd_bytes_append(stripped, yd_read_bytes(&reader, PNG_SIGNATURE_BYTES), PNG_SIGNATURE_BYTES);
    uint32_t gamma = 0; /* times 100,000 */
    bool srgb = false;
    while (yd_reader_has_more(&reader)) {
        const uint8_t *start = reader.next;
        uint32_t length = yd_read_u32(&reader);
        yd_string type = yd_read_text(&reader, 4);
        yd_reader data = yd_reader_of(yd_read_text(&reader, length));
        yd_read_u32(&reader); /* the checksum */
        srgb |= yd_string_is(type, "sRGB");
        if (yd_string_is(type, "gAMA")) {
            gamma = yd_read_u32(&data);
        } else if (yd_string_is(type, "IHDR") || yd_string_is(type, "PLTE") ||
                   yd_string_is(type, "tRNS") || yd_string_is(type, "IDAT") ||
                   yd_string_is(type, "IEND")) {
            yd_bytes_append(stripped, start, (size_t)(reader.next - start));
        }
    }
    return srgb || gamma == 0 ? 1 : 100'000 / (2.2 * gamma);
}

/* Luanti has libpng do this, which takes anything within 5% of a screen's gamma to be that. */
static void correct_gamma(yd_bitmap *bitmap, double power) {
    if (fabs(1 / power - 1) <= 0.05) {
        return;
    }
    uint8_t corrected[256];
    for (int i = 0; i < 256; i++) {
        corrected[i] = (uint8_t)lround(255 * pow(i / 255.0, power));
    }
    for (size_t i = 0; i < yd_bitmap_area(bitmap); i++) {
        yd_pixel was = bitmap->pixels[i];
        bitmap->pixels[i] = (yd_pixel){corrected[was.r], corrected[was.g], corrected[was.b], was.a};
    }
}

static yd_bitmap *decode_png(yd_string file) {
    yd_bytes stripped = {};
    double power = strip_png(file, &stripped);
    spng_ctx *png = yd_must(spng_ctx_new(0));
    spng_set_image_limits(png, YD_BITMAP_MAX_SIDE, YD_BITMAP_MAX_SIDE);
    struct spng_ihdr header;
    yd_bitmap *bitmap = nullptr;
    if (spng_set_png_buffer(png, stripped.items, stripped.count) == 0 &&
        spng_get_ihdr(png, &header) == 0) {
        bitmap = yd_bitmap_create((int)header.width, (int)header.height);
    }
    if (bitmap && spng_decode_image(png, bitmap->pixels, yd_bitmap_area(bitmap) * sizeof(yd_pixel),
                                    SPNG_FMT_RGBA8, SPNG_DECODE_TRNS) == 0) {
        correct_gamma(bitmap, power);
    } else {
        free(bitmap);
        bitmap = nullptr;
    }
    spng_ctx_free(png);
    free(stripped.items);
    return bitmap;
}

/* JPEG */

/* Each scan is a pass over the whole picture, and may take only a few bytes. Ten are usual. */
static bool has_too_many_scans(yd_string file) {
    enum { MAX_SCANS = 64 };
    int scans = 0;
    for (size_t i = 1; i < file.length; i++) {
        scans += memcmp(file.text + i - 1, "\xFF\xDA", 2) == 0;
    }
    return scans > MAX_SCANS;
}

static yd_bitmap *decode_jpeg(yd_string file) {
    const uint8_t *bytes = (const uint8_t *)file.text;
    tjhandle jpeg = yd_must(tjInitDecompress());
    int width = 0;
    int height = 0;
    int subsampling;
    int colour_space;
    tjDecompressHeader3(jpeg, bytes, file.length, &width, &height, &subsampling, &colour_space);
    yd_bitmap *bitmap = yd_bitmap_create(width, height);
    if (bitmap && tjDecompress2(jpeg, bytes, file.length, (uint8_t *)bitmap->pixels, width, 0,
                                height, TJPF_RGBA, TJFLAG_STOPONWARNING) != 0) {
        free(bitmap);
        bitmap = nullptr;
    }
    tjDestroy(jpeg);
    return bitmap;
}

/* TGA and BMP. Reading from memory, stb would not notice that a file ends early. */

static int read_for_stb(void *context, char *data, int size) {
    yd_reader *reader = context;
    size_t wanted = (size_t)size;
    /* It asks for more than it needs, so only a read that gets nothing is an overrun. */
    yd_string got =
        yd_read_text(reader, reader->left && reader->left < wanted ? reader->left : wanted);
    memset(data, 0, wanted);
    memcpy(data, got.text, got.length);
    return (int)got.length;
}

static void skip_for_stb(void *context, int size) { yd_read_bytes(context, (size_t)size); }

static int is_over_for_stb(void *context) { return !yd_reader_has_more(context); }

static yd_bitmap *decode_with_stb(yd_string file) {
    int width = 0;
    int height = 0;
    int channels;
    stbi_info_from_memory((const uint8_t *)file.text, (int)file.length, &width, &height, &channels);
    /* A BMP that starts with its top row has a negative height. */
    yd_bitmap *bitmap = height > INT_MIN ? yd_bitmap_create(width, abs(height)) : nullptr;
    if (!bitmap) {
        return nullptr;
    }
    stbi_io_callbacks calls = {read_for_stb, skip_for_stb, is_over_for_stb};
    yd_reader reader = yd_reader_of(file);
    uint8_t *pixels = stbi_load_from_callbacks(&calls, &reader, &width, &height, &channels, 4);
    if (pixels && !reader.failed && width == bitmap->width && height == bitmap->height) {
        memcpy(bitmap->pixels, pixels, yd_bitmap_area(bitmap) * sizeof(yd_pixel));
    } else {
        free(bitmap);
        bitmap = nullptr;
    }
    stbi_image_free(pixels);
    return bitmap;
}

enum { TGA_TYPE_AT = 2, TGA_DEPTH_AT = 16, TGA_COLOUR = 2, TGA_GREY = 3, TGA_RUNS = 8 };

static uint8_t from_five_bits(int bits) { return (uint8_t)((bits & 31) << 3 | (bits & 31) >> 2); }

/* stb drops the alpha of 16-bit colour, ARRRRRGG GGGBBBBB. Told that the file is grey with alpha,
 * it hands over both bytes as they are. */
static yd_bitmap *decode_tga(yd_string file) {
    if ((file.text[TGA_TYPE_AT] & ~TGA_RUNS) != TGA_COLOUR || file.text[TGA_DEPTH_AT] != 16) {
        return decode_with_stb(file);
    }
    yd_bytes grey = {};
    yd_bytes_append(&grey, file.text, file.length);
    grey.items[TGA_TYPE_AT] |= TGA_GREY;
    yd_bitmap *bitmap = decode_with_stb((yd_string){(const char *)grey.items, grey.count});
    free(grey.items);
    for (size_t i = 0; bitmap && i < yd_bitmap_area(bitmap); i++) {
        int bits = bitmap->pixels[i].a << 8 | bitmap->pixels[i].r;
        bitmap->pixels[i] = (yd_pixel){from_five_bits(bits >> 10), from_five_bits(bits >> 5),
                                       from_five_bits(bits), bits >> 15 ? 255 : 0};
    }
    return bitmap;
}

yd_bitmap *yd_bitmap_decode(yd_string file) {
    if (file.length < PNG_SIGNATURE_BYTES || file.length > INT_MAX) {
        return nullptr;
    }
    if (memcmp(file.text, "\x89PNG", 4) == 0) {
        return decode_png(file);
    }
    if (memcmp(file.text, "\xFF\xD8", 2) == 0) {
        return has_too_many_scans(file) ? nullptr : decode_jpeg(file);
    }
    if (memcmp(file.text, "BM", 2) == 0) {
        return decode_with_stb(file);
    }
    /* TGA has no signature, but its second byte is 0 or 1, as in none of stb's other formats. */
    return (uint8_t)file.text[1] <= 1 && file.length > TGA_DEPTH_AT ? decode_tga(file) : nullptr;
}
