/* Opening a store, and its visits. Its blocks are in blocks.c. */
#include "store/store_parts.h"

#include "base/database.h"
#include "base/files.h"
#include "base/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    APPLICATION_ID = 0x596F6E64, /* "Yond" */
    FORMAT_VERSION = 1,
    BUSY_TIMEOUT_MS = 20000,
};

/* A block's place is not the rowid, so that rows are appended and fill their pages. */
static const char schema[] =
    "PRAGMA page_size = 16384;"
    "PRAGMA journal_mode = WAL;"
    "BEGIN;"
    "PRAGMA application_id = %d;"
    "PRAGMA user_version = %d;"
    "CREATE TABLE world (seed INTEGER NOT NULL, identity INTEGER NOT NULL);"
    "INSERT INTO world VALUES (%" PRId64 ", random());"
    "CREATE TABLE visits (server TEXT NOT NULL, player TEXT NOT NULL COLLATE NOCASE,"
    "  account INTEGER NOT NULL, time INTEGER NOT NULL, UNIQUE (server, player));"
    "CREATE TABLE vocabularies (hash INTEGER NOT NULL UNIQUE, data BLOB NOT NULL);"
    "CREATE TABLE blocks (serial INTEGER PRIMARY KEY AUTOINCREMENT, place INTEGER NOT NULL UNIQUE,"
    "  vocabulary INTEGER NOT NULL, hash INTEGER NOT NULL, open_above INTEGER NOT NULL,"
    "  data BLOB NOT NULL);"
    "COMMIT";

/* The connection */

static const char *advice_on(const yd_store *store, int status) {
    if (!yd_status_is_damage(status)) {
        return "what it held before is unharmed";
    }
    return yd_database_is_read_only(store->db)
               ? YD_READ_ONLY_ADVICE
               : "restore it from a backup, or try the sqlite3 program's .recover";
}

bool yd_store_conclude(yd_store *store, sqlite3_stmt *statement, int status, yd_error *error) {
    sqlite3_reset(statement);
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) {
        return true;
    }
    return yd_fail(error, "%s: cannot use the store: %s; %s", store->folder,
                   yd_database_trouble(status), advice_on(store, status));
}

bool yd_store_execute(yd_store *store, const char *sql, yd_error *error) {
    return yd_store_conclude(store, nullptr,
                             sqlite3_exec(store->db, sql, nullptr, nullptr, nullptr), error);
}

sqlite3_stmt *yd_store_statement(yd_store *store, const char *sql, yd_error *error) {
    sqlite3_stmt *statement = yd_table_get(&store->statements, (uintptr_t)sql);
    if (!statement) {
        int status = sqlite3_prepare_v2(store->db, sql, -1, &statement, nullptr);
        if (yd_store_conclude(store, nullptr, status, error)) {
            yd_table_put(&store->statements, (uintptr_t)sql, statement);
        }
    }
    return statement;
}

bool yd_store_read_number(yd_store *store, const char *sql, uint64_t *number, yd_error *error) {
    sqlite3_stmt *query = yd_store_statement(store, sql, error);
    if (!query) {
        return false;
    }
    int status = sqlite3_step(query);
    *number = status == SQLITE_ROW ? (uint64_t)sqlite3_column_int64(query, 0) : 0;
    return yd_store_conclude(store, query, status, error);
}

static char *file_in(const char *folder, const char *suffix) {
    return yd_format("%s/store.sqlite%s", folder, suffix);
}

