/* The store: whose it is, what survives a kill, and how it reaches the pyramid. */
#include "support/recorded.h"

#include "base/files.h"
#include "play/light.h"
#include "sources/source.h"
#include "store/keeper.h"
#include "store/shelf.h"
#include "support/sections.h"
#include "terrain/cache.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static yd_error error;

/* Returns the name of the store that the visit is given. */
static const char *visit(uint64_t seed, const char *server, const char *player, uint64_t account) {
    static char name[256];
    static int64_t time;
    yd_store *store = yd_shelf_open_for_visit(seed, &(yd_visit){server, player, account, ++time},
                                              nullptr, &error);
    assert_ok(store, error);
    snprintf(name, sizeof name, "%s", basename(yd_store_folder(store)));
    yd_store_close(store);
    return name;
}

TEST(a_store_belongs_to_a_world_and_not_to_an_address) {
    assert_string_equal(visit(1, "a:1", "ann", 11), "a-1");
    assert_string_equal(visit(2, "a:1", "ann", 12), "a-1-2"); /* another world there */
    assert_string_equal(visit(1, "b:1", "ann", 11), "a-1");   /* the first has moved */
    assert_string_equal(visit(1, "b:1", "bob", 13), "a-1");   /* another player in it */
    assert_string_equal(visit(1, "b:1", "ann", 14), "b-1");   /* made anew from the same seed */
    assert_string_equal(visit(2, "a:1", "ann", 12), "a-1-2");
    assert_null(yd_shelf_open_for_visit(3, &(yd_visit){"a:1", "ann", 15, 99}, "a-1", &error));
    assert_mentions(error.message, "another seed");
}

static yd_store *open_store(const char *name) {
    yd_store *store = yd_shelf_open_for_visit(7, &(yd_visit){"c:1", "ann", 1, 1}, name, &error);
    assert_ok(store, error);
    return store;
}

TEST(a_store_in_use_is_not_removed_and_a_newer_one_is_not_opened) {
    yd_store *store = open_store("busy");
    assert_false(yd_shelf_remove("busy", &error));
    assert_mentions(error.message, "in use");
    yd_store_close(store);

    sqlite3 *db = nullptr;
    sqlite3_open(scratch_path("data/yonder/stores/busy/store.sqlite"), &db);
    assert_int_equal(sqlite3_exec(db, "PRAGMA user_version = 2", nullptr, nullptr, nullptr),
                     SQLITE_OK);
    sqlite3_close(db);
    assert_null(yd_store_open(scratch_path("data/yonder/stores/busy"), &error));
    assert_mentions(error.message, "newer Yonder");
    assert_ok(yd_shelf_remove("busy", &error), error);
}

/* Damage to a horizon */

enum { PAGE_BYTES = 16384 };

/* Its table is its second page, which ends with its one record. */
static yd_cache *open_spoiled(const char *name, long offset) {
    const char *path = scratch_path("horizon");
    yd_cache *file = yd_cache_open_precious(path, 1, &error);
    assert_ok(file && yd_cache_put_one(file, 1, "record", 6, &error) &&
                  yd_cache_commit(file, &error),
              error);
    yd_cache_close(file);
    FILE *bytes = yd_must(fopen(path, "r+be"));
    assert_true(fseek(bytes, offset, SEEK_SET) == 0 && fputc('?', bytes) == '?');
    fclose(bytes);
    assert_int_equal(rename(path, scratch_path(name)), 0);
    file = yd_cache_open_precious(scratch_path(name), 1, &error);
    assert_ok(file, error);
    return file;
}

static bool reads_as_none(yd_cache *file) {
    yd_bytes value = {};
    bool none = yd_cache_get(file, 1, &value, &error) && value.count == 0;
    free(value.items);
    yd_cache_close(file);
    return none;
}

