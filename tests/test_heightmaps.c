/* Heightmaps: each kind of file, whole and damaged, and what is done about voids and steps. */
#include "bake/heightmap_parts.h"
#include "base/numbers.h"
#include "support/bitmaps.h"
#include "support/rasters.h"

#include <fcntl.h>
#include <libdeflate.h>
#include <sys/stat.h>
#include <tiffio.h>
#include <unistd.h>

enum { GREY = 0, RGB = 2, PALETTE = 3, GREY_ALPHA = 4, RGBA = 6 };
enum { MODEL = 1024, PROJECTION = 3072, LENGTH_UNIT = 3076, HEIGHT_UNIT = 4099 };
enum { UINT = SAMPLEFORMAT_UINT, INT = SAMPLEFORMAT_INT, FLOAT = SAMPLEFORMAT_IEEEFP };

static const yd_heightmap_desc usual = {};
static const yd_heightmap_desc bytes_are_metres = {.range_metres = {0, 255}};

/* A plane, so a fill can find it again, and too steep to have terraces. */
static double slope(int x, int y, int) { return 10 + 2 * x + 5 * y; }
static double wide_slope(int x, int y, int) { return 257 * slope(x, y, 0); }
static double negative(int x, int y, int) { return 255 - slope(x, y, 0); }
static double fractions(int x, int y, int) { return slope(x, y, 0) / 255; }
static double tinted(int x, int y, int channel) { return slope(x, y, 0) + 20 * channel; }

static bool is_in_hole(int x, int y) { return x > 15 && x < 20 && y > 8 && y < 12; }
static double hole_of_7(int x, int y, int) { return is_in_hole(x, y) ? 7 : slope(x, y, 0); }
static double hole_of_nan(int x, int y, int) { return is_in_hole(x, y) ? NAN : slope(x, y, 0); }
static double hole_of_9999(int x, int y, int) { return is_in_hole(x, y) ? -9999 : slope(x, y, 0); }
static double hole_of_tenth(int x, int y, int) { return is_in_hole(x, y) ? 0.1 : slope(x, y, 0); }

static double hole_in_alpha(int x, int y, int channel) {
    return channel == 1 ? 255 * !is_in_hole(x, y) : hole_of_7(x, y, 0);
}

static double hole_in_rgba(int x, int y, int channel) {
    return channel == 0 && is_in_hole(x, y) ? 200 : hole_in_alpha(x, y, channel == 3);
}

static yd_heightmap read_map(const char *path, yd_heightmap_desc desc) {
    yd_heightmap map;
    yd_error error;
    assert_ok(yd_heightmap_read(path, &desc, &map, &error), error);
    return map;
}

static void assert_refused(const char *path, const char *cause) {
    yd_heightmap map;
    yd_error error;
    assert_false(yd_heightmap_read(path, &usual, &map, &error));
    assert_mentions(error.message, path);
    assert_mentions(error.message, cause);
}

/* Releases the map, whose first stored row must be in the north. */
static void assert_slope(yd_heightmap map, double scale) {
    assert_int_equal(map.width, RASTER_WIDTH);
    assert_int_equal(map.height, RASTER_HEIGHT);
    for (int y = 0; y < RASTER_HEIGHT; y++) {
        for (int x = 0; x < RASTER_WIDTH; x++) {
            assert_close(yd_heightmap_row(&map, RASTER_HEIGHT - 1 - y)[x], scale * slope(x, y, 0),
                         is_in_hole(x, y) ? 0.3 : 0.1);
        }
    }
    yd_heightmap_destroy(&map);
}

/* Files */

TEST(every_kind_of_grey_png_gives_the_same_heights) {
    static const struct {
        test_png kind;
        painter *paint;
    } files[] = {
        {{GREY, .bits = 8}, slope},
        {{GREY, .bits = 16}, wide_slope},
        {{GREY, 8, .interlaced = true}, slope},
        {{RGB, 16, .interlaced = true}, wide_slope},
        {{PALETTE, .bits = 8}, negative},
        {{GREY, 8, .clear_level = 7}, hole_of_7},
        {{GREY_ALPHA, .bits = 8}, hole_in_alpha},
        {{RGBA, .bits = 8}, hole_in_rgba},
    };
    for (size_t i = 0; i < YD_COUNT(files); i++) {
        const char *path = write_png("a.PNG", files[i].kind, files[i].paint);
        assert_true(yd_is_heightmap(path));
        assert_slope(read_map(path, bytes_are_metres), 1);
    }
}

