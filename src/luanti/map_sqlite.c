/* A map.sqlite, in either layout. It is we who wait for a server, and only while it writes the
 * file. Every read is a walk through the table in small steps. A batch of steps is copied out, and
 * is visited once map_link.c has found it sound. */
#include "base/memory.h"
#include "base/numbers.h"
#include "luanti/map_backend.h"
#include "luanti/map_link.h"
#include "luanti/map_sweep.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { ROWS_IN_STEP = 256, MOST_STEPS_LOG2 = 6 };
constexpr size_t FULL_BATCH_BYTES = 4 * YD_MIB;

typedef enum query_name { LIST, LINE, LAST_ROW, ROW_OF, ROWS_AFTER } query_name;

/* For each, in the layout with three columns and in the packed one. Rows begin with a block's key,
 * and parameters with a key too, if they have one. LIST resumes after it. LINE reads blocks that
 * are next to each other in the table: along x when packed, and otherwise along y. */
static const char *const queries[YD_MAP_QUERY_SLOTS][2] = {
    [LIST] = {"SELECT x, z, y FROM blocks WHERE (x, z, y) > (?1, ?2, ?3) AND "
              "max(x, y, z) < 2048 AND min(x, y, z) >= -2048 ORDER BY x, z, y LIMIT ?4",
              "SELECT pos FROM blocks WHERE pos > ?1 AND pos <= 0x7FF7FF7FF ORDER BY pos LIMIT ?4"},
    [LINE] =
        {"SELECT x, z, y, data FROM blocks WHERE x = ?1 AND z = ?2 AND y >= ?3 AND y < ?3 + ?4",
         "SELECT pos, 0, 0, data FROM blocks WHERE pos >= ?1 AND pos < ?1 + ?4"},
    [LAST_ROW] = {"SELECT x, z, y, rowid FROM blocks ORDER BY rowid DESC LIMIT 1",
                  "SELECT pos, 0, 0, rowid FROM blocks ORDER BY rowid DESC LIMIT 1"},
    [ROW_OF] = {"SELECT x, z, y, rowid FROM blocks WHERE x = ?1 AND z = ?2 AND y = ?3",
                "SELECT pos, 0, 0, rowid FROM blocks WHERE pos = ?1"},
    [ROWS_AFTER] = {"SELECT x, z, y, rowid FROM blocks WHERE rowid > ?1 ORDER BY rowid LIMIT ?4",
                    "SELECT pos, 0, 0, rowid FROM blocks WHERE rowid > ?1 ORDER BY rowid LIMIT ?4"},
};

typedef struct copied_block {
    yd_block_position position;
    size_t offset, size;
} copied_block;

/* How far a walk has come. */
typedef struct cursor {
    int steps;
    bool finished, packed;
    double key[3]; /* of the last row. Doubles hold any that is valid, and get past any other. */
    int rows;      /* that the last query gave */
    int64_t row_number;
    yd_map_moment mark;
} cursor;

typedef struct sqlite_reader sqlite_reader;
typedef struct map_walk map_walk;
typedef int step_function(map_walk *walk);

struct map_walk {
    sqlite_reader *reader;
    step_function *step;
    yd_block_position first; /* of a box */
    const int *widths;
    yd_map_moment since;
    cursor settled, at; /* after the last sound batch, and within the present one */
};

struct sqlite_reader {
    yd_map_link link;
    YD_ARRAY(copied_block) batch;
    yd_bytes batch_data;
};

/* Rows */

/* False for a key that Luanti could not have made. */
static bool position_of(const cursor *at, yd_block_position *position) {
    if (at->packed) {
        bool valid = yd_map_key_is_valid(at->key[0]);
        *position = yd_block_of_key(valid ? (int64_t)at->key[0] : 0);
        return valid;
    }
    for (int i = 0; i < 3; i++) {
        if (at->key[i] < -2048 || at->key[i] >= 2048) {
            return false;
        }
    }
    *position = (yd_block_position){{(int)at->key[0], (int)at->key[2], (int)at->key[1]}};
    return true;
}

static void take_row(map_walk *walk, query_name name, sqlite3_stmt *query) {
    cursor *at = &walk->at;
    for (int column = 0; column < (at->packed ? 1 : 3); column++) {
        at->key[column] = sqlite3_column_double(query, column);
    }
    yd_bytes *data = &walk->reader->batch_data;
    copied_block block = {.offset = data->count};
    if (name == LINE) {
        const void *blob = sqlite3_column_blob(query, 3);
        block.size = (size_t)sqlite3_column_bytes(query, 3);
        yd_bytes_append(data, blob, block.size);
    } else if (name != LIST) {
        at->row_number = sqlite3_column_int64(query, 3);
    }
    if (name != LAST_ROW && name != ROW_OF && position_of(at, &block.position)) {
        YD_PUSH(walk->reader->batch, block);
    }
}

