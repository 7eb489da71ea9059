/* This is a sequence lock, whose counter is the file's stamp. If the file is whole before an
 * attempt and after it, any write in between belongs to a transaction that has ended, and so has
 * changed the stamp. A connection's cached pages are good for as long as that stays the same.
 *
 * With a live log SQLite gives each reader a snapshot, which holds up no writer. */
#include "luanti/map_link.h"

#include "base/numbers.h"

#include <strings.h>
#include <unistd.h>

enum { PATIENCE_S = 30, SHORTEST_PAUSE_US = 50, MOST_DOUBLINGS = 5 };

typedef enum outcome { READ, FAILED, TRY_AGAIN } outcome;

void yd_map_link_disconnect(yd_map_link *link) {
    for (int slot = 0; slot < YD_MAP_QUERY_SLOTS; slot++) {
        sqlite3_finalize(link->queries[slot]);
        link->queries[slot] = nullptr;
    }
    sqlite3_close(link->db);
    link->db = nullptr;
    if (link->pinned) {
        close(link->pin);
        link->pinned = false;
    }
}

int yd_map_link_query(yd_map_link *link, int slot, const char *sql, const double values[4],
                      sqlite3_stmt **query) {
    int status = SQLITE_OK;
    if (!link->queries[slot]) {
        status = sqlite3_prepare_v2(link->db, sql, -1, &link->queries[slot], nullptr);
    }
    *query = link->queries[slot];
    for (int i = 0; i < sqlite3_bind_parameter_count(*query); i++) {
        /* SQLite compares a whole number with its keys much faster. */
        if (fabs(values[i]) < 0x1p53 && values[i] == floor(values[i])) {
            sqlite3_bind_int64(*query, i + 1, (sqlite3_int64)values[i]);
        } else {
            sqlite3_bind_double(*query, i + 1, values[i]);
        }
    }
    return status;
}

/* The layout */

typedef struct column {
    bool exists, in_key, is_integer;
} column;

static column column_named(sqlite3 *db, const char *name) {
    const char *type = nullptr;
    int in_key = 0;
    int status = sqlite3_table_column_metadata(db, "main", "blocks", name, &type, nullptr, nullptr,
                                               &in_key, nullptr);
    return (column){status == SQLITE_OK, in_key, type && strcasecmp(type, "INTEGER") == 0};
}

static bool find_layout(yd_map_link *link, yd_error *error) {
    sqlite3 *db = link->db;
    if (sqlite3_exec(db, "SELECT 1 FROM sqlite_schema LIMIT 0", nullptr, nullptr, nullptr)) {
        return yd_map_file_fail(&link->file, db, error);
    }
    column pos = column_named(db, "pos");
    link->packed = !(column_named(db, "x").in_key && column_named(db, "y").in_key &&
                     column_named(db, "z").in_key);
    /* A lone key of type INTEGER is the row's number, which then tells nothing of its age. */
    link->numbered = column_named(db, "rowid").exists && !(link->packed && pos.is_integer);
    return ((!link->packed || pos.in_key) && column_named(db, "data").exists) ||
           yd_fail(error,
                   "%s: not a Luanti map: it has no table of blocks keyed by position; give the "
                   "world's map.sqlite",
                   link->file.path);
}

/* Attempts */

static bool is_as_it_was(const yd_map_file *before, const yd_map_file *now) {
    bool same = now->journal == YD_MAP_WAL_LIVE ? now->lineage == before->lineage
                                                : now->stamp == before->stamp;
    return same && now->journal == before->journal && now->condition == YD_MAP_WHOLE;
}

bool yd_map_link_has_stayed(const yd_map_file *before) {
    yd_map_file now;
    yd_error ignored; /* the next attempt will meet it */
    return yd_map_file_inspect(before->path, &now, &ignored) && is_as_it_was(before, &now);
}

static bool pin_log(yd_map_link *link) {
    link->pin = yd_map_file_pin_log(&link->file);
    link->pinned = link->pin >= 0;
    return link->pinned && yd_map_link_has_stayed(&link->file);
}

/* We may not write to a live log's index, so at times we must wait for the server to mend it. */
static bool is_passing(const yd_map_link *link) {
    int code = sqlite3_errcode(link->db);
    return link->file.journal == YD_MAP_WAL_LIVE &&
           (code == SQLITE_BUSY || code == SQLITE_READONLY || code == SQLITE_PROTOCOL);
}

static bool run(yd_map_link *link, yd_map_attempt *attempt, void *context, yd_error *error) {
    bool fresh = !link->db;
    link->db = fresh ? yd_map_file_connect(&link->file, error) : link->db;
    if (!link->db) {
        return false;
    }
    sqlite3_exec(link->db, "BEGIN", nullptr, nullptr, nullptr);
    if (fresh && !find_layout(link, error)) {
        return false;
    }
    if (attempt(link, context) != SQLITE_OK) {
        return yd_map_file_fail(&link->file, link->db, error);
    }
    sqlite3_exec(link->db, "ROLLBACK", nullptr, nullptr, nullptr);
    return true;
}

static outcome try_once(yd_map_link *link, yd_map_attempt *attempt, void *context,
                        yd_error *error) {
    yd_map_file now;
    if (!yd_map_file_inspect(link->file.path, &now, error)) {
        return FAILED;
    }
    if (now.condition == YD_MAP_INTERRUPTED) {
        yd_error_set(error, "%s: a save was interrupted; open the world in Luanti to repair it",
                     now.path);
        return FAILED;
    }
    if (!is_as_it_was(&link->file, &now)) {
        yd_map_link_disconnect(link);
    }
    link->file = now;
    if (now.condition == YD_MAP_SAVING || (now.journal == YD_MAP_WAL_LIVE && !pin_log(link))) {
        return TRY_AGAIN;
    }
    bool ok = run(link, attempt, context, error);
    if (!yd_map_link_has_stayed(&now) || (!ok && is_passing(link))) {
        link->setbacks++;
        return TRY_AGAIN;
    }
    return ok ? READ : FAILED;
}

bool yd_map_link_read(yd_map_link *link, yd_map_attempt *attempt, void *context, yd_error *error) {
    double deadline_s = yd_now_s() + PATIENCE_S;
    link->setbacks = 0;
    for (int tries = 0;; tries++) {
        bool overdue = yd_now_s() > deadline_s; /* asked first, in case we were only suspended */
        outcome result = try_once(link, attempt, context, error);
        /* While we stayed connected to a live log, a server that stopped could not fold it in. */
        if (result != READ || link->pinned) {
            yd_map_link_disconnect(link);
        }
        if (result != TRY_AGAIN) {
            return result == READ;
        }
        if (overdue) {
            return yd_fail(error,
                           "%s: another program kept it locked for %d seconds; try again later",
                           link->file.path, PATIENCE_S);
        }
        usleep((useconds_t)SHORTEST_PAUSE_US << yd_min(tries, MOST_DOUBLINGS));
    }
}
