/* From maps on disk to the cache. */
#include "base/files.h"
#include "base/numbers.h"
#include "sources/source.h"
#include "support/maps.h"

#include <dirent.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

static const int first[3] = {-5, -2, -3};
static const int end[3] = {4, 3, 3};
enum { BLOCKS = 9 * 5 * 6 };

typedef struct indexed {
    yd_block_counts counts;
    size_t sections_written;
    uint64_t sections_hash; /* of every section's key and bytes */
} indexed;

static char *cache_file_in(const char *folder) {
    DIR *entries = yd_must(opendir(folder));
    char *path = nullptr;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        const char *extension = strrchr(entry->d_name, '.');
        if (!path && extension && strcmp(extension, ".sqlite") == 0) {
            path = yd_format("%s/%s", folder, entry->d_name);
        }
    }
    closedir(entries);
    return yd_must(path);
}

static uint64_t hash_sections(const char *cache_folder) {
    yd_error error;
    char *path = cache_file_in(cache_folder);
    yd_cache *cache = yd_cache_open(path, &error);
    yd_record_keys keys = {};
    yd_bytes value = {};
    uint64_t hash = 0;
    assert_ok(yd_cache_list(cache, (uint64_t)1 << 48, (uint64_t)1 << 52, &keys, &error), error);
    for (size_t i = 0; i < keys.count; i++) {
        assert_ok(yd_cache_get(cache, keys.items[i], &value, &error), error);
        hash += XXH3_64bits_withSeed(value.items, value.count, keys.items[i]);
    }
    free(keys.items);
    free(value.items);
    free(path);
    yd_cache_close(cache);
    return hash;
}

static bool try_index(const char *world, const char *cache, yd_pyramid_desc desc, indexed *result,
                      yd_error *error) {
    yd_changes changes = {};
    desc.changes = &changes;
    yd_source *source =
        yd_source_open(&(yd_source_desc){world, cache, YD_MIB, .plain = true}, error);
    bool ok = source && yd_source_refresh(source, &desc, error);
    if (ok) {
        *result = (indexed){yd_source_block_counts(source), changes.keys.count, 0};
    }
    yd_source_close(source);
    free(changes.keys.items);
    return ok;
}

static indexed index_into(const char *world, const char *cache, int threads) {
    yd_error error;
    indexed result;
    assert_ok(try_index(world, cache, (yd_pyramid_desc){.threads = threads}, &result, &error),
              error);
    result.sections_hash = hash_sections(cache);
    return result;
}

static const char *new_folder(void) {
    static int count;
    char name[64]; /* with all that a URI would misread */
    snprintf(name, sizeof name, "a b:c?d#e%%20é %d", count++);
    return scratch_path(name);
}

static indexed index_cold(const char *world) { return index_into(world, new_folder(), 2); }

static test_map hills_in(const char *folder, bool xyz, int version) {
    test_map map = create_map(folder, xyz);
    map.version = version;
    put_landscape(&map, rolling_hills, first, end);
    return map;
}

static const char *hills(void) {
    static const char *folder;
    if (!folder) {
        folder = new_folder();
        sqlite3_close(hills_in(folder, false, 29).db);
    }
    return folder;
}

static test_node solid_rock(int, int, int, uint8_t *light) {
    *light = 0;
    return STONE;
}

static void put_rock(const test_map *map, int x, int y, int z) {
    put_landscape(map, solid_rock, (int[]){x, y, z}, (int[]){x + 1, y + 1, z + 1});
}

TEST(layout_version_and_threads_make_no_difference) {
    indexed expected = index_into(hills(), new_folder(), 1);
    assert_int_equal(expected.counts.read, BLOCKS);
    assert_int_equal(expected.counts.damaged, 0);
    for (int version = 25; version <= 29; version++) {
        const char *world = new_folder();
        test_map map = hills_in(world, version % 2, version);
        run_sql(&map, "ALTER TABLE blocks ADD COLUMN mtime INTEGER");
        sqlite3_close(map.db);
        assert_int_equal(index_into(world, new_folder(), version - 23).sections_hash,
                         expected.sections_hash);
    }
}

