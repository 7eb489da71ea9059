/* Reading a LevelDB that another program holds, and a map in two parts. */
#include "base/files.h"
#include "base/tree.h"
#include "luanti/leveldb_manifest.h"
#include "luanti/map_backend.h"
#include "serve/service_parts.h"
#include "support/served.h"

#include <inttypes.h>
#include <leveldb/c.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WIDTH = 10, BLOCKS = WIDTH * WIDTH * WIDTH, BLOCK_WORDS = 250 };

static const yd_block_position corner = {{-WIDTH / 2, -WIDTH / 2, -WIDTH / 2}};
static const int widths[3] = {WIDTH, WIDTH, WIDTH};

static yd_block_position position_of(int place) {
    return (yd_block_position){{corner.at[0] + place % WIDTH, corner.at[1] + place / WIDTH % WIDTH,
                                corner.at[2] + place / WIDTH / WIDTH}};
}

/* The writer */

static char *make_world(const char *name, const char *settings) {
    char *folder = yd_format("%s", scratch_path(name));
    yd_error error;
    assert_ok(yd_write_text_into(folder, "world.mt", settings, &error), error);
    return folder;
}

/* With so small a buffer it is always making tables, and compacting them. */
static leveldb_t *open_as_server(const char *world) {
    char *path = yd_format("%s/map.db", world);
    leveldb_options_t *options = leveldb_options_create();
    leveldb_options_set_create_if_missing(options, true);
    leveldb_options_set_write_buffer_size(options, 128 << 10);
    leveldb_options_set_compression(options, leveldb_no_compression);
    char *complaint = nullptr;
    leveldb_t *db = leveldb_open(options, path, &complaint);
    assert_null(complaint);
    leveldb_options_destroy(options);
    free(path);
    return db;
}

/* With no data, deletes it. */
static void put(leveldb_t *db, yd_block_position position, const void *data, size_t size) {
    char key[24];
    size_t length = (size_t)snprintf(key, sizeof key, "%" PRId64, yd_block_key(position));
    leveldb_writeoptions_t *options = leveldb_writeoptions_create();
    char *complaint = nullptr;
    if (data) {
        leveldb_put(db, options, key, length, data, size, &complaint);
    } else {
        leveldb_delete(db, options, key, length, &complaint);
    }
    assert_null(complaint);
    leveldb_writeoptions_destroy(options);
}

/* Generation 0 deletes it. */
static void save(leveldb_t *db, int place, int generation) {
    int words[BLOCK_WORDS] = {place, generation};
    put(db, position_of(place), generation ? words : nullptr, sizeof words);
}

static void save_all(leveldb_t *db, int generation) {
    for (int i = 0; i < BLOCKS; i++) {
        save(db, i * 7 % BLOCKS, generation);
    }
}

/* The reader */

typedef struct opened {
    yd_map *map;
    yd_map_reader *reader;
} opened;

typedef struct sighting {
    int generations[BLOCKS];
    int count;
} sighting;

static opened open_world(const char *folder) {
    yd_world world;
    yd_error error;
    assert_ok(yd_world_find(folder, &world, &error), error);
    yd_map *map = yd_map_open(&world, scratch_path("cache"), &error);
    assert_ok(map, error);
    yd_world_destroy(&world);
    return (opened){map, yd_map_reader_open(map)};
}

static void close_world(opened world) {
    yd_map_reader_close(world.reader);
    yd_map_close(world.map);
}

static uint64_t look(opened world) {
    uint64_t stamp = 0;
    yd_error error;
    assert_ok(yd_map_look(world.map, &stamp, &error) == YD_MAP_FOUND, error);
    return stamp;
}

static void note_block(void *context, yd_block_position position, const void *data, size_t size) {
    sighting *seen = context;
    int words[2];
    assert_true(size >= sizeof words);
    memcpy(words, data, sizeof words);
    assert_int_equal(yd_block_key(position), yd_block_key(position_of(words[0])));
    seen->generations[words[0]] = words[1];
    seen->count++;
}

