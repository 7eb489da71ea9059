/* What `serve --once` publishes, read back from its files. */
#include "support/served.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/tree.h"

#include <unistd.h>

#define AT(x, y, z) ((const int[]){x, y, z})

/* The rules make these of the test nodes. */
constexpr test_node ORE = TRUNK;
constexpr test_node DOOR = LEAVES;
#define RULES "hide default:tree\nnode default:leaves 12 1 partial\n"

enum { LAMPLIGHT = 0xDD, LAST = PLOT_REACH - 1 };

static void expect(served_world *world, const int at[3], const char *name) {
    if (strcmp(published_name(world, at), name) != 0) {
        fail_msg("%d %d %d is %s, not %s", at[0], at[1], at[2], published_name(world, at), name);
    }
}

static bool has_no_changes(const served_world *world) {
    return yd_file_size(site_path(world, "changes")) > 0 &&
           !site_file_mentions(world, "changes", " ");
}

TEST(only_what_is_near_the_sky_is_shown) {
    served_world *world = create_world("near");
    write_rules(world, RULES "hide default:water_source\narea 10 -3 10 12 19 12\n");
    set_box(world, AT(-14, -6, -14), AT(-10, -2, -10), AIR, YD_SUNLIGHT); /* with stale light */
    set_node(world, AT(-12, -1, -12), DOOR, YD_SUNLIGHT, 0);
    set_node(world, AT(-12, -2, -12), GRASS, 0, 0);                   /* like a chest against it */
    set_box(world, AT(-10, -5, 0), AT(-10, -1, 0), AIR, YD_SUNLIGHT); /* a shaft, and its tunnel */
    set_box(world, AT(-9, -5, 0), AT(14, -5, 0), AIR, LAMPLIGHT);
    set_box(world, AT(4, -1, -8), AT(6, -1, -6), GRASS, 0);
    set_node(world, AT(5, -1, -7), ORE, 7, 9);
    set_node(world, AT(5, 0, 5), WATER, 0xE3, 9);
    save_world(world);
    serve_once(world, 2);

    expect(world, AT(0, 0, -5), "air");
    expect(world, AT(0, -1, -5), "default:stone");
    expect(world, AT(0, -2, -5), YD_FILLER_NAME);
    expect(world, AT(0, -33, -5), "?");
    expect(world, AT(PLOT_REACH, -1, 0), "?");
    expect(world, AT(-12, -1, -12), "default:leaves");
    expect(world, AT(-12, -2, -12), "default:stone");
    expect(world, AT(-12, -3, -12), YD_FILLER_NAME);
    expect(world, AT(6, -5, 0), "air");
    expect(world, AT(6, -6, 0), "default:stone");
    expect(world, AT(7, -5, 0), YD_FILLER_NAME);
    expect(world, AT(12, 19, 12), "?");
    expect(world, AT(12, 20, 12), "air");
    expect(world, AT(11, -4, 11), YD_FILLER_NAME);

    uint8_t light = 0;
    yd_cell grass = published_cell(world, AT(4, -1, -7), 0, nullptr);
    assert_int_equal(published_cell(world, AT(5, -1, -7), 0, &light).ground, grass.ground);
    assert_int_equal(light, 0);
    assert_int_equal(published_cell(world, AT(5, 0, 5), 0, &light).liquid, 0);
    assert_int_equal(light, YD_SUNLIGHT);
    assert_true(site_file_mentions(world, "prepared", "area 10 -3 10 12 19 12\n"));
    assert_true(site_file_mentions(world, "prepared", "shown default:stone\n"));
    assert_false(site_file_mentions(world, "prepared", "default:tree"));
    destroy_world(world);
}

TEST(a_world_with_no_light_and_no_rules_is_shown) {
    served_world *world = create_world("dark");
    set_box(world, AT(-PLOT_REACH, 0, -PLOT_REACH), AT(LAST, PLOT_HEIGHT - 1, LAST), AIR, 0);
    set_box(world, AT(-PLOT_REACH, 40, -PLOT_REACH), AT(-1, 40, LAST), GRASS, 0); /* an island */
    set_box(world, AT(2, -40, 2), AT(4, -1, 4), WATER, 0);
    save_world(world);
    serve_once(world, 1);
    uint8_t light = 0;
    expect(world, AT(-8, 40, 0), "default:dirt_with_grass");
    expect(world, AT(-PLOT_REACH, -1, 0), "default:stone");
    expect(world, AT(3, -40, 3), "default:water_source");
    assert_int_equal(published_cell(world, AT(-8, 20, 0), 0, &light).ground, 0);
    assert_int_not_equal(light, 0); /* or it would be drawn as a cave */
    assert_true(yd_path_exists(site_path(world, "goanna/0_0/0_0_0")));
    destroy_world(world);
}

