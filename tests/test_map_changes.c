/* Finding the blocks that were saved since a mark. */
#include "luanti/map.h"
#include "support/maps.h"

enum { PLACES = 700 };

typedef struct map_follower {
    test_map map;
    yd_map *opened;
    yd_map_reader *reader;
    yd_map_bookmark mark;
    bool listed[PLACES];
} map_follower;

static void save_block(const test_map *map, int place) {
    put_bytes(map, (int[]){place % 10 - 5, -place / 10, place % 3}, "block", 5);
}

static void note_block(void *context, yd_block_position position, const void *, size_t) {
    int place = position.at[0] + 5 - position.at[1] * 10;
    assert_in_range(place, 0, PLACES - 1);
    assert_int_equal(position.at[2], place % 3);
    ((map_follower *)context)->listed[place] = true;
}

static map_follower follow(test_map map) {
    map_follower made = {.map = map};
    yd_error error;
    made.opened = yd_map_open_file(sqlite3_db_filename(map.db, "main"));
    made.reader = yd_map_reader_open(made.opened);
    assert_ok(yd_map_mark(made.reader, &made.mark, &error), error);
    return made;
}

static void stop_following(const map_follower *follower) {
    yd_map_reader_close(follower->reader);
    yd_map_close(follower->opened);
    sqlite3_close(follower->map.db);
}

/* Whether it could tell. */
static bool catch_up(map_follower *follower) {
    yd_error error;
    memset(follower->listed, 0, sizeof follower->listed);
    assert_ok(yd_map_list_since(follower->reader, &follower->mark, note_block, follower, &error),
              error);
    return !follower->mark.lost;
}

static void assert_saves_are_listed(map_follower *follower, int count) {
    bool saved[PLACES] = {};
    run_sql(&follower->map, "BEGIN");
    for (int i = 0; i < count; i++) {
        int place = chance(count < 3 ? 2 : PLACES); /* often the very block that was marked */
        save_block(&follower->map, place);
        saved[place] = true;
    }
    run_sql(&follower->map, "COMMIT");
    assert_true(catch_up(follower));
    assert_memory_equal(follower->listed, saved, sizeof saved);
}

TEST(just_the_saved_blocks_are_listed) {
    static const char *const worlds[] = {"packed", "xyz", "packed with a log", "xyz with a log"};
    seed_chance(5);
    for (size_t kind = 0; kind < YD_COUNT(worlds); kind++) {
        test_map map = create_map(scratch_path(worlds[kind]), kind % 2);
        run_sql(&map, kind < 2 ? "" : "PRAGMA journal_mode = WAL");
        map_follower follower = follow(map);
        for (int round = 0; round < 30; round++) {
            assert_saves_are_listed(&follower, round % 10 == 9 ? 600 : chance(6));
        }
        stop_following(&follower);
    }
}

TEST(what_cannot_be_listed_is_reported_once) {
    static const char number_given_twice[] =
        "DELETE FROM blocks WHERE rowid = (SELECT max(rowid) FROM blocks);"
        "INSERT INTO blocks VALUES (100, 'in the same row'), (101, 'and the next')";
    static const char *const changes[] = {
        "VACUUM",
        "UPDATE blocks SET data = 'other'",
        "DELETE FROM blocks WHERE rowid = (SELECT min(rowid) FROM blocks)",
        number_given_twice,
    };
    seed_chance(6);
    map_follower follower = follow(create_map(scratch_path("altered"), false));
    for (size_t i = 0; i < YD_COUNT(changes); i++) {
        assert_saves_are_listed(&follower, 20);
        run_sql(&follower.map, changes[i]);
        assert_false(catch_up(&follower));
        assert_saves_are_listed(&follower, 0);
    }
    test_map other = create_map(scratch_path("other"), true);
    save_block(&other, 0);
    sqlite3_close(other.db);
    assert_int_equal(rename(scratch_path("other/map.sqlite"), scratch_path("altered/map.sqlite")),
                     0);
    assert_false(catch_up(&follower));
    assert_true(catch_up(&follower));
    stop_following(&follower);
}

TEST(so_is_any_save_to_a_table_whose_rows_have_no_age) {
    static const char *const tables[] = {
        "CREATE TABLE blocks (pos INTEGER PRIMARY KEY, data BLOB)",
        "CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB) WITHOUT ROWID",
    };
    for (size_t i = 0; i < YD_COUNT(tables); i++) {
        test_map map = create_map(scratch_path(tables[i]), false);
        run_sql(&map, "DROP TABLE blocks");
        run_sql(&map, tables[i]);
        save_block(&map, 5);
        map_follower follower = follow(map);
        save_block(&map, 0);
        save_block(&map, 6);
        assert_false(catch_up(&follower));
        assert_true(catch_up(&follower));
        stop_following(&follower);
    }
}

TEST(a_clients_map_is_named_after_a_host_and_a_port) {
    char clients[][32] = {"/w/server_example.org_30000", "/server___1_65535"};
    char others[][32] = {"/server_",        "/server_survival", "/server_2024",
                         "/server_a_",      "/server_a_2b",     "/server_a_01",
                         "/server_a_65536", "/server_a_1/world"};
    for (size_t i = 0; i < YD_COUNT(clients); i++) {
        assert_true(yd_world_is_clients(&(yd_world){.folder = clients[i]}));
    }
    for (size_t i = 0; i < YD_COUNT(others); i++) {
        assert_false(yd_world_is_clients(&(yd_world){.folder = others[i]}));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clients_map_is_named_after_a_host_and_a_port),
        cmocka_unit_test(just_the_saved_blocks_are_listed),
        cmocka_unit_test(what_cannot_be_listed_is_reported_once),
        cmocka_unit_test(so_is_any_save_to_a_table_whose_rows_have_no_age),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