TEST(only_what_changed_is_rebuilt) {
    const char *world = new_folder();
    const char *cache = new_folder();
    test_map map = hills_in(world, true, 29);
    uint64_t before = index_into(world, cache, 2).sections_hash;
    assert_int_equal(index_into(world, cache, 2).counts.read, 0);

    put_rock(&map, 0, 1, 0);
    indexed edited = index_into(world, cache, 2);
    assert_int_equal(edited.counts.read, YD_OCTANTS);
    assert_in_range(edited.sections_written, YD_BLOCK_LEVEL + 1, YD_LEVEL_COUNT);
    assert_int_not_equal(edited.sections_hash, before);
    assert_int_equal(edited.sections_hash, index_cold(world).sections_hash);

    map.version = 28; /* other bytes for the same nodes, as when only a block's time has changed */
    put_rock(&map, 0, 1, 0);
    indexed saved_again = index_into(world, cache, 2);
    assert_int_equal(saved_again.counts.read, YD_OCTANTS);
    assert_int_equal(saved_again.sections_written, 0);
    run_sql(&map, "VACUUM");
    assert_int_equal(index_into(world, cache, 2).counts.read, 0);

    static const char *const changes[] = {
        /* The same blocks, in other places. */
        "UPDATE blocks SET x = x + 50 WHERE x IN (0, 2); UPDATE blocks SET x = 52 - x WHERE x > 9",
        "UPDATE blocks SET data = (SELECT data FROM blocks WHERE y = -2) WHERE x = 2",
        "DELETE FROM blocks WHERE x < 0",
        "DELETE FROM blocks",
    };
    for (size_t i = 0; i < YD_COUNT(changes); i++) {
        before = edited.sections_hash;
        run_sql(&map, changes[i]);
        edited = index_into(world, cache, 2);
        assert_int_not_equal(edited.sections_hash, before);
        assert_int_equal(edited.sections_hash, index_cold(world).sections_hash);
    }
    sqlite3_close(map.db);
}

static int lump[3], lump_radius;
static test_node lump_node;

static test_node hills_with_a_lump(int x, int y, int z, uint8_t *light) {
    test_node node = rolling_hills(x, y, z, light);
    bool within = abs(x - lump[0]) <= lump_radius && abs(y - lump[1]) <= 2 * lump_radius &&
                  abs(z - lump[2]) <= lump_radius;
    return within ? lump_node : node;
}

/* Only the cells that an edit reaches are reduced again, so a cold index is the slow twin. An error
 * stays in the cache, and so each comparison answers for several edits. */
TEST(after_many_small_edits_the_cache_is_as_if_it_were_new) {
    const char *world = new_folder();
    const char *cache = new_folder();
    test_map map = hills_in(world, false, 29);
    run_sql(&map, "PRAGMA synchronous = OFF");
    index_into(world, cache, 2);
    for (uint64_t edit = 1; edit <= 48; edit++) {
        int block[3];
        int next[3];
        for (int axis = 0; axis < 3; axis++) {
            int chance = (int)(yd_scatter(3 * edit + (uint64_t)axis) % 1024);
            lump[axis] = axis == YD_Y ? chance % 32 : chance % 96 - 48;
            block[axis] = lump[axis] >> 4;
            next[axis] = block[axis] + 1;
        }
        lump_radius = (int)(edit % 5);
        lump_node = (test_node)(edit % TEST_NODES);
        put_landscape(&map, hills_with_a_lump, block, next);
        uint64_t mended = edit % 2 ? 0 : index_into(world, cache, 2).sections_hash;
        if (edit % 16 == 0) {
            assert_int_equal(mended, index_cold(world).sections_hash);
        }
    }
    sqlite3_close(map.db);
}

static test_node dark_pillars(int x, int, int z, uint8_t *light) {
    *light = 0;
    return x % 16 == 0 && z % 16 == 0 ? AIR : STONE;
}

static uint8_t light_in_cache(const char *world, const char *cache, yd_key key) {
    yd_error error;
    const yd_section *section = nullptr;
    yd_source *source =
        yd_source_open(&(yd_source_desc){world, cache, YD_MIB, .plain = true}, &error);
    yd_terrain_reader *reader = yd_terrain_reader_create(yd_source_terrain(source));
    assert_ok(yd_terrain_read(reader, key, &section, &error), error);
    uint8_t light = section->lights[0];
    yd_section_release(section);
    yd_terrain_reader_destroy(reader);
    yd_source_close(source);
    return light;
}