TEST(another_kind_of_heightmap_is_refused_as_one) {
    const char *path = scratch_file("terrain.r16", "....");
    assert_true(yd_is_heightmap(path));
    assert_refused(path, "neither a PNG nor a TIFF");
}

TEST(a_plain_tiff_is_a_picture) {
    static const struct {
        test_tiff kind;
        painter *paint;
    } files[] = {
        {{.bits = 8, .compression = COMPRESSION_PACKBITS}, slope},
        {{"wb", .bits = 16, .samples = 3, .photometric = PHOTOMETRIC_RGB}, wide_slope},
        {{.bits = 8, .photometric = PHOTOMETRIC_PALETTE}, negative},
        {{.bits = 8, .samples = 2, .has_alpha = true, .planar = true}, hole_in_alpha},
        {{.format = FLOAT, .bits = 32}, fractions},
    };
    for (size_t i = 0; i < YD_COUNT(files); i++) { /* under the wrong name, too */
        const char *path = write_tiff("a.png", files[i].kind, files[i].paint);
        assert_slope(read_map(path, bytes_are_metres), 1);
    }
}

TEST(every_kind_of_geotiff_gives_the_same_heights) {
    static const struct {
        test_tiff kind;
        painter *paint;
    } files[] = {
        {{.bits = 8, .no_data = "7"}, hole_of_7},
        {{"wb", INT, 16, .compression = COMPRESSION_LZW, .predictor = 2}, hole_of_9999},
        {{"w8", UINT, 16, .compression = COMPRESSION_ADOBE_DEFLATE, .tiled = true}, slope},
        {{"w8b", INT, 32, .samples = 2, .planar = true, .tiled = true}, tinted},
        {{"w", FLOAT, 32, .compression = COMPRESSION_LZW, .predictor = 3}, hole_of_nan},
        {{"wb", FLOAT, 32, .tiled = true, .no_data = "0.1"}, hole_of_tenth},
        {{"w", FLOAT, 64, .compression = COMPRESSION_ADOBE_DEFLATE}, slope},
    };
    for (size_t i = 0; i < YD_COUNT(files); i++) {
        test_tiff kind = files[i].kind;
        kind.scale[0] = kind.scale[1] = 30;
        assert_slope(read_map(write_tiff("a.tif", kind, files[i].paint), usual), 1);
    }
    test_tiff sparse = {
        .bits = 8, .tiled = true, .is_sparse = true, .no_data = "7", .scale = {1, 1}};
    yd_heightmap map = read_map(write_tiff("a.tif", sparse, slope), usual);
    assert_close(yd_heightmap_row(&map, RASTER_HEIGHT - 15)[14], slope(14, 14, 0), 5);
    yd_heightmap_destroy(&map);
}

TEST(a_geotiff_has_a_place_and_units) {
    static const struct {
        test_tiff kind;
        double east, north, latitude, metres;
    } files[] = {
        {{.scale = {0.001, 0.001}, .north = -60, .keys = {{MODEL, 2}}}, 55.6, 111.2, -60, 1},
        {{.scale = {0.001, 0.001}, .north = 60}, 55.6, 111.2, 60, 1},
        {{.scale = {30, 20}, .north = 5.26e6, .keys = {{MODEL, 1}, {PROJECTION, 32632}}},
         30,
         20,
         47.5,
         1},
        {{.scale = {30, 30}, .north = 8.4e6, .keys = {{MODEL, 1}, {PROJECTION, 3857}}},
         15,
         15,
         60,
         1},
        {{.scale = {10, 10}, .keys = {{MODEL, 1}, {LENGTH_UNIT, 9003}}}, 3.05, 3.05, NAN, 0.3048},
        {{.scale = {10, 10}, .keys = {{MODEL, 1}, {LENGTH_UNIT, 9002}, {HEIGHT_UNIT, 9001}}},
         3.05,
         3.05,
         NAN,
         1},
        {{.scale = {2, 2}, .metadata = "<Item sample=\"0\" role=\"scale\">0.5</Item>"},
         2,
         2,
         NAN,
         0.5},
    };
    for (size_t i = 0; i < YD_COUNT(files); i++) {
        test_tiff kind = files[i].kind;
        kind.bits = 16;
        yd_heightmap map = read_map(write_tiff("a.tiff", kind, slope), usual);
        assert_close(map.pixel_metres[0], files[i].east, 0.05);
        assert_close(map.pixel_metres[1], files[i].north, 0.05);
        assert_int_equal(map.has_latitude, !isnan(files[i].latitude));
        assert_true(!map.has_latitude || fabs(map.latitude - files[i].latitude) < 0.2);
        assert_slope(map, files[i].metres);
    }
}

