/* The sweep of a map's pages, with SQLite as its slow twin. */
#include "base/files.h"
#include "base/numbers.h"
#include "luanti/map_sweep.h"
#include "support/maps.h"

#include <xxhash.h>

/* The same for equal sets of blocks, in whatever order they come. */
typedef struct tally {
    uint64_t count, sum;
} tally;

static void add_block(void *context, yd_block_position position, const void *data, size_t size) {
    tally *seen = context;
    seen->count++;
    seen->sum += XXH3_64bits_withSeed(data, size, yd_block_table_key(position));
}

static bool sweep(const char *path, yd_progress progress, tally *seen) {
    tally halves[2] = {};
    bool whole = false;
    yd_error error;
    yd_map_sweep_desc desc = {2, progress, add_block, (void *[]){&halves[0], &halves[1]}};
    bool ok = yd_map_sweep_file(path, &desc, &whole, &error);
    *seen = (tally){halves[0].count + halves[1].count, halves[0].sum + halves[1].sum};
    return ok && whole;
}

static void assert_agrees_with_sql(const char *path) {
    tally swept;
    tally queried = {};
    yd_error error;
    assert_true(sweep(path, (yd_progress){}, &swept));
    yd_map *map = yd_map_open_file(path);
    yd_map_reader *reader = yd_map_reader_open(map);
    assert_ok(yd_map_read_box(reader, (yd_block_position){{-8, -8, -8}}, (int[]){16, 16, 16},
                              add_block, &queried, &error),
              error);
    yd_map_reader_close(reader);
    yd_map_close(map);
    assert_true(queried.count > 0);
    assert_memory_equal(&swept, &queried, sizeof swept);
}

static const char PACKED[] = "blocks (pos INT PRIMARY KEY, data BLOB)";

/* Blocks of every size up to `count`, and some that are several pages long. */
static test_map make_map(const char *path, int page_bytes, const char *table, int count) {
    test_map map = {.xyz = !strstr(table, "pos")};
    remove(path);
    sqlite3_open(path, &map.db);
    char *sql = yd_format(
        "PRAGMA page_size = %d; PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF;"
        "CREATE TABLE other (a); CREATE TABLE %s;"
        "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < %d) "
        "INSERT INTO blocks (%s, data) SELECT i %% 16 - 8 %s (i / 16 %% 16 - 8) %s (i / 256 - 2),"
        "CAST(printf('%%.*c%%d', i * iif(i %% 97, 1, 101), 'x', i) AS BLOB) FROM n;"
        "INSERT INTO other SELECT data FROM blocks LIMIT 20",
        page_bytes, table, count, map.xyz ? "x, y, z" : "pos", map.xyz ? "," : "+ 4096 *",
        map.xyz ? "," : "+ 16777216 *");
    run_sql(&map, sql);
    free(sql);
    return map;
}

TEST(a_sweep_gives_the_blocks_that_sqlite_does) {
    static const char *const tables[] = {
        PACKED,
        "blocks (pos INTEGER PRIMARY KEY, data BLOB)",
        "blocks (x INTEGER, y INTEGER, z INTEGER, data BLOB, PRIMARY KEY (x, z, y))",
        "BLOCKS (DATA, mtime DEFAULT 0.5, Z INT, Y INT, X INT, PRIMARY KEY (x, z, y))",
    };
    static const char *const changes[] = {
        "DELETE FROM blocks WHERE length(data) BETWEEN 200 AND 400", /* frees pages as they are */
        "UPDATE blocks SET data = iif(rowid % 2, NULL, 'text') WHERE rowid % 7 = 0",
        "VACUUM",
        "PRAGMA auto_vacuum = FULL; VACUUM; DROP TABLE other",
    };
    static const int page_sizes[] = {512, 4096, 1024, 65536};
    const char *path = scratch_path("agreeing.sqlite");
    for (size_t i = 0; i < YD_COUNT(tables); i++) {
        test_map map = make_map(path, page_sizes[i], tables[i], 1100);
        assert_agrees_with_sql(path);
        for (size_t change = 0; change < YD_COUNT(changes); change++) {
            run_sql(&map, changes[change]);
            assert_agrees_with_sql(path);
        }
        sqlite3_close(map.db);
    }
}

