/* The textures of a region's layers: JPEG 2000, whole and damaged, and our stand-ins. */
#include "region/jpeg2000.h"
#include "region/stand_in.h"
#include "region/texture.h"
#include "region/uuid.h"
#include "support/bitmaps.h"
#include "support/layered.h"

#include <stb_image_write.h>

enum { ANY_SIDE = 1024 };

static yd_bytes speckled_file(int width, int height, jpeg2000_desc desc) {
    yd_bitmap *bitmap = speckled_bitmap(width, height);
    yd_bytes file = jpeg2000_of(bitmap, desc);
    free(bitmap);
    return file;
}

/* Releases the bitmap. A null one is 0 by 0. */
static void assert_size(yd_bitmap *bitmap, int width, int height) {
    assert_int_equal(bitmap ? bitmap->width : 0, width);
    assert_int_equal(bitmap ? bitmap->height : 0, height);
    free(bitmap);
}

static void assert_round_trip(const yd_bitmap *original, jpeg2000_desc desc) {
    yd_bytes file = jpeg2000_of(original, desc);
    yd_bytes_append(&file, "\0\4 after the end", 16);
    yd_bitmap *decoded = yd_must(yd_texture_asset_decode(yd_string_of_bytes(&file), ANY_SIDE));
    assert_int_equal(decoded->width, original->width);
    assert_int_equal(decoded->height, original->height);
    int tolerance = desc.bits < 8 ? 128 / ((1 << desc.bits) - 1) : 0;
    bool is_grey = desc.components < 3;
    for (size_t i = 0; i < yd_bitmap_area(original); i++) {
        yd_pixel was = original->pixels[i];
        yd_pixel is = decoded->pixels[i];
        assert_true(abs(is.r - was.r) <= tolerance);
        assert_true(abs(is.g - (is_grey ? was.r : was.g)) <= tolerance);
        assert_true(abs(is.b - (is_grey ? was.r : was.b)) <= tolerance);
        bool has_alpha = desc.components == 2 || desc.components >= 4;
        assert_true(abs(is.a - (has_alpha ? was.a : 255)) <= tolerance);
    }
    free(decoded);
    free(file.items);
}

TEST(any_components_and_precision_decode_bare_or_boxed) {
    static const int BITS[] = {1, 4, 8, 12, 16};
    yd_bitmap *original = speckled_bitmap(21, 10);
    for (int components = 1; components <= 5; components++) {
        for (int i = 0; i < 4 * (int)YD_COUNT(BITS); i++) {
            assert_round_trip(original, (jpeg2000_desc){components, BITS[i / 4], .is_boxed = i & 1,
                                                        .is_signed = i & 2});
        }
    }
    assert_round_trip(original, (jpeg2000_desc){.components = 3, .bits = 8, .tile_side = 8});
    free(original);
}

TEST(coarse_is_the_full_size_or_128_pixels_on_both_sides) {
    static const struct {
        int size[2], coarse[2];
        bool has_one_level;
    } cases[] = {{{512, 256}, {256, 128}, false},
                 {{255, 255}, {128, 128}, false},
                 {{254, 300}, {254, 300}, false},
                 {{512, 32}, {512, 32}, false},
                 {{256, 256}, {256, 256}, true}};
    for (size_t i = 0; i < YD_COUNT(cases); i++) {
        const int *size = cases[i].size;
        yd_bitmap *bitmap = plain_bitmap(size[0], size[1], LAYER_COLOURS[0]);
        yd_bytes file = jpeg2000_of(
            bitmap, (jpeg2000_desc){.components = 1, .has_one_level = cases[i].has_one_level});
        bool has_more;
        assert_size(yd_texture_asset_decode_coarse(yd_string_of_bytes(&file), ANY_SIDE, &has_more),
                    cases[i].coarse[0], cases[i].coarse[1]);
        assert_int_equal(has_more, cases[i].coarse[0] < size[0]);
        assert_size(yd_texture_asset_decode(yd_string_of_bytes(&file), ANY_SIDE), size[0], size[1]);
        assert_size(yd_texture_asset_decode(yd_string_of_bytes(&file), 16), 16, 16);
        free(file.items);
        free(bitmap);
    }
}