static double slope_from_south(int x, int y, int) { return slope(x, RASTER_HEIGHT - 1 - y, 0); }

TEST(a_tiff_may_start_in_the_south) {
    static const double matrix[16] = {[0] = 5, [5] = 5, [15] = 1};
    const test_tiff kinds[] = {{.bits = 8, .matrix = matrix}, {.bits = 8, .scale = {5, -5}}};
    for (size_t i = 0; i < YD_COUNT(kinds); i++) {
        yd_heightmap map = read_map(write_tiff("a.tif", kinds[i], slope_from_south), usual);
        assert_close(map.pixel_metres[1], 5, 0);
        assert_slope(map, 1);
    }
    test_tiff plain = {.bits = 8, .orientation = ORIENTATION_BOTLEFT};
    assert_slope(read_map(write_tiff("a.tif", plain, slope_from_south), bytes_are_metres), 1);
}

TEST(an_srtm_tile_is_placed_by_its_name) {
    enum { SIDE = 1201 };
    uint16_t *samples = YD_NEW(uint16_t, SIDE *SIDE);
    samples[0] = __builtin_bswap16(1000);
    samples[SIDE * SIDE - 1] = __builtin_bswap16((uint16_t)-5);
    samples[SIDE * SIDE / 2] = __builtin_bswap16(0x8000);
    const char *path = write_bytes("copy of s61w070.SRTMGL3.HGT", samples, 2 * SIDE * SIDE);
    yd_heightmap map = read_map(path, usual);
    assert_close(yd_heightmap_row(&map, SIDE - 1)[0], 1000, 0);
    assert_close(map.metres[SIDE - 1], -5, 0);
    assert_close(map.metres[SIDE * SIDE / 2], 0, 0);
    assert_close(map.latitude, -60.5, 0);
    assert_close(map.pixel_metres[0], 45.63, 0.01);
    assert_close(map.pixel_metres[1], 92.66, 0.01);
    yd_heightmap_destroy(&map);
    assert_refused(write_bytes("N00E000.hgt", samples, 2 * SIDE * SIDE - 2), "fetch it again");
    free(samples);
}

TEST(floats_start_in_the_south_and_may_be_stretched) {
    const float metres[] = {-2.5F, 1, 7.5F, 20};
    const char *path = write_bytes("a.r32", metres, sizeof metres);
    yd_heightmap map = read_map(path, usual);
    assert_memory_equal(map.metres, metres, sizeof metres);
    assert_close(map.pixel_metres[0], 1, 0);
    assert_false(map.has_latitude);
    yd_heightmap_destroy(&map);

    map = read_map(path, (yd_heightmap_desc){4, {0, 45}});
    assert_memory_equal(map.metres, ((float[]){0, 7, 20, 45}), sizeof metres);
    assert_close(map.pixel_metres[0], 4, 0);
    yd_heightmap_destroy(&map);
}

/* Refusals */

static double nothing(int, int, int) { return 0; }