/* Leaves the last row in the cursor. */
static int run_query(map_walk *walk, query_name name, const double key[3], int count) {
    sqlite3_stmt *query = nullptr;
    int status = yd_map_link_query(&walk->reader->link, (int)name, queries[name][walk->at.packed],
                                   (double[]){key[0], key[1], key[2], count}, &query);
    if (status != SQLITE_OK) {
        return status;
    }
    for (walk->at.rows = 0; sqlite3_step(query) == SQLITE_ROW; walk->at.rows++) {
        take_row(walk, name, query);
    }
    return sqlite3_reset(query);
}

static int run_query_at(map_walk *walk, query_name name, yd_block_position block, int count) {
    double first = walk->at.packed ? (double)yd_block_key(block) : block.at[0];
    return run_query(walk, name, (double[]){first, block.at[2], block.at[1]}, count);
}

/* Walks */

static int copy_batch(yd_map_link *link, void *context) {
    map_walk *walk = context;
    sqlite_reader *reader = walk->reader;
    reader->batch.count = reader->batch_data.count = 0;
    walk->at = walk->settled;
    if (walk->at.packed != link->packed) { /* the layouts go in different orders, so start again */
        walk->at = (cursor){.packed = link->packed, .mark = walk->at.mark};
    }
    int last_step = walk->at.steps + (1 << yd_max(MOST_STEPS_LOG2 - 3 * link->setbacks, 0));
    int status = SQLITE_OK;
    for (; status == SQLITE_OK && !walk->at.finished && walk->at.steps < last_step &&
           reader->batch_data.count < FULL_BATCH_BYTES;
         walk->at.steps++) {
        status = walk->step(walk);
    }
    return status;
}

static bool take_walk(map_walk *walk, yd_block_visitor *visit, void *context, yd_error *error) {
    sqlite_reader *reader = walk->reader;
    while (!walk->settled.finished) {
        if (!yd_map_link_read(&reader->link, copy_batch, walk, error)) {
            return false;
        }
        walk->settled = walk->at;
        for (size_t i = 0; visit && i < reader->batch.count; i++) {
            const copied_block *block = &reader->batch.items[i];
            const void *data = block->size ? reader->batch_data.items + block->offset : nullptr;
            visit(context, block->position, data, block->size);
        }
    }
    return true;
}

static int step_through_list(map_walk *walk) {
    cursor *at = &walk->at;
    if (at->steps == 0) {
        at->key[0] = (double)(-YD_BLOCK_KEY_BIAS - 1);
    }
    int status = run_query(walk, LIST, at->key, ROWS_IN_STEP);
    at->finished = at->rows < ROWS_IN_STEP;
    return status;
}

static bool list(void *reader, yd_block_visitor *visit, void *context, yd_error *error) {
    return take_walk(&(map_walk){.reader = reader, .step = step_through_list}, visit, context,
                     error);
}

static int step_through_box(map_walk *walk) {
    cursor *at = &walk->at;
    const int *widths = walk->widths;
    int outer = at->packed ? 2 : 0;
    int inner = at->packed ? 1 : 2;
    yd_block_position start = walk->first;
    start.at[outer] += at->steps / widths[inner];
    start.at[inner] += at->steps % widths[inner];
    at->finished = at->steps + 1 == widths[outer] * widths[inner];
    return run_query_at(walk, LINE, start, widths[at->packed ? 0 : 1]);
}

static bool read_box(void *reader, yd_block_position first, const int widths[3],
                     yd_block_visitor *visit, void *context, yd_error *error) {
    map_walk box = {.reader = reader, .step = step_through_box, .first = first, .widths = widths};
    return take_walk(&box, visit, context, error);
}

/* Changes. The engine saves with REPLACE, which numbers the new row above all others. */

static void mark_last_row(cursor *at) {
    if (at->rows > 0) {
        at->mark.number = at->row_number;
        position_of(at, &at->mark.last_block);
    }
}

static int step_to_present(map_walk *walk) {
    const yd_map_link *link = &walk->reader->link;
    cursor *at = &walk->at;
    at->mark = (yd_map_moment){.stamp = link->file.stamp, .lineage = link->file.lineage};
    at->finished = true;
    at->rows = 0;
    int status = link->numbered ? run_query(walk, LAST_ROW, at->key, 1) : SQLITE_OK;
    mark_last_row(at);
    return status;
}

