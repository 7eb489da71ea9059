/* Terrain Diffusion bakes as land. */
#include "support/bakes.h"

#include <unistd.h>

TEST(the_valley_is_where_its_manifest_puts_it) {
    test_bake open = open_bake(write_valley("valley"));
    assert_int_equal(column_of(&open, 70, 50).surface, VALLEY_FLAT_Y);
    assert_in_range(column_of(&open, -72, 80).ground, 60, 66);
    assert_int_equal(column_of(&open, -72, 56).surface, column_of(&open, -72, 56).ground);

    test_column sea = column_of(&open, -80, -112);
    assert_true(sea.surface == 0 && sea.ground < -10);
    test_column lake = column_of(&open, -64, -8);
    assert_true(lake.surface == VALLEY_LAKE_Y && lake.ground < VALLEY_LAKE_Y - 4);
    for (int z = -100; z <= 100; z += 3) {
        test_column river = column_of(&open, 0, z);
        assert_true(river.surface == VALLEY_RIVER_Y && river.ground < VALLEY_RIVER_Y);
    }
    test_column outside = column_of(&open, 30000, -30000);
    assert_true(outside.surface == 0 && abs(outside.ground + 320) <= 1);
    assert_string_not_equal(column_of(&open, 70, 50).biome, column_of(&open, 70, -50).biome);
    close_bake(open);
}

TEST(banks_hold_their_water) {
    enum { WIDTH = 120 };
    test_bake open = open_bake(write_valley("banks"));
    yd_patch patch = {};
    open.land.sample(open.land.context, (yd_columns){-100, -40, 1, WIDTH}, &patch);
    for (int i = WIDTH + 1; i < WIDTH * (WIDTH - 1) - 1; i++) {
        test_column here = column_in(open.recipe, &patch, i);
        for (int side = 0; here.surface > here.ground && side < 4; side++) {
            int beside = i + (side % 2 ? 1 : -1) * (side / 2 ? WIDTH : 1);
            assert_true(column_in(open.recipe, &patch, beside).surface >= here.surface);
        }
    }
    yd_patch_destroy(&patch);
    close_bake(open);
}

TEST(any_way_of_naming_or_saving_it_gives_the_same_land) {
    const char *valley = write_valley("named");
    assert_same_land(open_bake(valley), open_bake(path_within(valley, "terrain_diffusion")));
    assert_same_land(open_bake(valley),
                     open_bake(path_within(valley, "terrain_diffusion/manifest.json")));
    const char *saved = write_valley("saved");
    alter_valley_manifest(saved, "{\n", "\xEF\xBB\xBF\r\n{\r\n\"note\": [1],\r\n");
    put_text_in(saved, "minetest.conf", "\xEF\xBB\xBF\r\ntdl_nodes_per_pixel=8\r\n");
    assert_int_equal(truncate(path_within(saved, "terrain_diffusion/tiles/t_0_3.bin"), 5000), 0);
    assert_same_land(open_bake(valley), open_bake(saved));
}

TEST(settings_move_it) {
    const char *valley = write_valley("settings");
    put_text_in(valley, "map_meta.txt", "tdl_nodes_per_pixel = 16\ntdl_sea_level = -20\n");
    test_bake open = open_bake(valley);
    assert_int_equal(column_of(&open, 140, 100).surface, 2 * VALLEY_FLAT_Y - 20);
    assert_int_equal(column_of(&open, -160, -224).surface, -20);
    close_bake(open);
    put_text_in(valley, "map_meta.txt", "tdl_sea_level = high\n");
    assert_bake_refused(valley, "tdl_sea_level must be a number");
}

TEST(a_bad_manifest_is_refused_by_its_cause) {
    static const char *const cases[][3] = {
        {"\"format\": 4", "\"format\": 3", "format 3"},
        {"\"format\": 4", "\"format\": 5", "format 5"},
        {"\"format\": 4,", "", "format 1"},
        {"\"tile_px\": 16,", "", "tile_px"},
        {"\"tile_px\": 16", "\"tile_px\": 32", "cut short"},
        {"\"climate_px\": 4", "\"climate_px\": 0", "climate_px"},
        {"\"tiles\": 2", "\"tiles\": 1e9", "\"tiles\""},
        {"\"tile_j0\": 3", "\"tile_j0\": 30", "none of the manifest's tiles"},
        {"[0, 64]", "[0]", "spawn_px"},
        {"[0, 64]", "[0, 1e8]", "spawn_px"},
        {"[100, 10, 4, 100]", "[100, 0, 4, 100]", "climate_factors"},
    };
    const char *valley = write_valley("manifests");
    for (size_t i = 0; i < YD_COUNT(cases); i++) {
        alter_valley_manifest(valley, cases[i][0], cases[i][1]);
        assert_bake_refused(valley, cases[i][2]);
    }
    for (size_t size = 0; size < strlen(VALLEY_MANIFEST) - 1; size++) {
        put_file_in(valley, "terrain_diffusion/manifest.json", VALLEY_MANIFEST, size);
        assert_bake_refused(valley, "manifest.json");
    }
}

TEST(a_missing_tile_is_sea_and_a_short_one_is_refused) {
    const char *valley = write_valley("tiles");
    assert_int_equal(unlink(path_within(valley, "terrain_diffusion/tiles/t_0_4.bin")), 0);
    test_bake open = open_bake(valley);
    assert_int_equal(column_of(&open, 70, 50).surface, 0);
    assert_int_equal(column_of(&open, 70, -50).surface, VALLEY_FLAT_Y);
    close_bake(open);
    assert_int_equal(truncate(path_within(valley, "terrain_diffusion/tiles/t_-1_3.bin"), 1727), 0);
    assert_bake_refused(valley, "t_-1_3.bin: is cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_valley_is_where_its_manifest_puts_it),
        cmocka_unit_test(banks_hold_their_water),
        cmocka_unit_test(any_way_of_naming_or_saving_it_gives_the_same_land),
        cmocka_unit_test(settings_move_it),
        cmocka_unit_test(a_bad_manifest_is_refused_by_its_cause),
        cmocka_unit_test(a_missing_tile_is_sea_and_a_short_one_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
