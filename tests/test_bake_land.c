/* Heightmaps as land, and what holds for the land of any bake. */
#include "support/bakes.h"

#include <unistd.h>

static double ramp(int x, int z) { return 60 + x + 2 * (z > 10 ? z - 10 : 0); }
static double spikes(int, int) { return chance(3) ? chance(40) - 10 : chance(900); }

static void check_bounds(test_bake open, int reach) {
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
            test_column column = column_in(open.recipe, &fine, i);
            assert_true(column.ground >= coarse.lowest && column.surface <= coarse.highest);
        }
        assert_int_equal(column_in(open.recipe, &coarse, 0).ground,
                         column_in(open.recipe, &fine, asked.step * (all.width + 1)).ground);
    }
    yd_patch_destroy(&coarse);
    yd_patch_destroy(&fine);
    close_bake(open);
}

TEST(no_column_is_outside_a_patch_s_bounds) {
    seed_chance(6);
    const char *valley = write_valley("bounds");
    check_bounds(open_bake(valley), 160);
    const char *spiky = write_heightmap("spikes.r32", 100, spikes);
    check_bounds(open_bake_with(spiky, (yd_bake_desc){.heightmap.pixel_metres = 9}), 600);

    uint8_t noise[1728];
    for (size_t i = 0; i < sizeof noise; i++) {
        noise[i] = (uint8_t)chance(256);
    }
    put_file_in(valley, "terrain_diffusion/tiles/t_0_4.bin", noise, sizeof noise);
    check_bounds(open_bake(valley), 100);
}

/* Its margin makes this one large enough that columns far apart are settled one by one. */
TEST(a_large_heightmap_is_the_same_at_any_step) {
    seed_chance(7);
    test_bake open = open_bake_with(write_heightmap("large.r32", 900, spikes),
                                    (yd_bake_desc){.heightmap.pixel_metres = 1.5});
    yd_columns columns = {500, -100, 16, 20};
    yd_patch patch = {};
    open.land.sample(open.land.context, columns, &patch);
    for (int i = 0; i < yd_columns_count(columns); i++) {
        test_column coarse = column_in(open.recipe, &patch, i);
        test_column fine = column_of(&open, yd_column_x(columns, i), yd_column_z(columns, i));
        assert_true(coarse.ground == fine.ground && coarse.top == fine.top);
        assert_true(fine.ground >= patch.lowest && fine.surface <= patch.highest);
    }
    yd_patch_destroy(&patch);
    close_bake(open);
}

TEST(a_heightmap_keeps_its_heights_at_any_scale_and_sea_level) {
    const char *path = write_heightmap("ramp.r32", 65, ramp);
    test_bake open = open_bake_with(path, (yd_bake_desc){.heightmap.pixel_metres = 1});
    for (int z = -32; z <= 32; z += 4) {
        assert_int_equal(column_of(&open, z / 2, z).ground, (int)ramp(z / 2, z));
    }
    assert_true(column_of(&open, 500, 0).ground < 0 && column_of(&open, 500, 0).surface == 1);
    close_bake(open);

    open = open_bake_with(path, (yd_bake_desc){{.pixel_metres = 2}, 2, .sea_level_metres = 50});
    assert_int_equal(column_of(&open, 20, 0).ground, 15);
    assert_true(column_of(&open, -20, 0).ground == -5 && column_of(&open, -20, 0).surface == 1);
    yd_bake_facts facts = yd_bake_facts_of(open.bake);
    assert_int_equal(facts.spawn[1], column_of(&open, facts.spawn[0], facts.spawn[2]).ground + 1);
    close_bake(open);

    open = open_bake_with(path, (yd_bake_desc){.heightmap.pixel_metres = 2000});
    assert_close(yd_bake_facts_of(open.bake).node_metres, 2.15, 1e-6);
    close_bake(open);
}

static double long_slope(int x, int) { return 900 + 15 * x; }

TEST(a_slope_has_no_terraces) {
    const char *path = write_heightmap("slope.r32", 32, long_slope);
    test_bake open = open_bake_with(path, (yd_bake_desc){.heightmap.pixel_metres = 30});
    int near_pixels = 0;
    int between_pixels = 0;
    for (int x = -300; x < 300; x += 30) {
        near_pixels +=
            column_of(&open, x + 4, x / 2).ground - column_of(&open, x - 4, x / 2).ground;
        between_pixels +=
            column_of(&open, x + 19, x / 2).ground - column_of(&open, x + 11, x / 2).ground;
    }
    assert_in_range(near_pixels, 60, 100);
    assert_in_range(between_pixels, 60, 100);
    close_bake(open);
}

TEST(the_alps_have_a_lake_and_grow_colder_with_height) {
    test_bake open = open_bake(public_path("heightmaps/N47E011.hgt"));
    assert_close(yd_bake_facts_of(open.bake).node_metres, 1.85, 1e-6);
    test_column walchensee = column_of(&open, -6300, 5600); /* at 800 m */
    assert_in_range(walchensee.surface, 428, 436);
    assert_true(walchensee.ground < walchensee.surface - 10);
    test_column inn = column_of(&open, -4000, -14000);
    test_column zuckerhuetl = column_of(&open, -15200, -28300);
    assert_true(zuckerhuetl.ground > inn.ground + 900);
    assert_string_not_equal(inn.biome, zuckerhuetl.biome);
    close_bake(open);
}

static uint64_t digest_of(const char *path, yd_bake_desc desc) {
    test_bake open = open_bake_with(path, desc);
    uint64_t digest = open.land.digest;
    close_bake(open);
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
    put_text_in(valley, "minetest.conf", "tdl_nodes_per_pixel = 8\ntdl_detail_metres = 5\n");
    digests[count++] = digest_of(valley, (yd_bake_desc){});
    alter_valley_manifest(valley, "[100, 10", "[50, 10");
    digests[count++] = digest_of(valley, (yd_bake_desc){});
    assert_int_equal(truncate(path_within(valley, "terrain_diffusion/tiles/t_0_3.bin"), 2000), 0);
    digests[count++] = digest_of(valley, (yd_bake_desc){});
    for (size_t i = 0; i < count * count; i++) {
        assert_true(i / count == i % count || digests[i / count] != digests[i % count]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_column_is_outside_a_patch_s_bounds),
        cmocka_unit_test(a_large_heightmap_is_the_same_at_any_step),
        cmocka_unit_test(a_heightmap_keeps_its_heights_at_any_scale_and_sea_level),
        cmocka_unit_test(a_slope_has_no_terraces),
        cmocka_unit_test(the_alps_have_a_lake_and_grow_colder_with_height),
        cmocka_unit_test(the_digest_follows_the_bake_and_its_options),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