TEST(a_picture_without_levels_is_shrunk_by_its_means) {
    const uint8_t greys[] = {0, 10, 100, 200, 20, 30, 100, 240};
    yd_bytes file = {};
    stbi_write_tga_to_func(collect_bytes, &file, 4, 2, 1, greys);
    assert_pixels(yd_texture_asset_decode(yd_string_of_bytes(&file), 2),
                  "050505ff 969696ff / 191919ff aaaaaaff");
    free(file.items);
}

TEST(a_file_cut_short_gives_the_level_that_its_bytes_hold) {
    yd_bytes file = speckled_file(256, 256, (jpeg2000_desc){.ratio = 6});
    static const int SIDES[][2] = {{0, 0},      {200, 0},     {6143, 0},
                                   {6144, 128}, {24575, 128}, {24576, 256}};
    for (size_t i = 0; i < YD_COUNT(SIDES); i++) {
        yd_string start = {(const char *)file.items, (size_t)SIDES[i][0]};
        assert_true(start.length < file.count);
        yd_bitmap *bitmap = yd_texture_asset_decode(start, ANY_SIDE);
        if (bitmap) { /* all of the picture is there */
            yd_pixel last = bitmap->pixels[yd_bitmap_area(bitmap) - 1];
            assert_true(bitmap->pixels[0].r < 90 && last.r > 165 && last.g > 165);
        }
        assert_size(bitmap, SIDES[i][1], SIDES[i][1]);
    }
    free(file.items);
}

TEST(a_file_that_ends_where_its_data_would_start_is_not_read_past) {
    yd_bytes file = speckled_file(16, 16, (jpeg2000_desc){});
    const uint8_t *marker = memmem(file.items, file.count, "\xFF\x93", 2);
    assert_non_null(marker);
    yd_jpeg2000 picture;
    yd_string start = {(const char *)file.items, (size_t)(marker + 2 - file.items)};
    assert_true(yd_jpeg2000_open(start, &picture));
    assert_null(yd_jpeg2000_decode(&picture, 0, true));
    free(file.items);
}

TEST(headers_that_ask_for_too_much_are_refused) {
    enum { WIDTH = 8, TILE_SIZE = 24, COD = 45 };
    static const struct {
        size_t at;
        uint8_t bytes[8];
        size_t count;
    } changes[] = {
        {WIDTH, {0, 0, 0x10, 1}, 4},
        {WIDTH, {0xFF, 0xFF, 0xFF, 0xFF}, 4},
        {TILE_SIZE, {0, 0, 0, 1, 0, 0, 0, 1}, 8},
        {COD + 6, {0xFF, 0xFF}, 2}, /* quality layers */
        {COD + 10, {0, 0}, 2},      /* code-blocks of 4 by 4 */
        {COD + 4, {1}, 1},          /* precincts, of one sample */
    };
    for (size_t i = 0; i < YD_COUNT(changes); i++) {
        yd_bytes file = speckled_file(40, 40, (jpeg2000_desc){.components = 1});
        yd_jpeg2000 picture;
        assert_true(yd_jpeg2000_open(yd_string_of_bytes(&file), &picture));
        assert_int_equal(file.items[COD + 1], 0x52);
        memcpy(file.items + changes[i].at, changes[i].bytes, changes[i].count);
        assert_false(yd_jpeg2000_open(yd_string_of_bytes(&file), &picture));
        free(file.items);
    }
}

TEST(a_part_that_claims_gigabytes_is_refused) {
    enum { LENGTH_AT = 6 };
    yd_bytes file = speckled_file(40, 40, (jpeg2000_desc){});
    uint8_t *part = yd_must(memmem(file.items, file.count, "\xFF\x90\0\x0A", 4));
    part[LENGTH_AT] = 0xFC;
    assert_false(yd_jpeg2000_open(yd_string_of_bytes(&file), &(yd_jpeg2000){}));
    free(file.items);
}

