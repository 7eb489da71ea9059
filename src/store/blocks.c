/* A store's blocks, and the vocabularies that name their nodes. Blocks are kept as they were sent:
 * packing each again with its own table of names would take four times as long. */
#include "store/store_parts.h"

#include <xxhash.h>

#define BLOCK_COLUMNS "place, vocabulary, hash, open_above, data"

enum { CUBE_BITS = 9 };

/* With each coordinate counted from -2048, and most significant first:
 *
 *     z / 8 : 9 | y / 8 : 9 | x / 8 : 9 | z % 8 : 3 | y % 8 : 3 | x % 8 : 3
 */
static int64_t place_of(yd_block_position position) {
    int64_t place = 0;
    for (int axis = 0; axis < 3; axis++) {
        int64_t counted = position.at[axis] + YD_BLOCK_REACH;
        place |= counted / 8 << (CUBE_BITS + 9 * axis) | counted % 8 << (3 * axis);
    }
    return place;
}

static yd_block_position position_of(int64_t place) {
    yd_block_position position;
    for (int axis = 0; axis < 3; axis++) {
        int64_t counted = (place >> (CUBE_BITS + 9 * axis) & 511) * 8 + (place >> (3 * axis) & 7);
        position.at[axis] = (int)counted - YD_BLOCK_REACH;
    }
    return position;
}

static uint64_t hash_of(yd_string data, uint64_t seed) {
    return XXH3_64bits_withSeed(data.text, data.length, seed) | 1;
}

static yd_string blob_in(sqlite3_stmt *query, int column) {
    const char *data = sqlite3_column_blob(query, column);
    return data ? (yd_string){data, (size_t)sqlite3_column_bytes(query, column)} : yd_string_of("");
}

/* Vocabularies */

bool yd_store_put_vocabulary(yd_store *store, yd_string frame, uint64_t *hash, yd_error *error) {
    sqlite3_stmt *put = yd_store_statement(store,
                                           "INSERT INTO vocabularies (hash, data) VALUES (?1, ?2) "
                                           "ON CONFLICT DO UPDATE SET data = ?2 WHERE data != ?2",
                                           error);
    if (!put) {
        return false;
    }
    *hash = hash_of(frame, 0);
    sqlite3_bind_int64(put, 1, (sqlite3_int64)*hash);
    sqlite3_bind_blob64(put, 2, frame.text, frame.length, SQLITE_STATIC);
    return yd_store_conclude(store, put, sqlite3_step(put), error);
}

bool yd_store_vocabulary(yd_store *store, uint64_t hash, const yd_vocabulary **vocabulary,
                         yd_error *error) {
    *vocabulary = yd_table_get(&store->vocabularies, hash | 1);
    if (*vocabulary) {
        return true;
    }
    sqlite3_stmt *query =
        yd_store_statement(store, "SELECT data FROM vocabularies WHERE hash = ?", error);
    if (!query) {
        return false;
    }
    sqlite3_bind_int64(query, 1, (sqlite3_int64)hash);
    int status = sqlite3_step(query);
    if (status == SQLITE_ROW && hash_of(blob_in(query, 0), 0) == hash) {
        yd_vocabulary *read = yd_vocabulary_read(blob_in(query, 0));
        yd_table_put(&store->vocabularies, hash, read);
        *vocabulary = read;
    }
    return yd_store_conclude(store, query, status, error);
}

/* Writing */

void yd_block_batch_add(yd_block_batch *batch, yd_block_position position, bool open_above,
                        yd_string data) {
    assert(yd_block_is_in_world(position));
    yd_write_place(&batch->bytes, position.at);
    yd_write_u8(&batch->bytes, open_above);
    yd_write_long_string(&batch->bytes, data);
}