TEST(sections_of_the_same_blocks_are_each_counted_and_keep_their_own_caves) {
    const char *world = new_folder();
    const char *cache = new_folder();
    test_map map = create_map(world, true);
    put_landscape(&map, dark_pillars, (int[]){0, -2, 0}, (int[]){4, 2, 2});
    assert_int_equal(index_into(world, cache, 1).counts.read, 4 * YD_OCTANTS);
    for (int x = 0; x < 2; x++) { /* a shaft is a cave only below the sea */
        assert_int_equal(light_in_cache(world, cache, (yd_key){{x, -1, 0}, 0}), 0);
        assert_int_equal(light_in_cache(world, cache, (yd_key){{x, 0, 0}, 0}), 1);
    }
    run_sql(&map, "UPDATE blocks SET data = 'text' WHERE z = 0");
    assert_int_equal(index_into(world, cache, 1).counts.damaged, 2 * YD_OCTANTS);
    sqlite3_close(map.db);
}

TEST(the_corners_of_the_world_are_read) {
    for (int xyz = 0; xyz <= 1; xyz++) {
        const char *world = new_folder();
        test_map map = create_map(world, xyz);
        for (int corner = 0; corner < YD_OCTANTS; corner++) {
            put_rock(&map, corner & 1 ? 2047 : -2048, corner & 2 ? 2047 : -2048,
                     corner & 4 ? 2047 : -2048);
        }
        put_rock(&map, 0, 0, 5000); /* no position that Luanti could give */
        sqlite3_close(map.db);
        indexed result = index_cold(world);
        assert_int_equal(result.counts.read, YD_OCTANTS);
        assert_int_equal(result.sections_written, YD_OCTANTS * YD_LEVEL_COUNT);
    }
}

TEST(a_damaged_block_is_counted_and_left_unknown) {
    const char *world = new_folder();
    test_map map = hills_in(world, false, 29);
    run_sql(&map, "UPDATE blocks SET data = substr(data, 1, 20) WHERE pos = 0;"
                  "UPDATE blocks SET data = NULL WHERE pos = 1;"
                  "UPDATE blocks SET data = 'text' WHERE pos = 2");
    indexed damaged = index_cold(world);
    assert_int_equal(damaged.counts.read, BLOCKS);
    assert_int_equal(damaged.counts.damaged, 3);
    run_sql(&map, "DELETE FROM blocks WHERE pos IN (0, 1, 2)");
    assert_int_equal(damaged.sections_hash, index_cold(world).sections_hash);
    sqlite3_close(map.db);
}

/* Of every file's name, bytes and time. */
static uint64_t hash_folder(const char *folder) {
    uint64_t hash = 0;
    DIR *entries = yd_must(opendir(folder));
    for (const struct dirent *entry; (entry = readdir(entries));) {
        char *path = yd_format("%s/%s", folder, entry->d_name);
        struct stat status;
        if (strcmp(entry->d_name, "..") != 0 && stat(path, &status) == 0) {
            yd_bytes bytes = S_ISREG(status.st_mode) ? load_file(path) : (yd_bytes){};
            yd_bytes_append(&bytes, path, strlen(path));
            hash +=
                XXH3_64bits_withSeed(bytes.items, bytes.count, (uint64_t)status.st_mtim.tv_nsec);
            free(bytes.items);
        }
        free(path);
    }
    closedir(entries);
    return hash;
}

static void assert_read_untouched(const char *world, uint64_t blocks) {
    uint64_t before = hash_folder(world);
    assert_int_equal(index_cold(world).counts.read, blocks);
    assert_int_equal(hash_folder(world), before);
}

/* A server in another process that puts one block into the log, and stops with the map open. */
static pid_t start_wal_server(const char *world) {
    pid_t server = fork();
    if (server == 0) {
        test_map map = {};
        sqlite3_open(yd_format("%s/map.sqlite", world), &map.db);
        put_rock(&map, 50, 0, 0);
        raise(SIGSTOP);
        _exit(0);
    }
    assert_int_equal(waitpid(server, nullptr, WUNTRACED), server);
    return server;
}

TEST(a_world_is_never_written_to_in_any_journal_mode) {
    const char *world = new_folder();
    test_map map = hills_in(world, false, 29);
    assert_read_untouched(world, BLOCKS);
    run_sql(&map, "PRAGMA journal_mode = WAL");
    sqlite3_close(map.db);
    assert_read_untouched(world, BLOCKS);

    pid_t server = start_wal_server(world);
    assert_read_untouched(world, BLOCKS + 1);
    kill(server, SIGKILL);
    waitpid(server, nullptr, 0);
    assert_read_untouched(world, BLOCKS + 1);

    char *index_of_log = yd_format("%s/map.sqlite-shm", world);
    assert_int_equal(unlink(index_of_log), 0);
    free(index_of_log);
    assert_read_untouched(world, BLOCKS + 1);
}

