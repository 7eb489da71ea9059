/* Bakes and heightmaps as land, and their files. test_bake_world.c has the mapgen. */
#include "base/files.h"
#include "base/numbers.h"
#include "base/tree.h"
#include "predict/bake_world.h"
#include "predict/recipe_built_in.h"
#include "support/bakes.h"

#include <unistd.h>

static yd_recipe *recipe;

typedef struct opened {
    yd_bake *bake;
    yd_land land;
} opened;

static opened open_with(const char *path, yd_bake_desc desc) {
    yd_error error;
    yd_bake *bake = yd_bake_open(path, &desc, &error);
    assert_ok(bake, error);
    return (opened){bake, yd_bake_land(bake, recipe)};
}

static opened open_plain(const char *path) { return open_with(path, (yd_bake_desc){}); }

static void shut(opened open) {
    open.land.destroy(open.land.context);
    yd_bake_close(open.bake);
}

static test_column at(const opened *open, int x, int z) {
    return column_of(recipe, &open->land, x, z);
}

static void assert_refused(const char *path, const char *part) {
    yd_error error;
    assert_null(yd_bake_open(path, &(yd_bake_desc){}, &error));
    assert_mentions(error.message, part);
}

/* Good until the next call. */
static const char *within(const char *folder, const char *name) {
    static char path[1024];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void put_file(const char *folder, const char *name, const void *data, size_t size) {
    yd_error error;
    assert_ok(yd_write_bytes_to_file(within(folder, name), data, size, &error), error);
}

static void put_text(const char *folder, const char *name, const char *text) {
    put_file(folder, name, text, strlen(text));
}

static void alter_manifest(const char *valley, const char *old, const char *new) {
    const char *place = strstr(VALLEY_MANIFEST, old);
    char *text = yd_format("%.*s%s%s", (int)(place - VALLEY_MANIFEST), VALLEY_MANIFEST, new,
                           place + strlen(old));
    put_text(valley, "terrain_diffusion/manifest.json", text);
    free(text);
}

/* Closes both. */
static void assert_same_land(opened one, opened other) {
    yd_patch patches[2] = {};
    yd_columns columns = {-200, -200, 7, 60};
    one.land.sample(one.land.context, columns, &patches[0]);
    other.land.sample(other.land.context, columns, &patches[1]);
    assert_int_equal(patches[0].strata.count, patches[1].strata.count);
    for (size_t i = 0; i < patches[0].strata.count; i++) {
        assert_int_equal(patches[0].strata.items[i].top, patches[1].strata.items[i].top);
        assert_int_equal(patches[0].strata.items[i].node, patches[1].strata.items[i].node);
    }
    yd_patch_destroy(&patches[0]);
    yd_patch_destroy(&patches[1]);
    shut(one);
    shut(other);
}

static const char *make_world(const char *from, const char *name) {
    opened open = open_plain(from);
    yd_error error;
    yd_bake_world_desc desc = {scratch_path(name), "orchard", 1, 2, {}};
    assert_ok(yd_bake_make_world(open.bake, &desc, &error), error);
    shut(open);
    return desc.folder;
}

static double ramp(int x, int z) { return 60 + x + 2 * (z > 10 ? z - 10 : 0); }
static double spikes(int, int) { return chance(3) ? chance(40) - 10 : chance(900); }

/* Terrain Diffusion */

TEST(the_valley_is_where_its_manifest_puts_it) {
    opened open = open_plain(write_valley("valley"));
    assert_int_equal(at(&open, 70, 50).surface, VALLEY_FLAT_Y);
    assert_in_range(at(&open, -72, 80).ground, 60, 66);
    assert_int_equal(at(&open, -72, 56).surface, at(&open, -72, 56).ground);

    test_column sea = at(&open, -80, -112);
    assert_true(sea.surface == 0 && sea.ground < -10);
    test_column lake = at(&open, -64, -8);
    assert_true(lake.surface == VALLEY_LAKE_Y && lake.ground < VALLEY_LAKE_Y - 4);
    for (int z = -100; z <= 100; z += 3) {
        test_column river = at(&open, 0, z);
        assert_true(river.surface == VALLEY_RIVER_Y && river.ground < VALLEY_RIVER_Y);
    }
    test_column outside = at(&open, 30000, -30000);
    assert_true(outside.surface == 0 && abs(outside.ground + 320) <= 1);
    assert_string_not_equal(at(&open, 70, 50).biome, at(&open, 70, -50).biome);
    shut(open);
}

TEST(banks_hold_their_water) {
    enum { WIDTH = 120 };
    opened open = open_plain(write_valley("banks"));
    yd_patch patch = {};
    open.land.sample(open.land.context, (yd_columns){-100, -40, 1, WIDTH}, &patch);
    for (int i = WIDTH + 1; i < WIDTH * (WIDTH - 1) - 1; i++) {
        test_column here = column_in(recipe, &patch, i);
        for (int side = 0; here.surface > here.ground && side < 4; side++) {
            int beside = i + (side % 2 ? 1 : -1) * (side / 2 ? WIDTH : 1);
            assert_true(column_in(recipe, &patch, beside).surface >= here.surface);
        }
    }
    yd_patch_destroy(&patch);
    shut(open);
}

TEST(any_way_of_naming_or_saving_it_gives_the_same_land) {
    const char *valley = write_valley("named");
    assert_same_land(open_plain(valley), open_plain(within(valley, "terrain_diffusion")));
    assert_same_land(open_plain(valley),
                     open_plain(within(valley, "terrain_diffusion/manifest.json")));
    const char *saved = write_valley("saved");
    alter_manifest(saved, "{\n", "\xEF\xBB\xBF\r\n{\r\n\"note\": [1],\r\n");
    put_text(saved, "minetest.conf", "\xEF\xBB\xBF\r\ntdl_nodes_per_pixel=8\r\n");
    assert_int_equal(truncate(within(saved, "terrain_diffusion/tiles/t_0_3.bin"), 5000), 0);
    assert_same_land(open_plain(valley), open_plain(saved));
}

TEST(settings_move_it) {
    const char *valley = write_valley("settings");
    put_text(valley, "map_meta.txt", "tdl_nodes_per_pixel = 16\ntdl_sea_level = -20\n");
    opened open = open_plain(valley);
    assert_int_equal(at(&open, 140, 100).surface, 2 * VALLEY_FLAT_Y - 20);
    assert_int_equal(at(&open, -160, -224).surface, -20);
    shut(open);
    put_text(valley, "map_meta.txt", "tdl_sea_level = high\n");
    assert_refused(valley, "tdl_sea_level must be a number");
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
        alter_manifest(valley, cases[i][0], cases[i][1]);
        assert_refused(valley, cases[i][2]);
    }
    for (size_t size = 0; size < strlen(VALLEY_MANIFEST) - 1; size++) {
        put_file(valley, "terrain_diffusion/manifest.json", VALLEY_MANIFEST, size);
        assert_refused(valley, "manifest.json");
    }
}