TEST(walls_with_stale_light_hide_a_room_without_rules) {
    served_world *world = create_world("stale");
    set_box(world, AT(-3, 0, -3), AT(3, 6, 3), STONE, YD_SUNLIGHT);
    set_box(world, AT(-2, 1, -2), AT(2, 5, 2), GRASS, YD_SUNLIGHT);
    save_world(world);
    serve_once(world, 1);
    expect(world, AT(3, 3, 0), "default:stone");
    assert_false(site_file_mentions(world, "prepared", "default:dirt_with_grass"));
    destroy_world(world);
}

/* Secrets */

static void make_rough(served_world *world) {
    for (int i = 0; i < 150; i++) {
        int low[3] = {chance(32) - PLOT_REACH, chance(50) - 35, chance(32) - PLOT_REACH};
        int high[3];
        for (int axis = 0; axis < 3; axis++) {
            high[axis] = yd_min(low[axis] + chance(chance(3) ? 3 : 14), LAST);
        }
        test_node node = chance(3) ? (test_node)chance(IGNORE) : AIR;
        set_box(world, low, high, node, node == AIR ? chance(256) : 0);
    }
}

static bool is_shown(served_world *world, const int at[3]) {
    yd_cell cell = published_cell(world, at, 0, nullptr);
    return yd_cell_known(&cell) && !yd_cell_is_filler(&cell);
}

/* What is next to an opening is not hidden for good: were it a wall, it would be seen. */
static bool is_next_to_opening(served_world *world, const int at[3]) {
    for (int side = 0; side < YD_SIDES; side++) {
        int other[3] = {at[0], at[1], at[2]};
        other[yd_side_axis(side)] += yd_side_sign(side);
        if (is_shown(world, other)) {
            test_node node = node_in(world, other);
            if (node == AIR || node == WATER) {
                return true;
            }
        }
    }
    return false;
}

/* Returns how many nodes it has changed. */
static int scramble_secrets(served_world *world) {
    int count = 0;
    for (int i = 0; i < 32 * 32 * 2 * PLOT_HEIGHT; i++) {
        int at[3] = {i % 32 - PLOT_REACH, i / 1024 - PLOT_HEIGHT, i / 32 % 32 - PLOT_REACH};
        test_node node = node_in(world, at);
        bool in_area = at[0] >= -3 && at[0] <= 3 && at[1] >= -9 && at[1] <= 9 && at[2] >= 9;
        if (in_area || (!is_shown(world, at) && !is_next_to_opening(world, at))) {
            set_node(world, at, (test_node)chance(IGNORE), chance(256), chance(256));
            count++;
        } else if (node == ORE || node == GRASS) {
            set_node(world, at, chance(2) ? ORE : GRASS, chance(256), chance(256));
        }
    }
    return count;
}

TEST(changing_what_is_hidden_changes_no_byte) {
    for (int seed = 1; seed <= 3; seed++) {
        seed_chance((uint64_t)seed);
        served_world *world = create_world((char[]){'s', (char)('0' + seed), '\0'});
        write_rules(world, RULES "goanna 1\nhide default:dirt_with_grass\narea -3 -9 9 3 9 99\n");
        make_rough(world);
        save_world(world);
        serve_once(world, 1);
        uint64_t before = hash_of_files(world);

        assert_true(scramble_secrets(world) > 30000);
        save_world(world);
        put_landscape(&world->map, rolling_hills, AT(0, -20, 0), AT(2, -19, 1)); /* a new mine */
        if (seed == 1) { /* so that nothing is the same only for not having been made again */
            yd_remove_tree(world->cache);
        }
        assert_true(serve_once(world, 3).blocks.read > 0);
        assert_int_equal(hash_of_files(world), before);
        assert_true(has_no_changes(world));
        destroy_world(world);
    }
}

/* Starting again */

