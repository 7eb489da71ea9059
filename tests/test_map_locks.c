/* A server in another process that saves while we read. It has no busy timeout, so any lock of ours
 * would fail its save. Each save gives all of a cube's blocks the next generation. */
#include "base/files.h"
#include "base/jobs.h"
#include "luanti/map.h"
#include "support/maps.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READERS = 3, WIDTH = 4, BLOCKS = WIDTH * WIDTH * WIDTH, GENERATIONS_TO_SEE = 60 };

/* Shared by the two processes. */
typedef struct scoreboard {
    atomic_int saved, readers_done;
} scoreboard;

typedef struct save_trial {
    const char *path;
    bool restarts; /* the server closes the map after every few saves */
    scoreboard *score;
} save_trial;

/* A block is its generation, so many times over that some span pages. */
static size_t copies_in(int generation) { return 200 + (size_t)generation % 5 * 300; }

static void put_generation(const test_map *map, int generation) {
    int data[2000];
    for (size_t i = 0; i < copies_in(generation); i++) {
        data[i] = generation;
    }
    for (int block = 0; block < BLOCKS; block++) {
        int at[3] = {block % WIDTH, block / WIDTH % WIDTH, block / WIDTH / WIDTH};
        put_bytes(map, at, data, copies_in(generation) * sizeof *data);
    }
}

static const char *new_map(const char *name, const char *journal_mode) {
    test_map map = create_map(scratch_path(name), false);
    char *text = yd_format("PRAGMA journal_mode = %s; BEGIN", journal_mode);
    run_sql(&map, text);
    free(text);
    put_generation(&map, 0);
    run_sql(&map, "COMMIT");
    sqlite3_close(map.db);
    text = yd_format("%s/map.sqlite", name);
    const char *path = scratch_path(text);
    free(text);
    return path;
}

typedef struct own_reader {
    yd_map *map;
    yd_map_reader *reader;
} own_reader;

static own_reader open_reader(const char *path) {
    yd_map *map = yd_map_open_file(path);
    return (own_reader){map, yd_map_reader_open(map)};
}

static void close_reader(own_reader own) {
    yd_map_reader_close(own.reader);
    yd_map_close(own.map);
}

/* The server */

static pid_t fork_server(void) {
    pid_t server = fork();
    if (server == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", true);
        alarm(120);
    }
    return server;
}

/* With few pages of cache, a transaction spills into the file long before it commits. */
static test_map open_as_server(const char *path, int cached_pages) {
    test_map map = {};
    sqlite3_open(path, &map.db);
    char *sql = yd_format("PRAGMA synchronous = OFF; PRAGMA cache_size = %d", cached_pages);
    run_sql(&map, sql);
    free(sql);
    return map;
}

static void save_until_all_is_read(const save_trial *trial) {
    test_map map = open_as_server(trial->path, 10);
    for (int generation = 1; trial->score->readers_done < READERS; generation++) {
        run_sql(&map, "BEGIN");
        put_generation(&map, generation);
        run_sql(&map, "COMMIT");
        trial->score->saved = generation;
        if (trial->restarts && generation % 3 == 0) {
            sqlite3_close(map.db);
            usleep(1000);
            map = open_as_server(trial->path, 10);
        }
        usleep(1000);
    }
}

/* The readers */

typedef struct tally {
    int generation, blocks, faults;
} tally;

/* Generations never go back, and change only between lines. */
static void check_block(void *context, yd_block_position position, const void *data, size_t size) {
    tally *seen = context;
    int generation = -1;
    if (size >= sizeof generation) {
        memcpy(&generation, data, sizeof generation);
    }
    bool whole = generation >= 0 && size == copies_in(generation) * sizeof generation &&
                 memcmp(data, (const int *)data + 1, size - sizeof generation) == 0;
    bool in_order =
        position.at[0] == 0 ? generation >= seen->generation : generation == seen->generation;
    seen->faults += !whole || !in_order || position.at[0] != seen->blocks % WIDTH;
    seen->generation = generation;
    seen->blocks++;
}

static bool read_cube(own_reader reader, tally *seen, yd_error *error) {
    return yd_map_read_box(reader.reader, (yd_block_position){}, (int[]){WIDTH, WIDTH, WIDTH},
                           check_block, seen, error) &&
           ((seen->blocks == BLOCKS && seen->faults == 0) ||
            yd_fail(error, "%d of %d blocks were torn, stale or mixed", seen->faults,
                    seen->blocks));
}

