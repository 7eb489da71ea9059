/* A baked world's files. test_bake_world.c has its mapgen. */
#include "bake/parts.h"
#include "bake/world.h"
#include "base/files.h"
#include "base/numbers.h"
#include "base/tree.h"
#include "support/bakes.h"

#include <unistd.h>

static const char *make_world(const char *from, const char *name) {
    test_bake open = open_bake(from);
    yd_error error;
    yd_bake_world_desc desc = {scratch_path(name), "orchard", 1, 2, {}};
    assert_ok(yd_bake_make_world(open.bake, &desc, &error), error);
    close_bake(open);
    return desc.folder;
}

TEST(a_world_holds_the_same_land) {
    const char *valley = write_valley("source");
    const char *world = make_world(valley, "same");
    assert_int_equal(yd_bake_kind_of(world), YD_BAKE_WORLD);
    assert_same_land(open_bake(valley), open_bake(world));
    assert_same_land(open_bake(valley), open_bake(make_world(world, "again")));
    yd_error error;
    assert_null(yd_bake_open(world, &(yd_bake_desc){.node_metres = 2}, &error));
    assert_mentions(error.message, "settled");
}

static uint64_t digest_of_land(const yd_bake *bake) {
    yd_bake_cursor cursor = {.bake = bake};
    uint64_t sum = 0;
    for (int z = -250; z < 250; z++) {
        for (int x = -250; x < 250; x++) {
            yd_bake_spot spot = {x, z, yd_bake_place_of(&bake->layout, 0, x),
                                 yd_bake_place_of(&bake->layout, 1, z)};
            yd_bake_column column = yd_bake_cursor_column(&cursor, &spot);
            int top = bake->is_layered ? column.layer : (int)column.cover;
            int fields[] = {column.ground, column.water, top, column.heat, column.humidity};
            for (size_t i = 0; i < (bake->is_layered ? 3 : YD_COUNT(fields)); i++) {
                sum = yd_scatter(sum + (uint64_t)fields[i]);
            }
        }
    }
    yd_bake_cursor_end(&cursor);
    return sum;
}

/* Worlds in the hands of users have these files, and half their land generated from them. */
TEST(a_bake_of_format_1_gives_the_land_that_it_always_did) {
    test_bake open = open_bake(YD_PROJECT "/tests/recordings/format-1");
    assert_int_equal(digest_of_land(open.bake), 0x8E5B5C74489585F1);
    close_bake(open);
}

/* A region's western edge, with ridges from -12 to 76 m. Its water is at 30, and the sea at 4. */
TEST(a_bake_of_format_2_gives_the_land_that_it_always_did) {
    test_bake open = open_bake(YD_PROJECT "/tests/recordings/format-2");
    assert_int_equal(column_of(&open, 64, 16).ground, 76);
    assert_string_equal(column_of(&open, 64, 16).top, "orchard:gravel");
    assert_int_equal(column_of(&open, 32, 16).ground, -12);
    assert_int_equal(column_of(&open, 32, 16).surface, 30);
    assert_int_equal(column_of(&open, -100, 16).surface, 4);
    assert_int_equal(digest_of_land(open.bake), 0xE7D5A106343DF793);
    close_bake(open);
}

TEST(damage_to_a_world_s_bake_is_named) {
    const char *world = make_world(write_valley("whole"), "damaged");
    assert_int_equal(truncate(path_within(world, "yonder_bake/tiles/0_0.bin"), 100), 0);
    test_bake open = open_bake(world);
    assert_int_equal(column_of(&open, 70, 50).surface, 0);
    yd_error error;
    yd_bake_world_desc desc = {scratch_path("unmade/world"), "orchard", 1, 1, {}};
    assert_ok(yd_make_folders(scratch_path("unmade"), &error), error);
    assert_false(yd_bake_make_world(open.bake, &desc, &error));
    assert_mentions(error.message, "0_0.bin: this tile is damaged");
    assert_int_equal(rmdir(scratch_path("unmade")), 0); /* so nothing was left in it */
    close_bake(open);

    assert_int_equal(unlink(path_within(world, "yonder_bake/tiles/0_0.bin")), 0);
    assert_bake_refused(world, "0_0.bin");
    put_text_in(world, "yonder_bake/manifest.json", "{\"format\": 3}");
    assert_bake_refused(world, "needs a newer Yonder");
}

TEST(a_world_replaces_nothing) {
    test_bake open = open_bake(write_valley("replacing"));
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
    close_bake(open);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_holds_the_same_land),
        cmocka_unit_test(a_bake_of_format_1_gives_the_land_that_it_always_did),
        cmocka_unit_test(a_bake_of_format_2_gives_the_land_that_it_always_did),
        cmocka_unit_test(damage_to_a_world_s_bake_is_named),
        cmocka_unit_test(a_world_replaces_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