TEST(a_missing_tile_is_sea_and_a_short_one_is_refused) {
    const char *valley = write_valley("tiles");
    assert_int_equal(unlink(within(valley, "terrain_diffusion/tiles/t_0_4.bin")), 0);
    opened open = open_plain(valley);
    assert_int_equal(at(&open, 70, 50).surface, 0);
    assert_int_equal(at(&open, 70, -50).surface, VALLEY_FLAT_Y);
    shut(open);
    assert_int_equal(truncate(within(valley, "terrain_diffusion/tiles/t_-1_3.bin"), 1727), 0);
    assert_refused(valley, "t_-1_3.bin: is cut short");
}

/* Any land */

static void check_bounds(opened open, int reach) {
    yd_patch coarse = {};
    yd_patch fine = {};
    for (int round = 0; round < 60; round++) {
        yd_columns asked = {chance(2 * reach) - reach, chance(2 * reach) - reach, 1 << chance(5),
                            1 + chance(3)};
        yd_columns all = {asked.x - asked.step, asked.z - asked.step, 1,
                          (asked.width + 1) * asked.step + 1};
        open.land.sample(open.land.context, asked, &coarse);
        open.land.sample(open.land.context, all, &fine);
        for (int i = 0; i < yd_columns_count(all); i++) {
            test_column column = column_in(recipe, &fine, i);
            assert_true(column.ground >= coarse.lowest && column.surface <= coarse.highest);
        }
        assert_int_equal(column_in(recipe, &coarse, 0).ground,
                         column_in(recipe, &fine, asked.step * (all.width + 1)).ground);
    }
    yd_patch_destroy(&coarse);
    yd_patch_destroy(&fine);
    shut(open);
}

TEST(no_column_is_outside_a_patch_s_bounds) {
    seed_chance(6);
    const char *valley = write_valley("bounds");
    check_bounds(open_plain(valley), 160);
    const char *spiky = write_heightmap("spikes.r32", 100, spikes);
    check_bounds(open_with(spiky, (yd_bake_desc){.heightmap.pixel_metres = 9}), 600);

    uint8_t noise[1728];
    for (size_t i = 0; i < sizeof noise; i++) {
        noise[i] = (uint8_t)chance(256);
    }
    put_file(valley, "terrain_diffusion/tiles/t_0_4.bin", noise, sizeof noise);
    check_bounds(open_plain(valley), 100);
}