TEST(what_cannot_be_read_is_refused_by_its_cause) {
    assert_refused(scratch_path("absent.png"), "cannot open");
    assert_refused(scratch_file("a.png", ""), "empty");
    assert_refused(scratch_file("a.png", "<html>"), "neither a PNG nor a TIFF");
    assert_refused(write_png("a.png", (test_png){RGB, .bits = 8}, tinted), "in colour");
    assert_refused(write_png("a.png", (test_png){RGBA, .bits = 8}, nothing), "every pixel is void");
    test_tiff colour = {.bits = 8, .samples = 3, .photometric = PHOTOMETRIC_RGB};
    assert_refused(write_tiff("a.tif", colour, tinted), "in colour");
    assert_refused(write_tiff("a.tif", (test_tiff){.bits = 24}, slope), "24 bits");
    assert_refused(write_tiff("a.tif", (test_tiff){.bits = 8, .scale = {1, NAN}}, slope),
                   "georeferencing");
    assert_refused(write_bytes("a.r32", (float[5]){}, 20), "not a square");
    assert_refused(write_bytes("a.r32", (float[1]){}, 4), "at least 2 by 2");
    assert_refused(write_bytes("a.r32", (float[4]){1e6F}, 16), "--height-range");
    assert_refused(write_bytes("a.r32", (int32_t[]){1, 2, 3, 4}, 16), "garbled");
    mkfifo(scratch_path("pipe.tif"), 0600);
    assert_refused(scratch_path("pipe.tif"), "plain file");

    yd_bytes png = load_file(write_png("a.png", (test_png){GREY, .bits = 8}, slope));
    uint32_t *words = (uint32_t *)png.items;
    words[4] = words[5] = __builtin_bswap32(16385);
    uint32_t checksum = __builtin_bswap32(libdeflate_crc32(0, &png.items[12], 17));
    memcpy(&png.items[29], &checksum, sizeof checksum);
    assert_refused(write_bytes("a.png", png.items, png.count), "past the limit");
    free(png.items);
}

/* True if it was read. */
static bool try_bytes(const char *path, const void *data, size_t size) {
    unlink(path); /* to overwrite it would wait for the disk */
    FILE *file = yd_must(fopen(path, "wbe"));
    fwrite(data, 1, size, file);
    fclose(file);
    yd_heightmap map;
    yd_error error;
    bool ok = yd_heightmap_read(path, &usual, &map, &error);
    for (size_t i = 0; ok && i < yd_heightmap_area(&map); i++) {
        assert_true(isfinite(map.metres[i]));
    }
    yd_heightmap_destroy(&map);
    return ok;
}

TEST(damage_is_survived_in_silence_and_every_truncation_is_refused) {
    test_tiff geo = {"w",
                     INT,
                     16,
                     .compression = COMPRESSION_ADOBE_DEFLATE,
                     .predictor = 2,
                     .tiled = true,
                     .scale = {9, 9},
                     .keys = {{MODEL, 1}},
                     .no_data = "-9999"};
    const char *paths[] = {write_png("a.png", (test_png){GREY, 16, .interlaced = true}, wide_slope),
                           write_tiff("a.tif", geo, slope)};
    int terminal = dup(STDERR_FILENO);
    int log = creat(scratch_path("log"), 0600);
    if (terminal < 0 || log < 0) {
        fail_with("cannot redirect standard error");
    }
    dup2(log, STDERR_FILENO);
    size_t accepted = 0;
    seed_chance(1);
    for (size_t i = 0; i < YD_COUNT(paths); i++) {
        yd_bytes whole = load_file(paths[i]);
        size_t idle = i == 0 ? 4 : 0; /* the checksum of the empty chunk that ends a PNG */
        for (size_t size = 0; size < whole.count - idle; size++) {
            accepted += try_bytes(paths[i], whole.items, size);
        }
        for (int trial = 0; trial < 400; trial++) {
            yd_bytes altered = altered_copy(yd_string_of_bytes(&whole));
            try_bytes(paths[i], altered.items, altered.count);
            free(altered.items);
        }
        free(whole.items);
    }
    dup2(terminal, STDERR_FILENO);
    assert_int_equal(accepted, 0);
    assert_int_equal(lseek(log, 0, SEEK_END), 0);
    close(log);
    close(terminal);
}

/* Defaults, steps and voids */

static double shore(int x, int, int) { return floor(yd_max(x - 6, 0) / 6.0); }