/* The sanitizers do the checking. */
static bool decodes(yd_bytes bytes) {
    yd_bitmap *bitmap = yd_texture_asset_decode(yd_string_of_bytes(&bytes), 8);
    bool ok = bitmap != nullptr;
    assert_true(!bitmap || (bitmap->width <= 8 && bitmap->height <= 8));
    free(bitmap);
    free(bytes.items);
    return ok;
}

TEST(every_truncation_and_altered_bytes_do_no_harm) {
    const jpeg2000_desc descs[] = {{.components = 5}, {.is_boxed = true, .tile_side = 4}};
    seed_chance(7);
    for (size_t i = 0; i < YD_COUNT(descs); i++) {
        yd_bytes file = speckled_file(8, 6, descs[i]);
        int survivors = 0;
        for (size_t length = 1; length <= file.count; length++) {
            yd_bytes start = {YD_NEW(uint8_t, length), length, length};
            memcpy(start.items, file.items, length);
            survivors += decodes(start);
        }
        assert_in_range(survivors, 1, file.count - 100);
        for (int round = 0; round < 500; round++) {
            decodes(altered_copy(yd_string_of_bytes(&file)));
        }
        free(file.items);
    }
}

static void assert_mean(const yd_bitmap *bitmap, int layer, double tolerance) {
    static const double MEANS[YD_LAYERS][3] = {
        {163, 136, 116}, {66, 88, 48}, {159, 148, 134}, {134, 136, 135}};
    double sums[3] = {};
    for (size_t i = 0; i < yd_bitmap_area(bitmap); i++) {
        sums[0] += bitmap->pixels[i].r;
        sums[1] += bitmap->pixels[i].g;
        sums[2] += bitmap->pixels[i].b;
    }
    for (int i = 0; i < 3; i++) {
        assert_true(fabs(sums[i] / (double)yd_bitmap_area(bitmap) - MEANS[layer][i]) < tolerance);
    }
}

TEST(the_real_defaults_have_their_known_colours) {
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        char name[96];
        snprintf(name, sizeof name, "regions/assets/%s_texture.jp2",
                 yd_uuid_format(yd_default_layer_id(layer)).text);
        yd_bytes file = load_file(public_path(name));
        yd_bitmap *bitmap = yd_must(yd_texture_asset_decode(yd_string_of_bytes(&file), ANY_SIDE));
        assert_mean(bitmap, layer, 1);
        assert_size(bitmap, 128, 128);
        free(file.items);
    }
}

/* How much a row or a column differs from the one before it. */
static int step_into(const yd_bitmap *square, int line, bool is_row) {
    int side = square->width;
    int before = (line + side - 1) % side;
    int sum = 0;
    for (int i = 0; i < side; i++) {
        sum += abs(square->pixels[is_row ? line * side + i : i * side + line].g -
                   square->pixels[is_row ? before * side + i : i * side + before].g);
    }
    return sum;
}

TEST(stand_ins_have_those_colours_and_no_seam) {
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        const yd_bitmap *bitmap = yd_stand_in(layer);
        assert_mean(bitmap, layer, 0.5);
        for (int is_row = 0; is_row < 2; is_row++) {
            int greater = 0;
            for (int line = 1; line < bitmap->width; line++) {
                greater += step_into(bitmap, line, is_row) > step_into(bitmap, 0, is_row);
            }
            assert_true(greater > 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_components_and_precision_decode_bare_or_boxed),
        cmocka_unit_test(coarse_is_the_full_size_or_128_pixels_on_both_sides),
        cmocka_unit_test(a_picture_without_levels_is_shrunk_by_its_means),
        cmocka_unit_test(a_file_cut_short_gives_the_level_that_its_bytes_hold),
        cmocka_unit_test(a_file_that_ends_where_its_data_would_start_is_not_read_past),
        cmocka_unit_test(headers_that_ask_for_too_much_are_refused),
        cmocka_unit_test(a_part_that_claims_gigabytes_is_refused),
        cmocka_unit_test(every_truncation_and_altered_bytes_do_no_harm),
        cmocka_unit_test(the_real_defaults_have_their_known_colours),
        cmocka_unit_test(stand_ins_have_those_colours_and_no_seam),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
