#include "base/database.h"

#include "base/files.h"
#include "base/tree.h"

#include <ctype.h>
#include <unistd.h>

char *yd_database_uri(const char *path, const char *parameters) {
    sqlite3_str *uri = sqlite3_str_new(nullptr);
    sqlite3_str_appendall(uri, "file:");
    for (const unsigned char *c = (const unsigned char *)path; *c; c++) {
        sqlite3_str_appendf(uri, isalnum(*c) || *c == '/' ? "%c" : "%%%02X", *c);
    }
    sqlite3_str_appendf(uri, "?%s", parameters);
    return yd_must(sqlite3_str_finish(uri));
}

/* Even a reader would make the log and its index (https://sqlite.org/wal.html#readonly). A log that
 * a kill has left holds saved data, so that is read, with its index in memory. */
static int open_as_it_stands(const char *path, sqlite3 **db) {
    char *log = yd_format("%s-wal", path);
    bool has_log = yd_file_size(log) > 0;
    free(log);
    char *uri = yd_database_uri(path, has_log ? "vfs=unix-none" : "immutable=1");
    int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    int status = sqlite3_open_v2(uri, db, flags, nullptr);
    sqlite3_free(uri);
    if (status == SQLITE_OK && has_log) {
        sqlite3_db_config(*db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
        status = sqlite3_exec(*db, "PRAGMA locking_mode = EXCLUSIVE", nullptr, nullptr, nullptr);
    }
    return status;
}

static int open_to_write(const char *path, int flags, int patience_ms, sqlite3 **db) {
    flags |= SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    int status = sqlite3_open_v2(path, db, flags, nullptr);
    if (status != SQLITE_OK) {
        return status;
    }
    sqlite3_busy_timeout(*db, patience_ms);
    /* The first read makes the log's index, which takes room. */
    return sqlite3_exec(*db, "PRAGMA user_version", nullptr, nullptr, nullptr);
}

int yd_database_open(const char *path, int flags, int patience_ms, sqlite3 **db) {
    char *folder = yd_parent_folder(path);
    bool exists = yd_path_exists(path);
    bool is_protected = exists && (access(path, W_OK) != 0 || access(folder, W_OK) != 0);
    free(folder);
    *db = nullptr;
    int status = is_protected ? SQLITE_READONLY : open_to_write(path, flags, patience_ms, db);
    if (exists && (status == SQLITE_READONLY || status == SQLITE_FULL || status == SQLITE_IOERR ||
                   status == SQLITE_CANTOPEN)) {
        sqlite3_close(*db);
        status = open_as_it_stands(path, db);
    }
    if (status == SQLITE_OK) {
        sqlite3_db_config(*db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
    }
    return status;
}

const char *yd_database_trouble(int status) {
    return status == SQLITE_READONLY ? "it is read-only, or its disk is full"
                                     : sqlite3_errstr(status);
}