TEST(a_picture_is_gentle_land_above_a_black_sea) {
    yd_heightmap map = read_map(write_png("a.png", (test_png){GREY, .bits = 4}, shore), usual);
    assert_close(map.pixel_metres[0], 16, 0);
    assert_close(map.metres[0], 0, 0);
    assert_close(map.metres[RASTER_WIDTH - 1], 16 * RASTER_WIDTH / 10.0, 0.01);
    yd_heightmap_destroy(&map);
}

TEST(terraces_become_slopes_and_the_sea_stays_level) {
    const char *path = write_png("a.png", (test_png){GREY, .bits = 8}, shore);
    yd_heightmap map = read_map(path, bytes_are_metres);
    const float *row = yd_heightmap_row(&map, 10);
    for (int x = 0; x < RASTER_WIDTH - 2; x++) {
        assert_close(row[x], shore(x, 0, 0), x < 12 ? 0 : 0.5);
        assert_true(x < 12 || fabs(row[x + 1] - row[x] - 1.0 / 6) < 0.01);
    }
    yd_heightmap_destroy(&map);
}

TEST(a_missing_summit_is_a_summit_again) {
    enum { SIDE = 65, MIDDLE = SIDE / 2 };
    float metres[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        double distance = hypot(i % SIDE - MIDDLE, (i - i % SIDE) / (double)SIDE - MIDDLE);
        metres[i] = distance < 6 ? NAN : (float)(100 - distance * distance / 4);
    }
    yd_heightmap_fill_voids(&(yd_heightmap){SIDE, SIDE, .metres = metres}, -1000, 1000);
    assert_close(metres[MIDDLE * SIDE + MIDDLE], 100, 4); /* a limp sheet would lie at 91 */
}

TEST(any_voids_are_filled_within_the_range_and_nothing_else_changes) {
    seed_chance(2);
    for (int trial = 0; trial < 40; trial++) {
        yd_heightmap map = {.width = 2 + chance(50), .height = 2 + chance(50)};
        int count = map.width * map.height;
        int rarity = 1 << chance(12);
        float *before = YD_NEW(float, (size_t)count);
        for (int i = 0; i < count; i++) {
            before[i] = i == count / 2 || chance(rarity) == 0 ? (float)chance(101) : NAN;
        }
        map.metres = memcpy(YD_NEW(float, (size_t)count), before, (size_t)count * sizeof *before);
        yd_heightmap_fill_voids(&map, 0, 100);
        for (int i = 0; i < count; i++) {
            assert_close(map.metres[i], isnan(before[i]) ? 50 : before[i], isnan(before[i]) * 50);
        }
        free(before);
        yd_heightmap_destroy(&map);
    }
}

TEST(the_alps_have_their_heights) {
    yd_heightmap map = read_map(public_path("heightmaps/N47E011.hgt"), usual);
    assert_close(yd_heightmap_row(&map, 1080)[372], 584, 10); /* Lake Starnberg */
    assert_close(yd_heightmap_row(&map, 322)[472], 574, 25);  /* Innsbruck */
    for (size_t i = 0; i < yd_heightmap_area(&map); i++) {
        assert_true(map.metres[i] >= 473 && map.metres[i] <= 3461);
    }
    yd_heightmap_destroy(&map);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_grey_png_gives_the_same_heights),
        cmocka_unit_test(another_kind_of_heightmap_is_refused_as_one),
        cmocka_unit_test(a_plain_tiff_is_a_picture),
        cmocka_unit_test(every_kind_of_geotiff_gives_the_same_heights),
        cmocka_unit_test(a_geotiff_has_a_place_and_units),
        cmocka_unit_test(a_tiff_may_start_in_the_south),
        cmocka_unit_test(an_srtm_tile_is_placed_by_its_name),
        cmocka_unit_test(floats_start_in_the_south_and_may_be_stretched),
        cmocka_unit_test(what_cannot_be_read_is_refused_by_its_cause),
        cmocka_unit_test(damage_is_survived_in_silence_and_every_truncation_is_refused),
        cmocka_unit_test(a_picture_is_gentle_land_above_a_black_sea),
        cmocka_unit_test(terraces_become_slopes_and_the_sea_stays_level),
        cmocka_unit_test(a_missing_summit_is_a_summit_again),
        cmocka_unit_test(any_voids_are_filled_within_the_range_and_nothing_else_changes),
        cmocka_unit_test(the_alps_have_their_heights),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