/* A server sends the same blocks on every visit. Those keep their serials, and cost no writing. */
static bool put_next(yd_store *store, uint64_t vocabulary, yd_reader *batch, yd_error *error) {
    sqlite3_stmt *put = yd_store_statement(
        store,
        "REPLACE INTO blocks (" BLOCK_COLUMNS ") SELECT ?1, ?2, ?3, ?4, ?5 WHERE NOT EXISTS "
        "(SELECT 1 FROM blocks WHERE place = ?1 AND vocabulary = ?2 AND hash = ?3 AND data = ?5)",
        error);
    if (!put) {
        return false;
    }
    yd_block_position position;
    yd_read_place(batch, position.at);
    int open_above = yd_read_u8(batch);
    yd_string data = yd_read_long_string(batch);
    sqlite3_bind_int64(put, 1, place_of(position));
    sqlite3_bind_int64(put, 2, (sqlite3_int64)vocabulary);
    sqlite3_bind_int64(put, 3, (sqlite3_int64)hash_of(data, vocabulary));
    sqlite3_bind_int(put, 4, open_above);
    sqlite3_bind_blob64(put, 5, data.text, data.length, SQLITE_STATIC);
    return yd_store_conclude(store, put, sqlite3_step(put), error);
}

bool yd_store_put(yd_store *store, uint64_t vocabulary, const yd_block_batch *batch,
                  yd_error *error) {
    bool ok = yd_store_execute(store, "BEGIN IMMEDIATE", error);
    for (yd_reader rest = yd_reader_of(yd_string_of_bytes(&batch->bytes));
         ok && yd_reader_has_more(&rest);) {
        ok = put_next(store, vocabulary, &rest, error);
    }
    ok = ok && yd_store_execute(store, "COMMIT", error);
    if (!sqlite3_get_autocommit(store->db)) {
        sqlite3_exec(store->db, "ROLLBACK", nullptr, nullptr, nullptr);
    }
    return ok;
}

/* Reading */

bool yd_store_serial(yd_store *store, uint64_t *serial, yd_error *error) {
    return yd_store_read_number(store, "SELECT max(serial) FROM blocks", serial, error);
}

bool yd_store_count(yd_store *store, uint64_t *blocks, yd_error *error) {
    return yd_store_read_number(store, "SELECT count(*) FROM blocks", blocks, error);
}

static yd_kept_block block_in(sqlite3_stmt *query) {
    yd_kept_block block = {.position = position_of(sqlite3_column_int64(query, 0))};
    if (sqlite3_column_count(query) > 1) {
        block.vocabulary = (uint64_t)sqlite3_column_int64(query, 1);
        block.open_above = sqlite3_column_int(query, 3);
        block.data = blob_in(query, 4);
        block.hash = hash_of(block.data, block.vocabulary);
        if (block.hash != (uint64_t)sqlite3_column_int64(query, 2)) {
            block.data.length = 0;
        }
    }
    return block;
}

/* `range` is the two parameters of `sql`, or null if it has none. */
static bool visit_rows(yd_store *store, const char *sql, const int64_t *range,
                       yd_kept_block_visitor *visit, void *context, yd_error *error) {
    sqlite3_stmt *query = yd_store_statement(store, sql, error);
    if (!query) {
        return false;
    }
    if (range) {
        sqlite3_bind_int64(query, 1, range[0]);
        sqlite3_bind_int64(query, 2, range[1]);
    }
    int status = SQLITE_OK;
    bool ok = true;
    while (ok && (status = sqlite3_step(query)) == SQLITE_ROW) {
        yd_kept_block block = block_in(query);
        ok = visit(context, &block, error);
    }
    return yd_store_conclude(store, query, status, error) && ok;
}

bool yd_store_list(yd_store *store, yd_kept_block_visitor *visit, void *context, yd_error *error) {
    return visit_rows(store, "SELECT place FROM blocks", nullptr, visit, context, error);
}

bool yd_store_list_between(yd_store *store, uint64_t after, uint64_t last,
                           yd_kept_block_visitor *visit, void *context, yd_error *error) {
    return visit_rows(store, "SELECT place FROM blocks WHERE serial BETWEEN ? AND ?",
                      (int64_t[]){(int64_t)after + 1, (int64_t)last}, visit, context, error);
}

bool yd_store_read_cube(yd_store *store, yd_block_position first, yd_kept_block_visitor *visit,
                        void *context, yd_error *error) {
    int64_t range[2] = {place_of(first), place_of(first) + (1 << CUBE_BITS) - 1};
    return visit_rows(store, "SELECT " BLOCK_COLUMNS " FROM blocks WHERE place BETWEEN ? AND ?",
                      range, visit, context, error);
}

bool yd_store_read_all(yd_store *store, yd_kept_block_visitor *visit, void *context,
                       yd_error *error) {
    return visit_rows(store, "SELECT " BLOCK_COLUMNS " FROM blocks", nullptr, visit, context,
                      error);
}