/* Its margin makes this one large enough that columns far apart are settled one by one. */
TEST(a_large_heightmap_is_the_same_at_any_step) {
    seed_chance(7);
    opened open = open_with(write_heightmap("large.r32", 900, spikes),
                            (yd_bake_desc){.heightmap.pixel_metres = 1.5});
    yd_columns columns = {500, -100, 16, 20};
    yd_patch patch = {};
    open.land.sample(open.land.context, columns, &patch);
    for (int i = 0; i < yd_columns_count(columns); i++) {
        test_column coarse = column_in(recipe, &patch, i);
        test_column fine = at(&open, yd_column_x(columns, i), yd_column_z(columns, i));
        assert_true(coarse.ground == fine.ground && coarse.top == fine.top);
        assert_true(fine.ground >= patch.lowest && fine.surface <= patch.highest);
    }
    yd_patch_destroy(&patch);
    shut(open);
}

TEST(a_heightmap_keeps_its_heights_at_any_scale_and_sea_level) {
    const char *path = write_heightmap("ramp.r32", 65, ramp);
    opened open = open_with(path, (yd_bake_desc){.heightmap.pixel_metres = 1});
    for (int z = -32; z <= 32; z += 4) {
        assert_int_equal(at(&open, z / 2, z).ground, (int)ramp(z / 2, z));
    }
    assert_true(at(&open, 500, 0).ground < 0 && at(&open, 500, 0).surface == 1);
    shut(open);

    open = open_with(path, (yd_bake_desc){{.pixel_metres = 2}, 2, .sea_level_metres = 50});
    assert_int_equal(at(&open, 20, 0).ground, 15);
    assert_true(at(&open, -20, 0).ground == -5 && at(&open, -20, 0).surface == 1);
    yd_bake_facts facts = yd_bake_facts_of(open.bake);
    assert_int_equal(facts.spawn[1], at(&open, facts.spawn[0], facts.spawn[2]).ground + 1);
    shut(open);

    open = open_with(path, (yd_bake_desc){.heightmap.pixel_metres = 2000});
    assert_float_equal(yd_bake_facts_of(open.bake).node_metres, 2.15, 1e-6);
    shut(open);
}

static double long_slope(int x, int) { return 900 + 15 * x; }

TEST(a_slope_has_no_terraces) {
    const char *path = write_heightmap("slope.r32", 32, long_slope);
    opened open = open_with(path, (yd_bake_desc){.heightmap.pixel_metres = 30});
    int near_pixels = 0;
    int between_pixels = 0;
    for (int x = -300; x < 300; x += 30) {
        near_pixels += at(&open, x + 4, x / 2).ground - at(&open, x - 4, x / 2).ground;
        between_pixels += at(&open, x + 19, x / 2).ground - at(&open, x + 11, x / 2).ground;
    }
    assert_in_range(near_pixels, 60, 100);
    assert_in_range(between_pixels, 60, 100);
    shut(open);
}

TEST(the_alps_have_a_lake_and_grow_colder_with_height) {
    opened open = open_plain(public_path("heightmaps/N47E011.hgt"));
    assert_float_equal(yd_bake_facts_of(open.bake).node_metres, 1.85, 1e-6);
    test_column walchensee = at(&open, -6300, 5600); /* at 800 m */
    assert_in_range(walchensee.surface, 428, 436);
    assert_true(walchensee.ground < walchensee.surface - 10);
    test_column inn = at(&open, -4000, -14000);
    test_column zuckerhuetl = at(&open, -15200, -28300);
    assert_true(zuckerhuetl.ground > inn.ground + 900);
    assert_string_not_equal(inn.biome, zuckerhuetl.biome);
    shut(open);
}

static uint64_t digest_of(const char *path, yd_bake_desc desc) {
    opened open = open_with(path, desc);
    uint64_t digest = open.land.digest;
    shut(open);
    return digest;
}

TEST(the_digest_follows_the_bake_and_its_options) {
    const char *path = write_heightmap("digest.r32", 16, ramp);
    const char *valley = write_valley("digests");
    uint64_t digests[10];
    size_t count = 0;
    digests[count++] = digest_of(path, (yd_bake_desc){});
    assert_int_equal(digest_of(path, (yd_bake_desc){}), digests[0]);
    digests[count++] = digest_of(path, (yd_bake_desc){.node_metres = 2});
    digests[count++] = digest_of(path, (yd_bake_desc){.sea_level_metres = 2});
    digests[count++] = digest_of(path, (yd_bake_desc){.heightmap.pixel_metres = 7});
    digests[count++] = digest_of(write_heightmap("digest.r32", 16, long_slope), (yd_bake_desc){});
    digests[count++] = digest_of(valley, (yd_bake_desc){});
    put_text(valley, "minetest.conf", "tdl_nodes_per_pixel = 8\ntdl_detail_metres = 5\n");
    digests[count++] = digest_of(valley, (yd_bake_desc){});
    alter_manifest(valley, "[100, 10", "[50, 10");
    digests[count++] = digest_of(valley, (yd_bake_desc){});
    assert_int_equal(truncate(within(valley, "terrain_diffusion/tiles/t_0_3.bin"), 2000), 0);
    digests[count++] = digest_of(valley, (yd_bake_desc){});
    for (size_t i = 0; i < count * count; i++) {
        assert_true(i / count == i % count || digests[i / count] != digests[i % count]);
    }
}