TEST(a_bad_record_is_passed_over_but_a_bad_page_is_not) {
    assert_true(reads_as_none(open_spoiled("spoiled", 2L * PAGE_BYTES - 1)));
    static const char *const kept[] = {"spoiled.damaged", "spoiled.damaged-2"};
    for (size_t i = 0; i < YD_COUNT(kept); i++) {
        assert_false(reads_as_none(open_spoiled("spoiled", PAGE_BYTES)));
        assert_true(error.cache_damaged && yd_path_exists(scratch_path(kept[i])));
        assert_mentions(error.message, kept[i]);
    }

    char *no_room_for_a_suffix = yd_format("%0250d", 0);
    assert_false(reads_as_none(open_spoiled(no_room_for_a_suffix, PAGE_BYTES)));
    assert_mentions(error.message, "cannot be renamed");
    assert_false(error.cache_damaged);
    free(no_room_for_a_suffix);
}

/* Kills */

enum { BATCH_BLOCKS = 50 };

/* Writes its own row of blocks over and over, each time all with the same content. */
[[noreturn]] static void write_for_ever(int row, int ready) {
    yd_store *store = open_store("shared");
    char content[700];
    for (int round = 0;; round++) {
        yd_block_batch batch = {};
        memset(content, round, sizeof content);
        for (int x = 0; x < BATCH_BLOCKS; x++) {
            yd_block_batch_add(&batch, (yd_block_position){{x, 0, row}}, false,
                               (yd_string){content, sizeof content});
        }
        if (!yd_store_put(store, 1, &batch, &error) || (round == 0 && write(ready, "", 1) != 1)) {
            _exit(1);
        }
        free(batch.bytes.items);
        usleep(200);
    }
}

static bool tally_block(void *context, const yd_kept_block *block, yd_error *) {
    int (*counts)[256] = context;
    assert_true(block->data.length > 0);
    counts[block->position.at[2]][(uint8_t)block->data.text[0]]++;
    return true;
}

static void expect_whole_batches(void) {
    int counts[2][256] = {};
    yd_store *store = open_store("shared");
    assert_ok(yd_store_read_all(store, tally_block, counts, &error), error);
    yd_store_close(store);
    int total = 0;
    for (int i = 0; i < 2 * 256; i++) {
        assert_int_equal(counts[i / 256][i % 256] % BATCH_BLOCKS, 0);
        total += counts[i / 256][i % 256];
    }
    assert_int_equal(total, 2 * BATCH_BLOCKS);
}

TEST(two_writers_that_are_killed_leave_it_whole) {
    seed_chance(7);
    for (int round = 0; round < 20; round++) {
        pid_t writers[2];
        for (int row = 0; row < 2; row++) {
            int ready[2];
            assert_int_equal(pipe(ready), 0);
            writers[row] = fork();
            if (writers[row] == 0) {
                write_for_ever(row, ready[1]);
            }
            close(ready[1]);
            assert_int_equal(read(ready[0], &(char){}, 1), 1);
            close(ready[0]);
        }
        for (int row = 0; row < 2; row++) {
            int status = 0;
            usleep((useconds_t)chance(20000));
            kill(writers[row], SIGKILL);
            waitpid(writers[row], &status, 0);
            assert_true(WIFSIGNALED(status)); /* so neither had failed */
        }
        expect_whole_batches();
    }
}

/* The pyramid */

static void keep_changes(yd_game *game, const char *name) {
    yd_store *store = open_store(name);
    yd_keeper *keeper = yd_keeper_create(store, game->nodes, &error);
    yd_ground_settle(game->ground, (yd_node_position){{0, 0, 0}}, &game->outbox);
    assert_ok(keeper && yd_keeper_add(keeper, yd_ground_batch(game->ground), &error) &&
                  yd_keeper_finish(keeper, &error),
              error);
    yd_store_close(store);
}

typedef const yd_section *column[YD_LEVEL_COUNT];

