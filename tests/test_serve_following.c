/* One service follows one world through all that can happen to it. The tests go in order. */
#include "support/served.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/tree.h"

#include <unistd.h>

#define AT(x, y, z) ((const int[]){x, y, z})

#define WAIT_UNTIL(condition)                                                                      \
    for (double deadline_s = yd_now_s() + 120; look_again(world), !(condition); usleep(10000)) {   \
        assert_true(yd_now_s() < deadline_s);                                                      \
    }

static served_world *world;
static yd_service *service;
static pthread_t thread;
static atomic_bool stop;

static void *follow(void *) {
    yd_error error = {};
    if (!yd_service_follow(service, &stop, &error)) {
        yd_log("%s", error.message);
        abort();
    }
    return nullptr;
}

static bool shows(const int at[3], const char *name) {
    return strcmp(published_name(world, at), name) == 0;
}

static bool has_ground(const int at[3], int level) {
    return published_cell(world, at, level, nullptr).ground_top > 0;
}

static void hand_over(const int at[3]) {
    char *name = yd_format("edits/%d_%d_%d", at[0] >> 4, at[1] >> 4, at[2] >> 4);
    yd_bytes bytes = encode_block(block_at(world, at));
    write_site_file(world, name, bytes.items, bytes.count);
    free(bytes.items);
    free(name);
}

TEST(it_waits_for_a_new_world) {
    world = create_world("followed");
    write_rules(world, "saves 1000\n");
    service = create_service(world, 2);
    yd_error error;
    assert_ok(yd_thread_start(&thread, follow, nullptr, &error), error);
    WAIT_UNTIL(yd_file_size(site_path(world, "following")) > 0);

    world->map = create_map(world->folder, true);
    WAIT_UNTIL(yd_path_exists(site_path(world, "prepared")));
    set_box(world, AT(-9, -4, 5), AT(9, -4, 5), AIR, 0);
    save_world(world);
    WAIT_UNTIL(shows(AT(9, -4, 5), YD_FILLER_NAME) && has_ground(AT(-1, -1, -1), 9));
    WAIT_UNTIL(!yd_path_exists(site_path(world, "preparing")));
}

TEST(a_second_service_is_refused) {
    yd_service_desc desc = {.world = world->folder, .cache_folder = world->cache, .threads = 1};
    yd_error error;
    assert_null(yd_service_create(&desc, &error));
    assert_mentions(error.message, "already running");
}

TEST(an_edit_opens_a_tunnel_in_the_next_cluster_and_seals_it) {
    set_box(world, AT(-2, -4, 5), AT(-2, -1, 5), AIR, YD_SUNLIGHT);
    hand_over(AT(-2, -1, 5));
    WAIT_UNTIL(shows(AT(9, -4, 5), "air"));
    assert_false(yd_path_exists(site_path(world, "edits/-1_-1_0")));

    set_node(world, AT(-2, -1, 5), GRASS, 0, 0);
    hand_over(AT(-2, -1, 5));
    WAIT_UNTIL(shows(AT(9, -4, 5), YD_FILLER_NAME));
}

TEST(an_edit_reaches_the_top_and_is_listed) {
    set_box(world, AT(0, 0, 0), AT(15, 15, 15), GRASS, 0);
    hand_over(AT(0, 0, 0));
    WAIT_UNTIL(has_ground(AT(0, 0, 0), 9));
    WAIT_UNTIL(site_file_mentions(world, "changes", "family 10 0 0 0\n"));
}

TEST(a_damaged_edit_is_dropped) {
    write_site_file(world, "edits/0_-1_-1", "\x1d junk", 6);
    set_node(world, AT(-5, 0, -5), GRASS, 0, 0);
    WAIT_UNTIL(!yd_path_exists(site_path(world, "edits/0_-1_-1")));
    hand_over(AT(-5, 0, -5));
    WAIT_UNTIL(shows(AT(-5, 0, -5), "default:dirt_with_grass"));
    assert_true(shows(AT(5, -1, -5), "default:stone"));
}

TEST(an_edit_that_is_never_saved_gives_way_to_the_map) {
    write_rules(world, "saves 0\narea 5 50 5 5 50 5\n");
    WAIT_UNTIL(site_file_mentions(world, "prepared", "area 5 50"));
    assert_true(shows(AT(5, 50, 5), "?"));
    set_node(world, AT(5, 20, -5), TRUNK, 0, 0);
    hand_over(AT(5, 20, -5));
    WAIT_UNTIL(shows(AT(5, 20, -5), "default:tree"));
    assert_true(site_file_mentions(world, "prepared", "shown default:tree\n"));
    WAIT_UNTIL(shows(AT(5, 20, -5), "air"));
}

TEST(saves_are_followed_under_the_last_good_rules) {
    write_rules(world, "area 1 2\n");
    set_node(world, AT(6, 50, 5), LEAVES, 14, 0);
    save_world(world);
    WAIT_UNTIL(shows(AT(6, 50, 5), "default:leaves"));
    assert_true(shows(AT(5, 50, 5), "?"));
}

TEST(the_sweep_finds_a_deletion_among_saves) {
    yd_bytes bytes = encode_block(block_at(world, AT(0, 16, 0)));
    run_sql(&world->map, "BEGIN; DELETE FROM blocks WHERE x = -1 AND y = 3 AND z = -1");
    put_bytes(&world->map, AT(40, 1, 0), bytes.items, bytes.count);
    run_sql(&world->map, "COMMIT");
    free(bytes.items);
    WAIT_UNTIL(shows(AT(640, 16, 0), "air") && shows(AT(-1, 60, -1), "?"));
}

TEST(the_map_may_go_and_be_replaced) {
    sqlite3_close(world->map.db);
    world->map = (test_map){};
    unlink(site_path(world, "../map.sqlite"));
    usleep(100000);
    set_node(world, AT(6, 50, 5), WATER, 14, 0);
    save_world(world);
    WAIT_UNTIL(shows(AT(6, 50, 5), "default:water_source") && shows(AT(640, 16, 0), "?"));
}

TEST(it_stops_when_asked_and_the_next_start_mends_what_was_deleted) {
    WAIT_UNTIL(shows(AT(-1, 60, -1), "air"));
    yd_remove_tree(site_path(world, "horizon/1/0_0"));
    stop = true;
    pthread_join(thread, nullptr);
    assert_false(yd_path_exists(site_path(world, "following")));
    yd_service_destroy(service);
    write_rules(world, "area 5 50 5 5 50 5\n");
    serve_once(world, 1);
    assert_true(shows(AT(0, 60, 0), "air"));
    destroy_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_waits_for_a_new_world),
        cmocka_unit_test(a_second_service_is_refused),
        cmocka_unit_test(an_edit_opens_a_tunnel_in_the_next_cluster_and_seals_it),
        cmocka_unit_test(an_edit_reaches_the_top_and_is_listed),
        cmocka_unit_test(a_damaged_edit_is_dropped),
        cmocka_unit_test(an_edit_that_is_never_saved_gives_way_to_the_map),
        cmocka_unit_test(saves_are_followed_under_the_last_good_rules),
        cmocka_unit_test(the_sweep_finds_a_deletion_among_saves),
        cmocka_unit_test(the_map_may_go_and_be_replaced),
        cmocka_unit_test(it_stops_when_asked_and_the_next_start_mends_what_was_deleted),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