static bool connect_database(yd_store *store, const char *folder, int flags, yd_error *error) {
    store->folder = realpath(folder, nullptr);
    store->lock = store->folder ? open(store->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (store->lock < 0 || flock(store->lock, LOCK_SH) != 0) {
        return yd_fail(error, "%s: cannot open the store: %s", folder, strerror(errno));
    }
    char *path = file_in(store->folder, "");
    int status = yd_database_open(path, flags, BUSY_TIMEOUT_MS, &store->db);
    free(path);
    /* With a log, this survives a kill, and a power cut loses only the last few moments. */
    return yd_store_conclude(store, nullptr, status, error) &&
           yd_store_execute(store, "PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY",
                            error);
}

static bool check_format(yd_store *store, yd_error *error) {
    uint64_t application = 0;
    uint64_t version = 0;
    if (!yd_store_read_number(store, "PRAGMA application_id", &application, error) ||
        !yd_store_read_number(store, "PRAGMA user_version", &version, error)) {
        return false;
    }
    if (application != APPLICATION_ID) {
        return yd_fail(error, "%s: its store.sqlite is not a store of Yonder's", store->folder);
    }
    return version == FORMAT_VERSION ||
           yd_fail(error, "%s: the store has format %" PRIu64 ", which needs a newer Yonder",
                   store->folder, version);
}

bool yd_is_store(const char *folder) {
    char *path = file_in(folder, "");
    bool found = yd_path_exists(path);
    free(path);
    return found;
}

bool yd_store_create(const char *folder, uint64_t seed, yd_error *error) {
    yd_store *store = YD_NEW(yd_store, 1);
    char *sql = yd_format(schema, APPLICATION_ID, FORMAT_VERSION, (int64_t)seed);
    bool ok = connect_database(store, folder, SQLITE_OPEN_CREATE, error) &&
              yd_store_execute(store, sql, error);
    free(sql);
    yd_store_close(store);
    return ok;
}

yd_store *yd_store_open(const char *folder, yd_error *error) {
    yd_store *store = YD_NEW(yd_store, 1);
    if (connect_database(store, folder, 0, error) && check_format(store, error) &&
        yd_store_read_number(store, "SELECT seed FROM world", &store->seed, error) &&
        yd_store_read_number(store, "SELECT identity FROM world", &store->identity, error)) {
        return store;
    }
    yd_store_close(store);
    return nullptr;
}

void yd_store_close(yd_store *store) {
    if (!store) {
        return;
    }
    for (size_t i = 0; i < store->statements.capacity; i++) {
        sqlite3_finalize(store->statements.entries[i].value);
    }
    for (size_t i = 0; i < store->vocabularies.capacity; i++) {
        yd_vocabulary_destroy(store->vocabularies.entries[i].value);
    }
    yd_table_clear(&store->statements);
    yd_table_clear(&store->vocabularies);
    sqlite3_close(store->db);
    if (store->lock >= 0) {
        close(store->lock);
    }
    free(store->folder);
    free(store);
}

const char *yd_store_folder(const yd_store *store) { return store->folder; }

uint64_t yd_store_seed(const yd_store *store) { return store->seed; }

uint64_t yd_store_identity(const yd_store *store) { return store->identity; }

char *yd_store_assets_path(const yd_store *store) {
    return yd_format("%s/game.assets", store->folder);
}

char *yd_store_forecast_folder(const yd_store *store, const char *cache_folder) {
    return yd_format("%s/predicted-%016" PRIx64, cache_folder, yd_store_identity(store));
}

char *yd_store_horizon_path(const yd_store *store) {
    return yd_format("%s/horizon.sqlite", store->folder);
}

uint64_t yd_store_bytes_on_disk(const yd_store *store) {
    yd_paths paths = yd_list_folder(store->folder);
    uint64_t bytes = 0;
    for (size_t i = 0; i < paths.count; i++) {
        bytes += yd_file_size(paths.items[i]);
    }
    yd_paths_destroy(&paths);
    return bytes;
}

/* Visits */

bool yd_store_note_visit(yd_store *store, const yd_visit *visit, yd_error *error) {
    sqlite3_stmt *put = yd_store_statement(
        store, "REPLACE INTO visits (server, player, account, time) VALUES (?, ?, ?, ?)", error);
    if (!put) {
        return false;
    }
    sqlite3_bind_text(put, 1, visit->server, -1, SQLITE_STATIC);
    sqlite3_bind_text(put, 2, visit->player, -1, SQLITE_STATIC);
    sqlite3_bind_int64(put, 3, (sqlite3_int64)visit->account);
    sqlite3_bind_int64(put, 4, visit->time);
    return yd_store_conclude(store, put, sqlite3_step(put), error);
}

static const char *text_in(sqlite3_stmt *query, int column) {
    const char *text = (const char *)sqlite3_column_text(query, column);
    return text ? text : "";
}

bool yd_store_read_visits(yd_store *store, yd_visit_reader *read, void *context, yd_error *error) {
    sqlite3_stmt *query = yd_store_statement(
        store, "SELECT server, player, account, time FROM visits ORDER BY rowid", error);
    if (!query) {
        return false;
    }
    int status;
    while ((status = sqlite3_step(query)) == SQLITE_ROW) {
        yd_visit visit = {text_in(query, 0), text_in(query, 1),
                          (uint64_t)sqlite3_column_int64(query, 2), sqlite3_column_int64(query, 3)};
        read(context, &visit);
    }
    return yd_store_conclude(store, query, status, error);
}