static yd_source *open_yard(const char *cache) {
    yd_source_desc desc = {scratch_path("data/yonder/stores/yard"), scratch_path(cache), YD_MIB,
                           .plain = true};
    yd_source *source = yd_source_open(&desc, &error);
    assert_ok(source, error);
    return source;
}

/* Refreshes the source, and reads the section around the node at each level. */
static void read_column(yd_source *source, const int node[3], column sections) {
    yd_changes changes = {};
    assert_ok(
        yd_source_refresh(source, &(yd_pyramid_desc){.threads = 1, .changes = &changes}, &error),
        error);
    yd_terrain_forget(yd_source_terrain(source), &changes);
    free(changes.keys.items);
    yd_terrain_reader *reader = yd_terrain_reader_create(yd_source_terrain(source));
    for (int level = 0; level < YD_LEVEL_COUNT; level++) {
        assert_ok(yd_terrain_read(reader, yd_key_of_node(node, level), &sections[level], &error) &&
                      sections[level],
                  error);
    }
    yd_terrain_reader_destroy(reader);
}

static bool has_matter(const yd_section *section) {
    return section->summary.holds & YD_HOLDS_MATTER;
}

TEST(digging_shows_at_every_level_and_a_newer_block_wins) {
    const int node[3] = {-9, 0, -9};
    column paved;
    column dug;
    column restored;
    yd_game *game = replay_game(SIZE_MAX);
    keep_changes(game, "yard");
    yd_source *source = open_yard("cache");
    read_column(source, node, paved);

    for (int i = 0; i < 32 * 32; i++) { /* all that is in this octant of the world */
        yd_change_node(game->ground, (yd_node_position){{-1 - i % 32, 0, -1 - i / 32}},
                       (yd_node){.id = YD_AIR_ID});
    }
    keep_changes(game, "yard");
    read_column(source, node, dug);
    yd_game_destroy(game);

    game = replay_game(SIZE_MAX);
    keep_changes(game, "yard");
    read_column(source, node, restored);
    for (int level = 0; level < YD_LEVEL_COUNT; level++) {
        assert_true(has_matter(paved[level]) && !has_matter(dug[level]));
        assert_same_cells(restored[level], paved[level]);
        yd_section_release(paved[level]);
        yd_section_release(dug[level]);
        yd_section_release(restored[level]);
    }
    yd_game_destroy(game);
    yd_source_close(source);
}

static bool stops_short(yd_source *source) {
    yd_changes changes = {};
    yd_pyramid_desc desc = {.threads = 1, .changes = &changes, .in_steps = true};
    assert_ok(yd_source_refresh(source, &desc, &error), error);
    free(changes.keys.items);
    return changes.stopped_short;
}

TEST(a_step_says_whether_it_has_caught_up) {
    yd_store *store = open_store("yard");
    yd_source *source = open_yard("stepped");
    assert_false(stops_short(source));
    yd_block_batch batch = {};
    for (int i = 0; i < 3000; i++) {
        yd_block_position position = {{100 + i % 16, i / 256, i / 16 % 16}};
        yd_block_batch_add(&batch, position, false, yd_string_of("unreadable"));
    }
    assert_ok(yd_store_put(store, 1, &batch, &error), error);
    assert_true(stops_short(source));
    assert_false(stops_short(source));
    free(batch.bytes.items);
    yd_source_close(source);
    yd_store_close(store);
}

int main(void) {
    setenv("XDG_DATA_HOME", scratch_path("data"), 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_store_belongs_to_a_world_and_not_to_an_address),
        cmocka_unit_test(a_store_in_use_is_not_removed_and_a_newer_one_is_not_opened),
        cmocka_unit_test(a_bad_record_is_passed_over_but_a_bad_page_is_not),
        cmocka_unit_test(two_writers_that_are_killed_leave_it_whole),
        cmocka_unit_test(digging_shows_at_every_level_and_a_newer_block_wins),
        cmocka_unit_test(a_step_says_whether_it_has_caught_up),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
