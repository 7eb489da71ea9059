/* Picture files of each kind, whole and damaged. */
#include "base/writer.h"
#include "support/bitmaps.h"

#include <libdeflate.h>
#include <stb_image_write.h>

#define BYTES(text) ((yd_string){text, sizeof(text) - 1})

static void add_chunk(yd_bytes *png, const char *type, yd_string data) {
    yd_write_u32(png, (uint32_t)data.length);
    size_t start = png->count;
    yd_bytes_append(png, type, 4);
    yd_bytes_append(png, data.text, data.length);
    yd_write_u32(png, libdeflate_crc32(0, png->items + start, png->count - start));
}

static yd_bytes start_png(uint32_t width, uint32_t height, uint8_t depth, uint8_t colour_type) {
    yd_bytes header = {};
    yd_write_u32(&header, width);
    yd_write_u32(&header, height);
    yd_bytes_append(&header, (uint8_t[5]){depth, colour_type}, 5);
    yd_bytes png = {};
    yd_bytes_append(&png, "\x89PNG\r\n\x1A\n", 8);
    add_chunk(&png, "IHDR", yd_string_of_bytes(&header));
    free(header.items);
    return png;
}

/* Releases the file. Each row starts with its filter. */
static yd_bitmap *finish_png(yd_bytes png, yd_string rows) {
    char packed[256];
    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(1);
    size_t size = libdeflate_zlib_compress(packer, rows.text, rows.length, packed, sizeof packed);
    libdeflate_free_compressor(packer);
    add_chunk(&png, "IDAT", (yd_string){packed, size});
    add_chunk(&png, "IEND", BYTES(""));
    yd_bitmap *bitmap = yd_bitmap_decode(yd_string_of_bytes(&png));
    free(png.items);
    return bitmap;
}

TEST(a_png_may_have_a_palette_or_sixteen_bits) {
    yd_bytes png = start_png(2, 1, 1, 3);
    add_chunk(&png, "PLTE", BYTES("\x10\x20\x30\x40\x50\x60"));
    add_chunk(&png, "tRNS", BYTES("\x80"));
    assert_pixels(finish_png(png, BYTES("\0\x40")), "10203080 405060ff");
    assert_pixels(finish_png(start_png(1, 1, 16, 4), BYTES("\0\x12\x34\x56\x78")), "12121256");
}

TEST(malformed_optional_chunks_are_passed_over) {
    yd_bytes png = start_png(1, 1, 8, 0);
    add_chunk(&png, "iCCP", BYTES("not a profile"));
    add_chunk(&png, "pHYs", BYTES("short"));
    add_chunk(&png, "tRNS", BYTES("far too long"));
    add_chunk(&png, "tEXt", BYTES("a\0b"));
    png.items[png.count - 1] ^= 1;
    assert_pixels(finish_png(png, BYTES("\0\x40")), "404040ff");
}

TEST(gamma_is_applied_unless_the_file_is_srgb) {
    for (int srgb = 0; srgb <= 1; srgb++) {
        yd_bytes png = start_png(1, 1, 8, 0);
        add_chunk(&png, "gAMA", BYTES("\x00\x01\x86\xA0")); /* linear */
        add_chunk(&png, srgb ? "sRGB" : "abCd", BYTES("\0"));
        assert_pixels(finish_png(png, BYTES("\0\x40")), srgb ? "404040ff" : "888888ff");
    }
}

TEST(sizes_past_the_limits_are_refused) {
    assert_null(finish_png(start_png(4097, 4096, 8, 0), BYTES("\0")));
    assert_null(finish_png(start_png(0x7FFFFFFF, 0x7FFFFFFF, 8, 0), BYTES("\0")));
    assert_null(yd_bitmap_create(YD_BITMAP_MAX_SIDE + 1, 1));
    assert_null(yd_bitmap_create(-1, -1));
}

TEST(a_tga_of_sixteen_bits_keeps_its_alpha) {
    assert_pixels(yd_bitmap_decode(BYTES("\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\x10\1\x00\xFC\x10\x00")),
                  "ff0000ff 00008400");
}

typedef enum format { PNG, TGA, BMP, JPEG } format;

static yd_bytes encode(format kind, int side, const yd_pixel *pixels) {
    yd_bytes file = {};
    if (kind == PNG) {
        stbi_write_png_to_func(collect_bytes, &file, side, side, 4, pixels, 0);
    } else if (kind == TGA) {
        stbi_write_tga_to_func(collect_bytes, &file, side, side, 4, pixels);
    } else if (kind == BMP) {
        stbi_write_bmp_to_func(collect_bytes, &file, side, side, 4, pixels);
    } else {
        stbi_write_jpg_to_func(collect_bytes, &file, side, side, 4, pixels, 100);
    }
    return file;
}

TEST(every_format_has_its_top_row_first) {
    const yd_pixel colours[] = {
        {0, 0, 0, 255}, {255, 255, 255, 255}, {255, 0, 0, 255}, {0, 0, 255, 255}};
    for (format kind = PNG; kind <= JPEG; kind++) {
        yd_bytes file = encode(kind, 2, colours);
        yd_bitmap *bitmap = yd_must(yd_bitmap_decode(yd_string_of_bytes(&file)));
        assert_int_equal(yd_bitmap_area(bitmap), YD_COUNT(colours));
        for (size_t i = 0; i < sizeof colours; i++) {
            int off_by = abs(((const uint8_t *)bitmap->pixels)[i] - ((const uint8_t *)colours)[i]);
            assert_true(off_by <= (kind == JPEG ? 3 : 0));
        }
        free(bitmap);
        free(file.items);
    }
}

TEST(damaged_files_do_no_harm) {
    seed_chance(1);
    yd_pixel noise[8 * 8];
    for (size_t i = 0; i < sizeof noise; i++) {
        ((uint8_t *)noise)[i] = (uint8_t)chance(256);
    }
    for (format kind = PNG; kind <= JPEG; kind++) {
        yd_bytes file = encode(kind, 8, noise);
        for (size_t length = 0; length < file.count; length++) {
            yd_bitmap *bitmap = yd_bitmap_decode((yd_string){(const char *)file.items, length});
            assert_true(!bitmap || length + 16 >= file.count); /* a PNG's end holds no pixels */
            free(bitmap);
        }
        for (int round = 0; round < 300; round++) {
            yd_bytes altered = altered_copy(yd_string_of_bytes(&file));
            free(yd_bitmap_decode(yd_string_of_bytes(&altered)));
            free(altered.items);
        }
        free(file.items);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_png_may_have_a_palette_or_sixteen_bits),
        cmocka_unit_test(malformed_optional_chunks_are_passed_over),
        cmocka_unit_test(gamma_is_applied_unless_the_file_is_srgb),
        cmocka_unit_test(sizes_past_the_limits_are_refused),
        cmocka_unit_test(a_tga_of_sixteen_bits_keeps_its_alpha),
        cmocka_unit_test(every_format_has_its_top_row_first),
        cmocka_unit_test(damaged_files_do_no_harm),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