/* Worlds */

TEST(a_world_holds_the_same_land) {
    const char *valley = write_valley("source");
    const char *world = make_world(valley, "same");
    assert_int_equal(yd_bake_kind_of(world), YD_BAKE_WORLD);
    assert_same_land(open_plain(valley), open_plain(world));
    assert_same_land(open_plain(valley), open_plain(make_world(world, "again")));
    yd_error error;
    assert_null(yd_bake_open(world, &(yd_bake_desc){.node_metres = 2}, &error));
    assert_mentions(error.message, "settled");
}

/* Worlds in the hands of users have these files, and half their land generated from them. */
TEST(a_bake_of_format_1_gives_the_land_that_it_always_did) {
    opened open = open_plain(YD_PROJECT "/tests/recordings/format-1");
    yd_patch patch = {};
    yd_columns columns = {-150, -150, 3, 100};
    open.land.sample(open.land.context, columns, &patch);
    uint64_t sum = 0;
    for (int i = 0; i < yd_columns_count(columns); i++) {
        test_column column = column_in(recipe, &patch, i);
        sum = yd_scatter(sum + (uint64_t)(column.ground * 65536 + column.surface));
    }
    assert_int_equal(sum, 0x9D332E4378B36723);
    yd_patch_destroy(&patch);
    shut(open);
}

TEST(damage_to_a_world_s_bake_is_named) {
    const char *world = make_world(write_valley("whole"), "damaged");
    assert_int_equal(truncate(within(world, "yonder_bake/tiles/0_0.bin"), 100), 0);
    opened open = open_plain(world);
    assert_int_equal(at(&open, 70, 50).surface, 0);
    yd_error error;
    yd_bake_world_desc desc = {scratch_path("unmade/world"), "orchard", 1, 1, {}};
    assert_ok(yd_make_folders(scratch_path("unmade"), &error), error);
    assert_false(yd_bake_make_world(open.bake, &desc, &error));
    assert_mentions(error.message, "0_0.bin: this tile is damaged");
    assert_int_equal(rmdir(scratch_path("unmade")), 0); /* so nothing was left in it */
    shut(open);

    assert_int_equal(unlink(within(world, "yonder_bake/tiles/0_0.bin")), 0);
    assert_refused(world, "0_0.bin");
    put_text(world, "yonder_bake/manifest.json", "{\"format\": 2}");
    assert_refused(world, "needs a newer Yonder");
}

TEST(a_world_replaces_nothing) {
    opened open = open_plain(write_valley("replacing"));
    yd_error error;
    assert_ok(yd_make_folders(scratch_path("empty"), &error), error);
    const char *taken[] = {scratch_path("empty"), scratch_file("file", "mine"),
                           scratch_path("replacing")};
    for (size_t i = 0; i < YD_COUNT(taken); i++) {
        yd_bake_world_desc desc = {taken[i], "orchard", 1, 1, {}};
        assert_false(yd_bake_make_world(open.bake, &desc, &error));
        assert_mentions(error.message, "already exists");
        assert_false(yd_folder_holds(taken[i], "world.mt"));
    }
    assert_int_equal(yd_file_size(taken[1]), 4);
    shut(open);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_valley_is_where_its_manifest_puts_it),
        cmocka_unit_test(banks_hold_their_water),
        cmocka_unit_test(any_way_of_naming_or_saving_it_gives_the_same_land),
        cmocka_unit_test(settings_move_it),
        cmocka_unit_test(a_bad_manifest_is_refused_by_its_cause),
        cmocka_unit_test(a_missing_tile_is_sea_and_a_short_one_is_refused),
        cmocka_unit_test(no_column_is_outside_a_patch_s_bounds),
        cmocka_unit_test(a_large_heightmap_is_the_same_at_any_step),
        cmocka_unit_test(a_heightmap_keeps_its_heights_at_any_scale_and_sea_level),
        cmocka_unit_test(a_slope_has_no_terraces),
        cmocka_unit_test(the_alps_have_a_lake_and_grow_colder_with_height),
        cmocka_unit_test(the_digest_follows_the_bake_and_its_options),
        cmocka_unit_test(a_world_holds_the_same_land),
        cmocka_unit_test(a_bake_of_format_1_gives_the_land_that_it_always_did),
        cmocka_unit_test(damage_to_a_world_s_bake_is_named),
        cmocka_unit_test(a_world_replaces_nothing),
    };
    recipe = yd_recipe_for_bakes();
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    yd_recipe_destroy(recipe);
    return failures;
}
