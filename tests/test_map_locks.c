/* A server that saves while we read. The test counts what we read while it waits, and does not
 * time it, so that a slow machine cannot fail it. */
#include "base/jobs.h"
#include "luanti/map.h"
#include "support/maps.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READERS = 4,
    SAVES = 10,
    BLOCK_MS = 1, /* reading a block takes at least this long, as from a slow disk */
    PROMISED_MS = 100,
    GIVE_UP_BLOCKS = 20000,
};

/* Shared by the two processes. */
typedef struct scoreboard {
    atomic_int blocks_read, saves, most_blocks_in_one_wait;
} scoreboard;

typedef struct readers {
    const yd_map_file *file;
    scoreboard *score;
} readers;

static void read_slowly(void *context, yd_block_position, const void *, size_t) {
    ((scoreboard *)context)->blocks_read++;
    usleep(1000 * BLOCK_MS);
}

static bool read_until_saved(void *context, int, size_t, yd_error *error) {
    const readers *all = context;
    yd_map_reader *reader = yd_map_reader_open(all->file, error);
    bool ok = reader != nullptr;
    while (ok && all->score->saves < SAVES && all->score->blocks_read < GIVE_UP_BLOCKS) {
        ok = yd_map_read_cube(reader, (yd_block_position){}, 8, read_slowly, all->score, error);
    }
    yd_map_reader_close(reader);
    return ok;
}

/* Notes how much had been read when the wait began, and tries again. */
static int on_busy(void *context, int tries) {
    scoreboard *score = context;
    static int blocks_before;
    blocks_before = tries == 0 ? score->blocks_read : blocks_before;
    int blocks = score->blocks_read - blocks_before;
    if (blocks > score->most_blocks_in_one_wait) {
        score->most_blocks_in_one_wait = blocks;
    }
    usleep(1000);
    return 1;
}

static void save_repeatedly(const char *path, scoreboard *score) {
    test_map map = {};
    sqlite3_open(path, &map.db);
    run_sql(&map, "PRAGMA synchronous = OFF");
    sqlite3_busy_handler(map.db, on_busy, score);
    for (; score->saves < SAVES; score->saves++) {
        for (int before = score->blocks_read;
             score->blocks_read == before && before < GIVE_UP_BLOCKS;) {
            usleep(1000);
        }
        put_bytes(&map, (int[]){100, score->saves, 0}, "block", 5);
    }
}

TEST(overlapping_readers_let_a_server_save) {
    const char *path = scratch_path("world/map.sqlite");
    test_map map = create_map(scratch_path("world"), false);
    for (int block = 0; block < 8 * 8 * 8; block++) {
        put_bytes(&map, (int[]){block % 8, block / 8 % 8, block / 64}, "block", 5);
    }
    sqlite3_close(map.db);

    scoreboard *score =
        mmap(nullptr, sizeof *score, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    yd_error error;
    yd_map_file file;
    assert_ok(yd_map_file_inspect(path, &file, &error), error);
    pid_t server = fork();
    if (server == 0) {
        alarm(120);
        save_repeatedly(path, score);
        _exit(0);
    }
    readers all = {&file, score};
    assert_ok(yd_jobs_run(&(yd_jobs){READERS, READERS, read_until_saved, &all, {0}}, &error),
              error);
    waitpid(server, nullptr, 0);
    assert_int_equal(score->saves, SAVES);
    assert_in_range(score->most_blocks_in_one_wait, 1, READERS * PROMISED_MS / BLOCK_MS / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(overlapping_readers_let_a_server_save)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