TEST(a_start_mends_the_files) {
    served_world *world = create_world("mend");
    set_box(world, AT(0, 0, 0), AT(3, 9, 3), GRASS, 0);
    save_world(world);
    serve_once(world, 2);
    uint64_t whole = hash_of_files(world);
    yd_bytes word = load_file(site_path(world, "changes"));
    word.items[4] = '\0';
    assert_int_equal(serve_once(world, 2).blocks.read, 0);
    assert_true(has_no_changes(world));
    assert_false(site_file_mentions(world, "changes", (char *)word.items));
    free(word.items);

    yd_remove_tree(site_path(world, "horizon/1"));
    unlink(site_path(world, "prepared"));
    unlink(site_path(world, "goanna/0_0/0_0_0"));
    write_site_file(world, "horizon/7/0_0/0_0_0", "cut", 3);
    const char *const strays[] = {"horizon/2/0_0/5_5_5",  "horizon/4/0_0/5_5_5",
                                  "goanna/0_0/5_5_5",     "horizon/2/0_0/0_0_0.1.part",
                                  "horizon/2/0_0/99_0_0", "goanna/0_0/-1_0_0"};
    for (size_t i = 0; i < YD_COUNT(strays); i++) {
        write_site_file(world, strays[i], "stale", 5);
    }
    serve_once(world, 2);
    assert_int_equal(hash_of_files(world), whole);
    assert_true(site_file_mentions(world, "changes", "family 7 0 0 0\n"));
    assert_true(site_file_mentions(world, "changes", "block 0 0 0\n"));
    destroy_world(world);
}

TEST(changes_of_the_map_and_the_rules_match_a_fresh_start) {
    served_world *world = create_world("change");
    set_box(world, AT(0, 0, 0), AT(3, 9, 3), ORE, 0);
    set_box(world, AT(-9, -4, 5), AT(9, -4, 5), AIR, 0);
    save_world(world);
    serve_once(world, 2);
    assert_true(site_file_mentions(world, "prepared", "shown default:tree\n"));

    set_box(world, AT(-2, -4, 5), AT(-2, -1, 5), AIR, YD_SUNLIGHT); /* opens the next cluster too */
    save_world(world);
    run_sql(&world->map, "DELETE FROM blocks WHERE x = -1 AND z = -1");
    write_rules(world, RULES "goanna 0\narea 8 0 8 9 1 9\n");
    serve_once(world, 2);
    expect(world, AT(9, -4, 5), "air");
    expect(world, AT(-1, -1, -1), "?");
    assert_false(yd_path_exists(site_path(world, "goanna")));
    uint64_t updated = hash_of_files(world);

    yd_remove_tree(world->cache);
    yd_remove_tree(site_path(world, "horizon"));
    serve_once(world, 1);
    assert_int_equal(hash_of_files(world), updated);
    destroy_world(world);
}

TEST(new_rules_are_not_claimed_until_every_file_obeys_them) {
    served_world *world = create_world("claim");
    set_box(world, AT(0, 0, 0), AT(3, 9, 3), ORE, 0);
    write_rules(world, "area 1 1 1 2 2 2\narea 5 5 5 6 6 6\n");
    save_world(world);
    serve_once(world, 1);

    write_rules(world, RULES "area 1 1 1 2 2 2\narea -9 -9 -9 -1 9 -1\n");
    yd_error error;
    unlink(site_path(world, "horizon/3/0_0/0_0_0"));
    assert_ok(yd_make_folders(site_path(world, "horizon/3/0_0/0_0_0"), &error), error);
    yd_service *service = create_service(world, 1);
    assert_false(yd_service_run_once(service, &error));
    assert_mentions(error.message, "horizon/3/0_0/0_0_0: cannot write");
    yd_service_destroy(service);
    assert_true(site_file_mentions(world, "prepared", "shown default:tree\n"));
    assert_true(site_file_mentions(world, "prepared", "area 1 "));
    assert_false(site_file_mentions(world, "prepared", "area 5 "));
    assert_false(site_file_mentions(world, "prepared", "area -9 "));

    rmdir(site_path(world, "horizon/3/0_0/0_0_0"));
    serve_once(world, 1);
    assert_false(site_file_mentions(world, "prepared", "shown default:tree\n"));
    assert_true(site_file_mentions(world, "prepared", "area -9 "));
    assert_true(yd_file_size(site_path(world, "horizon/3/0_0/0_0_0")) > 0);
    destroy_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_is_near_the_sky_is_shown),
        cmocka_unit_test(a_world_with_no_light_and_no_rules_is_shown),
        cmocka_unit_test(walls_with_stale_light_hide_a_room_without_rules),
        cmocka_unit_test(changing_what_is_hidden_changes_no_byte),
        cmocka_unit_test(a_start_mends_the_files),
        cmocka_unit_test(changes_of_the_map_and_the_rules_match_a_fresh_start),
        cmocka_unit_test(new_rules_are_not_claimed_until_every_file_obeys_them),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