TEST(keys_beyond_the_world_are_passed_over) {
    static const char *const cases[][2] = {
        {PACKED, "INSERT INTO blocks (pos) VALUES (0x7FF7FF800), (-0x800800801), (1 << 63)"},
        {"blocks (x, y, z, data, PRIMARY KEY (x, z, y))",
         "INSERT INTO blocks (x, y, z) VALUES (2048, 0, 0), (0, -2049, 0), (0, 0, 1 << 32)"},
    };
    const char *path = scratch_path("beyond.sqlite");
    for (size_t i = 0; i < YD_COUNT(cases); i++) {
        test_map map = make_map(path, 4096, cases[i][0], 10);
        run_sql(&map, cases[i][1]);
        assert_agrees_with_sql(path);
        sqlite3_close(map.db);
    }
}

TEST(what_it_cannot_be_sure_of_is_left_to_sqlite) {
    static const char *const oddities[][2] = {
        {"blocks (pos INT PRIMARY KEY, data BLOB) WITHOUT ROWID", ""},
        {"blocks (pos INT PRIMARY KEY, size AS (length(data)), data BLOB)", ""},
        {PACKED, "INSERT INTO blocks VALUES (0.5, x'00')"},
        {PACKED, "UPDATE blocks SET data = 5 WHERE rowid = 1"},
        {PACKED, "PRAGMA journal_mode = WAL; DELETE FROM blocks WHERE rowid = 1"},
    };
    const char *path = scratch_path("odd.sqlite");
    for (size_t i = 0; i < YD_COUNT(oddities); i++) {
        test_map map = make_map(path, 4096, oddities[i][0], 10);
        run_sql(&map, oddities[i][1]);
        assert_false(sweep(path, (yd_progress){}, &(tally){}));
        sqlite3_close(map.db);
    }
}

static bool save_meanwhile(void *map, size_t, size_t) {
    run_sql(map, "UPDATE blocks SET data = data || 'y' WHERE rowid = 1");
    return true;
}

TEST(a_save_during_a_sweep_spoils_it) {
    const char *path = scratch_path("saved.sqlite");
    test_map map = make_map(path, 4096, PACKED, 10);
    assert_false(sweep(path, (yd_progress){save_meanwhile, &map}, &(tally){}));
    assert_true(sweep(path, (yd_progress){}, &(tally){}));
    sqlite3_close(map.db);
}

static bool sweep_bytes(const char *path, const yd_bytes *bytes, size_t size, tally *seen) {
    FILE *file = yd_must(fopen(path, "we"));
    fwrite(bytes->items, 1, size, file);
    fclose(file);
    return sweep(path, (yd_progress){}, seen);
}

TEST(a_file_that_is_cut_short_or_altered_does_no_harm) {
    enum { PAGE = 512 };
    const char *path = scratch_path("damaged.sqlite");
    test_map map = make_map(path, PAGE, PACKED, 100);
    run_sql(&map, "DROP TABLE other; VACUUM");
    sqlite3_close(map.db);
    yd_bytes bytes = load_file(path);
    tally seen;
    for (size_t size = 0; size < bytes.count; size += PAGE / 2) {
        assert_true(!sweep_bytes(path, &bytes, size, &seen) || seen.count == 100);
    }
    int refused = 0;
    for (uint64_t trial = 1; trial <= 1500; trial++) {
        uint64_t chance = yd_scatter(trial);
        size_t page = (chance >> 8 & 0xFFFF) * bytes.count / PAGE >> 16;
        uint8_t *byte = &bytes.items[page * PAGE + (chance >> 32) % (trial % 2 ? 24 : PAGE)];
        uint8_t before = *byte;
        *byte = (uint8_t)chance;
        refused += !sweep_bytes(path, &bytes, bytes.count, &seen);
        *byte = before;
    }
    assert_true(refused > 100);
    free(bytes.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_gives_the_blocks_that_sqlite_does),
        cmocka_unit_test(keys_beyond_the_world_are_passed_over),
        cmocka_unit_test(what_it_cannot_be_sure_of_is_left_to_sqlite),
        cmocka_unit_test(a_save_during_a_sweep_spoils_it),
        cmocka_unit_test(a_file_that_is_cut_short_or_altered_does_no_harm),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