/* By a box and by a sweep, which must agree. */
static sighting read_all(opened world) {
    sighting boxed = {};
    sighting swept = {};
    yd_error error;
    bool whole = false;
    yd_map_sweep_desc desc = {.threads = 1, .visit = note_block, .contexts = (void *[]){&swept}};
    assert_ok(yd_map_read_box(world.reader, corner, widths, note_block, &boxed, &error), error);
    assert_ok(yd_map_sweep(world.reader, &desc, &whole, &error), error);
    assert_true(whole);
    assert_memory_equal(&boxed, &swept, sizeof swept);
    return swept;
}

static bool describe_file(void *text, const yd_tree_entry *entry, yd_error *) {
    const struct stat *status = &entry->status;
    yd_write_format(text, "%s %ld %ld.%ld\n", entry->path, status->st_size, status->st_ctim.tv_sec,
                    status->st_ctim.tv_nsec);
    return true;
}

static yd_bytes describe(const char *folder) {
    yd_bytes text = {};
    yd_error error;
    assert_ok(
        yd_walk_tree(folder, &(yd_tree_walk){.visit = describe_file, .context = &text}, &error),
        error);
    return text;
}

TEST(a_server_that_keeps_compacting_is_read_as_it_was_at_one_moment) {
    char *folder = make_world("busy", "backend = leveldb\n");
    _Atomic int *saved =
        mmap(nullptr, sizeof *saved, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t server = fork();
    if (server == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (leveldb_t *db = open_as_server(folder);; ++*saved) {
            save_all(db, *saved + 1);
        }
    }
    opened world = open_world(folder);
    for (int round = 0, last = 0; round < 12; round++) {
        while (*saved <= last) {
            usleep(1000);
        }
        last = *saved;
        look(world);
        sighting seen = read_all(world);
        assert_int_equal(seen.count, BLOCKS);
        int newest = seen.generations[0];
        for (int i = 1; i < BLOCKS; i++) { /* in the order that they are saved */
            int generation = seen.generations[i * 7 % BLOCKS];
            assert_in_range(generation, newest - 1 > last ? newest - 1 : last,
                            seen.generations[(i - 1) * 7 % BLOCKS]);
        }
    }
    kill(server, SIGKILL);
    waitpid(server, nullptr, 0);
    close_world(world);
    free(folder);
}

static bool count_own_bytes(void *bytes, const yd_tree_entry *entry, yd_error *) {
    struct stat status;
    if (lstat(entry->path, &status) == 0 && S_ISREG(status.st_mode)) {
        *(off_t *)bytes += status.st_size;
    }
    return true;
}

TEST(nothing_is_written_or_copied_and_deleted_tables_are_still_read) {
    char *folder = make_world("still", "backend = leveldb\n");
    leveldb_t *db = open_as_server(folder);
    save_all(db, 1);
    save_all(db, 2);
    leveldb_close(db);
    yd_error error;
    for (int number = 1; number < 200; number++) { /* as if the server were writing these */
        char *path = yd_format("%s/map.db/%06d.ldb", folder, number);
        assert_ok(yd_path_exists(path) || yd_write_bytes_to_file(path, "half", 4, &error), error);
        free(path);
    }
    assert_ok(yd_write_text_into(scratch_path("cache/leveldb/shadow.yonder-0.part"), "killed", "",
                                 &error),
              error);

    yd_bytes before = describe(folder);
    opened world = open_world(folder);
    uint64_t stamp = look(world);
    for (int i = 0; i < 150; i++) { /* enough to make LevelDB want to compact */
        assert_int_equal(read_all(world).count, BLOCKS);
    }
    assert_int_equal(look(world), stamp);
    yd_bytes after = describe(folder);
    assert_int_equal(before.count, after.count);
    assert_memory_equal(before.items, after.items, after.count);
    assert_false(yd_path_exists(scratch_path("cache/leveldb/shadow.yonder-0.part/killed")));
    off_t bytes = 0;
    assert_ok(yd_walk_tree(scratch_path("cache"),
                           &(yd_tree_walk){.visit = count_own_bytes, .context = &bytes}, &error),
              error);
    assert_in_range(bytes, 1, 400 << 10);
    close_world(world);

    world = open_world(folder);
    assert_ok(yd_map_read_box(world.reader, (yd_block_position){{2047, 0, 2047}}, widths,
                              note_block, nullptr, &error),
              error);
    yd_remove_tree(scratch_path("still/map.db"));
    assert_int_equal(read_all(world).generations[BLOCKS - 1], 2);
    close_world(world);
    free(before.items);
    free(after.items);
    free(folder);
}

static char *find_largest(const char *folder, const char *part_of_name) {
    yd_paths files = yd_list_folder(folder);
    const char *best = "";
    for (size_t i = 0; i < files.count; i++) {
        if (strstr(basename(files.items[i]), part_of_name) &&
            yd_file_size(files.items[i]) > yd_file_size(best)) {
            best = files.items[i];
        }
    }
    char *found = yd_format("%s", best);
    yd_paths_destroy(&files);
    return found;
}

static void assert_unreadable(const char *folder, const char *part) {
    opened world = open_world(folder);
    yd_error error;
    assert_false(yd_map_list(world.reader, note_block, &(sighting){}, &error));
    assert_mentions(error.message, part);
    close_world(world);
}

TEST(damage_is_named) {
    char *folder = make_world("damaged", "backend = leveldb\n");
    leveldb_t *db = open_as_server(folder);
    save_all(db, 1);
    leveldb_compact_range(db, nullptr, 0, nullptr, 0);
    leveldb_close(db);
    char *path = find_largest(scratch_path("damaged/map.db"), "MANIFEST");
    yd_bytes bytes = {};
    yd_error error;
    assert_ok(yd_read_file(path, 1, &bytes, &error), error);
    for (size_t at = 0; at < bytes.count; at++) {
        yd_leveldb_manifest manifest;
        (void)yd_leveldb_manifest_parse((yd_string){(const char *)bytes.items, at}, &manifest);
        assert_true(manifest.size <= at);
        yd_table_clear(&manifest.tables);
        bytes.items[at] ^= 0xFF;
        (void)yd_leveldb_manifest_parse((yd_string){(const char *)bytes.items, bytes.count},
                                        &manifest);
        yd_table_clear(&manifest.tables);
        bytes.items[at] ^= 0xFF;
    }
    free(path);

    path = find_largest(scratch_path("damaged/map.db"), ".ldb");
    bytes.count = 0;
    assert_ok(yd_read_file(path, 4, &bytes, &error), error);
    bytes.items[bytes.count / 2] ^= 1;
    assert_ok(yd_write_bytes_to_file(path, bytes.items, bytes.count, &error), error);
    assert_unreadable(folder, "damaged (Corruption");
    unlink(path);
    assert_unreadable(folder, ".ldb is missing");
    free(bytes.items);
    free(path);
    free(folder);
}

static void note_place(void *context, yd_block_position position, const void *, size_t) {
    sighting *seen = context;
    seen->count++;
    for (int place = 0; place < BLOCKS; place++) {
        seen->generations[place] |= yd_block_key(position) == yd_block_key(position_of(place));
    }
}

static sighting await_changes(opened world, yd_map_bookmark *mark) {
    sighting seen = {};
    yd_error error;
    for (uint64_t stamp = look(world); mark->stamp != stamp; usleep(10000)) {
        assert_ok(yd_map_list_since(world.reader, mark, note_place, &seen, &error), error);
    }
    return seen;
}

TEST(a_split_map_falls_through_and_both_its_parts_are_followed) {
    char *folder = make_world("split", "backend = leveldb\nreadonly_backend = sqlite3\n");
    test_map lower = create_map(scratch_path("split/readonly"), true);
    for (int place = 0; place < 4; place++) {
        yd_block_position position = position_of(place);
        put_bytes(&lower, position.at, (int[]){place, 1}, 2 * sizeof(int));
    }
    opened world = open_world(folder);
    yd_map_bookmark mark;
    yd_error error;
    assert_ok(yd_map_mark(world.reader, &mark, &error), error);
    assert_int_equal(read_all(world).count, 4);

    leveldb_t *db = open_as_server(folder);
    save(db, 1, 2);
    save(db, BLOCKS - 1, 2);
    await_changes(world, &mark);
    assert_true(mark.lost);
    sighting seen = read_all(world);
    assert_int_equal(seen.count, 5);
    assert_memory_equal(seen.generations, ((int[]){1, 2, 1, 1, 0}), 5 * sizeof(int));

    save(db, 1, 0);
    save(db, 500, 3);
    yd_block_position position = position_of(77);
    put_bytes(&lower, position.at, (int[]){77, 1}, 2 * sizeof(int));
    seen = await_changes(world, &mark);
    assert_false(mark.lost);
    assert_true(seen.generations[1] && seen.generations[500] && seen.generations[77]);
    assert_false(seen.generations[BLOCKS - 1]);
    assert_int_equal(read_all(world).generations[1], 1);
    leveldb_close(db);

    assert_int_equal(rename(scratch_path("split/map.db"), scratch_path("split/away")), 0);
    assert_int_equal(yd_map_look(world.map, &(uint64_t){}, &error), YD_MAP_UNREACHABLE);
    assert_mentions(error.message, "its backend has vanished");
    assert_false(yd_map_mark(world.reader, &mark, &error));
    assert_int_equal(rename(scratch_path("split/away"), scratch_path("split/map.db")), 0);
    look(world);
    assert_int_equal(read_all(world).generations[500], 3);
    sqlite3_close(lower.db);
    close_world(world);
    free(folder);
}

TEST(an_edit_that_expires_gives_way_to_its_save_and_not_to_an_older_snapshot) {
    enum { HOLD_S = 2 };
    const int node[3] = {5, 5, 5};
    served_world *world = create_world("edited");
    write_site_file(world, "../world.mt", "backend = leveldb\n", 18);
    leveldb_t *db = open_as_server(world->folder);
    yd_bytes before = encode_block(block_at(world, node));
    set_node(world, node, TRUNK, 0, 0);
    yd_bytes after = encode_block(block_at(world, node));
    put(db, (yd_block_position){}, before.items, before.count);

    yd_service *service = create_service(world, 1);
    yd_error error;
    assert_ok(yd_service_begin(service, &error), error);
    while (service->sweep) {
        assert_ok(yd_service_sweep(service, 1, &error), error);
    }
    write_site_file(world, "edits/0_0_0", after.items, after.count);
    assert_ok(yd_service_take_edits(service, HOLD_S, &(bool){}, &error), error);
    put(db, (yd_block_position){}, after.items, after.count);
    sleep(HOLD_S);
    assert_ok(yd_service_take_edits(service, HOLD_S, &(bool){}, &error), error);
    assert_int_equal(service->edits.blocks.count, 0);
    assert_string_equal(published_name(world, node), "default:tree");

    yd_service_end(service);
    yd_service_destroy(service);
    leveldb_close(db);
    free(before.items);
    free(after.items);
    destroy_world(world);
}

TEST(only_names_that_luanti_looks_up_are_blocks) {
    yd_block_position position;
    static const char *const bad[] = {"",   "-",           "-0",           "01",          "1 ",
                                      "+1", "34351347712", "-34368129025", "123456789012"};
    for (size_t i = 0; i < YD_COUNT(bad); i++) {
        assert_false(yd_block_of_name(yd_string_of(bad[i]), &position));
    }
    assert_true(yd_block_of_name(yd_string_of("-34368129024"), &position));
    assert_memory_equal(position.at, ((int[]){-2048, -2048, -2048}), sizeof position);
    assert_true(yd_block_of_name(yd_string_of("34351347711"), &position));
    assert_memory_equal(position.at, ((int[]){2047, 2047, 2047}), sizeof position);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_server_that_keeps_compacting_is_read_as_it_was_at_one_moment),
        cmocka_unit_test(nothing_is_written_or_copied_and_deleted_tables_are_still_read),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(a_split_map_falls_through_and_both_its_parts_are_followed),
        cmocka_unit_test(an_edit_that_expires_gives_way_to_its_save_and_not_to_an_older_snapshot),
        cmocka_unit_test(only_names_that_luanti_looks_up_are_blocks),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