static bool read_many_generations(void *context, int, size_t, yd_error *error) {
    const save_trial *trial = context;
    own_reader reader = open_reader(trial->path);
    bool ok = true;
    for (int met = 0, last = 0; ok && met < GENERATIONS_TO_SEE;) {
        tally seen = {.generation = trial->score->saved};
        ok = read_cube(reader, &seen, error) &&
             (trial->score->saved >= 0 || yd_fail(error, "the server failed to save"));
        met += seen.generation != last;
        last = seen.generation;
    }
    close_reader(reader);
    trial->score->readers_done++;
    return ok;
}

static scoreboard *dying_servers_score;
static void note_failure(int) { dying_servers_score->saved = -1; }

static void run_trial(save_trial trial) {
    trial.score = mmap(nullptr, sizeof *trial.score, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t server = fork_server();
    if (server == 0) {
        dying_servers_score = trial.score;
        signal(SIGABRT, note_failure);
        save_until_all_is_read(&trial);
        _exit(0);
    }
    yd_error error;
    bool ok = yd_jobs_run(&(yd_jobs){READERS, READERS, read_many_generations, &trial, {0}}, &error);
    trial.score->readers_done = READERS;
    int status = -1;
    waitpid(server, &status, 0);
    assert_ok(ok, error);
    assert_int_equal(status, 0);
}

TEST(a_busy_server_never_waits_and_is_read_whole) {
    run_trial((save_trial){.path = new_map("journal", "DELETE")});
}

TEST(so_is_one_with_a_log_that_keeps_restarting) {
    run_trial((save_trial){.path = new_map("log", "WAL"), .restarts = true});
}

/* A server that has written generation 1, and has stopped short of committing it. */
static pid_t stall_in_a_save(const char *path, int cached_pages) {
    pid_t server = fork_server();
    if (server == 0) {
        test_map map = open_as_server(path, cached_pages);
        run_sql(&map, "BEGIN");
        put_generation(&map, 1);
        raise(SIGSTOP);
        usleep(50000);
        run_sql(&map, "COMMIT");
        _exit(0);
    }
    assert_int_equal(waitpid(server, nullptr, WUNTRACED), server);
    return server;
}

static void assert_generation(own_reader reader, int generation) {
    yd_error error;
    tally seen = {.generation = generation};
    assert_ok(read_cube(reader, &seen, &error), error);
    assert_int_equal(seen.generation, generation);
}

static void end_server(pid_t server) {
    kill(server, SIGKILL);
    waitpid(server, nullptr, 0);
}

TEST(an_open_transaction_delays_nobody_until_it_writes_the_file) {
    const char *path = new_map("open", "DELETE");
    pid_t server = stall_in_a_save(path, 1000);
    assert_true(yd_path_exists(scratch_path("open/map.sqlite-journal")));
    own_reader reader = open_reader(path);
    assert_generation(reader, 0);
    end_server(server);
    close_reader(reader);
}

TEST(a_save_is_waited_for) {
    const char *path = new_map("waited", "DELETE");
    own_reader reader = open_reader(path);
    pid_t server = stall_in_a_save(path, 10);
    kill(server, SIGCONT);
    assert_generation(reader, 1);
    end_server(server);
    close_reader(reader);
}

TEST(a_reader_outlives_a_crash_and_a_new_file) {
    const char *path = new_map("crashed", "DELETE");
    yd_error error;
    own_reader reader = open_reader(path);
    assert_generation(reader, 0);
    end_server(stall_in_a_save(path, 10));
    assert_false(read_cube(reader, &(tally){}, &error));
    assert_mentions(error.message, "a save was interrupted");
    sqlite3_close(open_as_server(path, 10).db);
    assert_generation(reader, 0);

    assert_int_equal(unlink(path), 0);
    assert_false(read_cube(reader, &(tally){}, &error));
    test_map other = create_map(scratch_path("crashed"), false);
    put_generation(&other, 7);
    sqlite3_close(other.db);
    assert_generation(reader, 7);
    close_reader(reader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_busy_server_never_waits_and_is_read_whole),
        cmocka_unit_test(so_is_one_with_a_log_that_keeps_restarting),
        cmocka_unit_test(an_open_transaction_delays_nobody_until_it_writes_the_file),
        cmocka_unit_test(a_save_is_waited_for),
        cmocka_unit_test(a_reader_outlives_a_crash_and_a_new_file),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