static bool mark_present(void *reader, yd_map_moment *mark, yd_error *error) {
    map_walk present = {.reader = reader, .step = step_to_present};
    bool ok = take_walk(&present, nullptr, nullptr, error);
    *mark = present.settled.mark;
    return ok;
}

static int lose_track(map_walk *walk, bool lost) {
    int status = step_to_present(walk);
    walk->at.mark.lost = lost;
    return status;
}

static int step_through_changes(map_walk *walk) {
    const yd_map_link *link = &walk->reader->link;
    cursor *at = &walk->at;
    bool written = link->file.stamp != walk->since.stamp;
    if (!link->numbered || link->file.lineage != at->mark.lineage) {
        return lose_track(walk, written);
    }
    /* If the marked block has gone, or has gone back, numbers may have been given out twice. */
    int status = run_query_at(walk, ROW_OF, at->mark.last_block, 1);
    if (status != SQLITE_OK) {
        return status;
    }
    if (at->mark.number != 0 && (at->rows == 0 || at->row_number < at->mark.number)) {
        return lose_track(walk, written);
    }
    status = run_query(walk, ROWS_AFTER, (double[3]){(double)at->mark.number}, ROWS_IN_STEP);
    mark_last_row(at);
    at->finished = at->rows < ROWS_IN_STEP;
    if (at->finished) {
        /* A write that saved no block did something else, unless it only folded in a log. */
        bool saved = at->mark.number != walk->since.number;
        at->mark.lost = written && !saved && link->file.journal == YD_MAP_ROLLBACK;
        at->mark.stamp = link->file.stamp;
    }
    return status;
}

static bool list_since(void *link, yd_map_moment *mark, yd_block_visitor *visit, void *context,
                       yd_error *error) {
    sqlite_reader *reader = link;
    yd_map_file file;
    if (!yd_map_file_inspect(reader->link.file.path, &file, error)) {
        return false;
    }
    mark->lost = false;
    /* A live log is written a moment before the commit shows, so its stamp may be ahead. */
    if (file.stamp == mark->stamp && file.journal != YD_MAP_WAL_LIVE) {
        return true;
    }
    map_walk changes = {
        .reader = reader, .step = step_through_changes, .since = *mark, .settled.mark = *mark};
    bool ok = take_walk(&changes, visit, context, error);
    *mark = changes.settled.mark;
    return ok;
}

/* Opening */

static yd_map_presence look(void *link, yd_map_moment *now, yd_error *error) {
    const char *path = ((sqlite_reader *)link)->link.file.path;
    yd_map_file file;
    if (yd_map_file_inspect(path, &file, error)) {
        now->stamp = file.stamp;
        return YD_MAP_FOUND;
    }
    struct stat status;
    if (stat(path, &status) == 0) { /* a new one is empty for a moment */
        return S_ISREG(status.st_mode) && status.st_size == 0 ? YD_MAP_ABSENT : YD_MAP_UNREADABLE;
    }
    if (errno != ENOENT) {
        return YD_MAP_UNREADABLE;
    }
    yd_error_set(error, "%s: %s; play in the world first, so that it has a map", path,
                 strerror(errno));
    return YD_MAP_ABSENT;
}

static bool sweep(void *link, const yd_map_sweep_desc *desc, bool *whole, yd_error *error) {
    return yd_map_sweep_file(((sqlite_reader *)link)->link.file.path, desc, whole, error);
}

/* Links share nothing but the path. */
static void *open_database(const yd_map_place *place, yd_error *) {
    return yd_format("%s", place->path);
}

static void *create_link(void *path) {
    sqlite_reader *reader = YD_NEW(sqlite_reader, 1);
    reader->link.file.path = path;
    return reader;
}

static void destroy_link(void *link) {
    sqlite_reader *reader = link;
    yd_map_link_disconnect(&reader->link);
    free(reader->batch.items);
    free(reader->batch_data.items);
    free(reader);
}

const yd_map_backend yd_sqlite_backend = {
    .name = "sqlite3",
    .file = "map.sqlite",
    .open = open_database,
    .close = free,
    .create_link = create_link,
    .destroy_link = destroy_link,
    .look = look,
    .read_box = read_box,
    .sweep = sweep,
    .list = list,
    .mark = mark_present,
    .list_since = list_since,
};