static bool cancel_at_third(void *, size_t done, size_t) { return done < 3; }

TEST(an_interrupted_index_is_finished_by_the_next) {
    const char *cache = new_folder();
    yd_error error;
    indexed result;
    yd_pyramid_desc desc = {.threads = 1, .progress = {cancel_at_third, nullptr}};
    assert_false(try_index(hills(), cache, desc, &result, &error));
    assert_int_equal(index_into(hills(), cache, 2).sections_hash,
                     index_cold(hills()).sections_hash);
}

TEST(an_interrupted_update_is_finished_by_the_next) {
    const char *world = new_folder();
    const char *cache = new_folder();
    test_map map = hills_in(world, true, 29);
    index_into(world, cache, 2);
    put_rock(&map, -1, 2, -1);
    put_rock(&map, 1, 2, 1);
    sqlite3_close(map.db);
    yd_error error;
    indexed result;
    yd_pyramid_desc desc = {.threads = 1, .progress = {cancel_at_third, nullptr}};
    assert_false(try_index(world, cache, desc, &result, &error));
    assert_int_equal(index_into(world, cache, 2).sections_hash, index_cold(world).sections_hash);
}

TEST(a_cache_of_another_version_or_of_rubbish_is_made_again) {
    const char *cache = new_folder();
    indexed expected = index_into(hills(), cache, 2);
    char *path = cache_file_in(cache);
    test_map file = {};
    sqlite3_open(path, &file.db);
    run_sql(&file, "PRAGMA user_version = 999");
    sqlite3_close(file.db);
    assert_int_equal(index_into(hills(), cache, 2).counts.read, BLOCKS);

    assert_int_equal(rename(scratch_file("rubbish", "this is not a database, and never was"), path),
                     0);
    assert_int_equal(index_into(hills(), cache, 2).sections_hash, expected.sections_hash);
    free(path);
}

static void put_numbered(yd_cache *cache, uint64_t count, uint64_t value) {
    yd_error error;
    for (uint64_t key = 1; key <= count; key++) {
        assert_ok(yd_cache_put_one(cache, key, &value, sizeof value, &error), error);
    }
}

TEST(what_was_saved_meanwhile_stays_and_leaves_no_log) {
    yd_error error;
    const char *path = scratch_path("saved.sqlite");
    char *log = yd_format("%s-wal", path);
    for (uint64_t finishes = 0; finishes < 2; finishes++) {
        yd_cache *cache = yd_cache_open(path, &error);
        assert_ok(yd_cache_begin_writing(cache, &error), error);
        put_numbered(cache, 1000, 1);
        assert_ok(yd_cache_save_meanwhile(cache, &error), error);
        put_numbered(cache, 500, 2);
        assert_ok(!finishes || yd_cache_commit(cache, &error), error);
        yd_cache_end_writing(cache);
        yd_cache_close(cache);
        assert_false(yd_path_exists(log));

        cache = yd_cache_open(path, &error);
        for (uint64_t key = 1; key <= 1000; key++) {
            uint64_t value = 0;
            assert_ok(yd_cache_get_fixed(cache, key, &value, sizeof value, &error), error);
            assert_int_equal(value, finishes && key <= 500 ? 2 : 1);
        }
        yd_cache_close(cache);
    }
    free(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layout_version_and_threads_make_no_difference),
        cmocka_unit_test(only_what_changed_is_rebuilt),
        cmocka_unit_test(after_many_small_edits_the_cache_is_as_if_it_were_new),
        cmocka_unit_test(sections_of_the_same_blocks_are_each_counted_and_keep_their_own_caves),
        cmocka_unit_test(the_corners_of_the_world_are_read),
        cmocka_unit_test(a_damaged_block_is_counted_and_left_unknown),
        cmocka_unit_test(a_world_is_never_written_to_in_any_journal_mode),
        cmocka_unit_test(an_interrupted_index_is_finished_by_the_next),
        cmocka_unit_test(an_interrupted_update_is_finished_by_the_next),
        cmocka_unit_test(a_cache_of_another_version_or_of_rubbish_is_made_again),
        cmocka_unit_test(what_was_saved_meanwhile_stays_and_leaves_no_log),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
