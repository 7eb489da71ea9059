#include "luanti/map.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <pthread.h>

enum { LIST_BATCH = 1024 };

/* How long this process may go on starting reads before all of its readers must let go at once.
 * They share one POSIX lock, so reads that merely overlapped would starve the server for good. */
constexpr double TURN_S = 0.010;

/* Like those locks, turns belong to the whole process. */
static struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    int readers;
    double ends_s;
    bool paused;
} turn = {.mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

struct yd_map_reader {
    yd_map_file file;
    sqlite3 *db;
    bool packed; /* the layout from before Luanti 5.12: one column for the position */
    sqlite3_stmt *list, *line;
    bool reading;
    double turn_ends_s;
};

/* Turns */

void yd_maps_pause(void) {
    pthread_mutex_lock(&turn.mutex);
    turn.paused = true;
    while (turn.readers > 0) {
        pthread_cond_wait(&turn.changed, &turn.mutex);
    }
    pthread_mutex_unlock(&turn.mutex);
}

void yd_maps_resume(void) {
    pthread_mutex_lock(&turn.mutex);
    turn.paused = false;
    pthread_cond_broadcast(&turn.changed);
    pthread_mutex_unlock(&turn.mutex);
}

static void end_turn(yd_map_reader *reader) {
    if (!reader->reading) {
        return;
    }
    reader->reading = false;
    sqlite3_exec(reader->db, "ROLLBACK", nullptr, nullptr, nullptr);
    pthread_mutex_lock(&turn.mutex);
    if (--turn.readers == 0) {
        pthread_cond_broadcast(&turn.changed);
    }
    pthread_mutex_unlock(&turn.mutex);
}

/* To be called before each query: joins the present turn, or waits for the next. */
static void take_turn(yd_map_reader *reader) {
    if (reader->reading && yd_now_s() < reader->turn_ends_s) {
        return;
    }
    end_turn(reader);
    pthread_mutex_lock(&turn.mutex);
    while (turn.paused || (turn.readers > 0 && yd_now_s() >= turn.ends_s)) {
        pthread_cond_wait(&turn.changed, &turn.mutex);
    }
    if (turn.readers++ == 0) {
        turn.ends_s = yd_now_s() + TURN_S;
    }
    reader->turn_ends_s = turn.ends_s;
    pthread_mutex_unlock(&turn.mutex);
    reader->reading = true;
    /* One transaction for many queries saves a dozen system calls on each. */
    sqlite3_exec(reader->db, "BEGIN", nullptr, nullptr, nullptr);
}

static bool fail(const yd_map_reader *reader, yd_error *error) {
    return yd_map_file_fail(&reader->file, reader->db, error);
}

/* Opening */

static bool prepare(yd_map_reader *reader, const char *sql, sqlite3_stmt **query, yd_error *error) {
    return sqlite3_prepare_v2(reader->db, sql, -1, query, nullptr) == SQLITE_OK ||
           fail(reader, error);
}

static bool find_layout(yd_map_reader *reader, yd_error *error) {
    static const char sql[] =
        "SELECT sum(lower(name) IN ('pos', 'data') AND (pk OR lower(name) = 'data')) = 2,"
        "       sum(lower(name) IN ('x', 'y', 'z', 'data') AND (pk OR lower(name) = 'data')) = 4 "
        "FROM pragma_table_info('blocks')";
    sqlite3_stmt *query = nullptr;
    bool ok = prepare(reader, sql, &query, error) &&
              (sqlite3_step(query) == SQLITE_ROW || fail(reader, error));
    reader->packed = ok && !sqlite3_column_int(query, 1);
    if (reader->packed && !sqlite3_column_int(query, 0)) {
        ok = yd_fail(error,
                     "%s: not a Luanti map: it has no table of blocks keyed by position; give the "
                     "world's map.sqlite",
                     reader->file.path);
    }
    sqlite3_finalize(query);
    return ok;
}

/* `list` resumes after a key. `line` reads blocks that are next to each other in the table's key:
 * along x when packed, and otherwise along y. */
static bool prepare_queries(yd_map_reader *reader, yd_error *error) {
    static const char packed_list[] =
        "SELECT pos FROM blocks WHERE pos > ?1 AND pos <= 0x7FF7FF7FF ORDER BY pos LIMIT ?4";
    static const char packed_line[] = "SELECT data, pos - ?1 FROM blocks "
                                      "WHERE pos >= ?1 AND pos < ?1 + ?4";
    static const char xyz_list[] =
        "SELECT x, z, y FROM blocks WHERE (x, z, y) > (?1, ?2, ?3) AND "
        "max(x, y, z) < 2048 AND min(x, y, z) >= -2048 ORDER BY x, z, y LIMIT ?4";
    static const char xyz_line[] = "SELECT data, y - ?3 FROM blocks "
                                   "WHERE x = ?1 AND z = ?2 AND y >= ?3 AND y < ?3 + ?4";
    return prepare(reader, reader->packed ? packed_list : xyz_list, &reader->list, error) &&
           prepare(reader, reader->packed ? packed_line : xyz_line, &reader->line, error);
}

yd_map_reader *yd_map_reader_open(const yd_map_file *file, yd_error *error) {
    yd_map_reader *reader = YD_NEW(yd_map_reader, 1);
    reader->file = *file;
    reader->db = yd_map_file_connect(file, error);
    bool ok = reader->db != nullptr;
    if (ok) {
        take_turn(reader);
        ok = find_layout(reader, error) && prepare_queries(reader, error);
        end_turn(reader);
    }
    if (!ok) {
        yd_map_reader_close(reader);
        return nullptr;
    }
    return reader;
}

void yd_map_reader_close(yd_map_reader *reader) {
    if (reader) {
        sqlite3_finalize(reader->list);
        sqlite3_finalize(reader->line);
        sqlite3_close(reader->db);
        free(reader);
    }
}

/* Reading */

/* `key` is the last one seen. Doubles hold any that is valid, and get past any that is not. */
static int list_batch(yd_map_reader *reader, double key[3], yd_block_visitor *visit, void *context,
                      int *rows) {
    int columns = reader->packed ? 1 : 3;
    for (int column = 0; column < columns; column++) {
        sqlite3_bind_double(reader->list, column + 1, key[column]);
    }
    sqlite3_bind_int(reader->list, 4, LIST_BATCH);
    int status;
    for (*rows = 0; (status = sqlite3_step(reader->list)) == SQLITE_ROW; ++*rows) {
        for (int column = 0; column < columns; column++) {
            key[column] = sqlite3_column_double(reader->list, column);
        }
        yd_block_position position =
            reader->packed ? yd_block_of_key((int64_t)key[0])
                           : (yd_block_position){{(int)key[0], (int)key[2], (int)key[1]}};
        visit(context, position, nullptr, 0);
    }
    sqlite3_reset(reader->list);
    return status;
}

bool yd_map_list(yd_map_reader *reader, yd_block_visitor *visit, void *context, yd_error *error) {
    double key[3] = {(double)(-YD_BLOCK_KEY_BIAS - 1), 0, 0};
    bool ok = true;
    for (int rows = LIST_BATCH; ok && rows == LIST_BATCH;) {
        take_turn(reader);
        ok = list_batch(reader, key, visit, context, &rows) == SQLITE_DONE || fail(reader, error);
    }
    end_turn(reader);
    return ok;
}

static int read_line(yd_map_reader *reader, yd_block_position first, int length,
                     yd_block_visitor *visit, void *context) {
    sqlite3_stmt *line = reader->line;
    sqlite3_bind_int64(line, 1, reader->packed ? yd_block_key(first) : first.at[0]);
    sqlite3_bind_int(line, 2, first.at[2]);
    sqlite3_bind_int(line, 3, first.at[1]);
    sqlite3_bind_int(line, 4, length);
    int status;
    while ((status = sqlite3_step(line)) == SQLITE_ROW) {
        yd_block_position position = first;
        position.at[reader->packed ? 0 : 1] += yd_clamp(sqlite3_column_int(line, 1), 0, length - 1);
        const void *data = sqlite3_column_blob(line, 0);
        visit(context, position, data, (size_t)sqlite3_column_bytes(line, 0));
    }
    sqlite3_reset(line);
    return status;
}

bool yd_map_read_cube(yd_map_reader *reader, yd_block_position first, int width,
                      yd_block_visitor *visit, void *context, yd_error *error) {
    int outer_axis = reader->packed ? 2 : 0;
    int inner_axis = reader->packed ? 1 : 2;
    bool ok = true;
    for (int line = 0; ok && line < width * width; line++) {
        yd_block_position start = first;
        start.at[outer_axis] += line / width;
        start.at[inner_axis] += line % width;
        take_turn(reader);
        ok = read_line(reader, start, width, visit, context) == SQLITE_DONE || fail(reader, error);
    }
    end_turn(reader);
    return ok;
}
