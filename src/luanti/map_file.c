/* SQLITE_OPEN_READONLY is not enough for a database in WAL mode: SQLite would create the log and
 * its index beside it, or fail in a read-only folder (https://sqlite.org/wal.html#readonly). */
#include "luanti/map_file.h"

#include "base/files.h"
#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { HEADER_BYTES = 100, WRITE_VERSION_AT = 18, WAL_VERSION = 2, BUSY_TIMEOUT_S = 30 };

/* Enough of a file to tell that it changed: SQLite counts commits in the header. */
typedef struct file_state {
    int64_t size, inode, changed_s, changed_ns;
    uint8_t header[HEADER_BYTES + 4]; /* and 4 so that the struct has no padding */
} file_state;

/* Returns 0, or an errno value. */
static int read_state(const char *path, file_state *state) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return errno;
    }
    struct stat status;
    bool ok = fstat(file, &status) == 0 && pread(file, state->header, HEADER_BYTES, 0) >= 0;
    int cause = ok ? 0 : errno;
    if (ok) {
        state->size = status.st_size;
        state->inode = (int64_t)status.st_ino;
        state->changed_s = status.st_mtim.tv_sec;
        state->changed_ns = status.st_mtim.tv_nsec;
    }
    close(file);
    return cause;
}

static yd_map_journal inspect_log(const char *path, file_state *log) {
    char *log_path = yd_format("%s-wal", path);
    char *index_path = yd_format("%s-shm", path);
    yd_map_journal journal = YD_MAP_WAL_IDLE;
    if (read_state(log_path, log) != ENOENT) {
        journal = yd_path_exists(index_path) ? YD_MAP_WAL_LIVE : YD_MAP_WAL_COPIED;
    }
    free(log_path);
    free(index_path);
    return journal;
}

bool yd_map_file_inspect(const char *path, yd_map_file *file, yd_error *error) {
    static const char magic[] = "SQLite format 3";
    struct {
        file_state database, log;
    } state = {};
    int cause = read_state(path, &state.database);
    if (cause) {
        return yd_fail(error, "%s: cannot read: %s", path, strerror(cause));
    }
    if (state.database.size == 0) {
        return yd_fail(error, "%s: the file is empty; play in the world first, or restore a backup",
                       path);
    }
    if (memcmp(state.database.header, magic, sizeof magic) != 0) {
        return yd_fail(error, "%s: not an SQLite database; give a world folder or its map.sqlite",
                       path);
    }
    bool wal = state.database.header[WRITE_VERSION_AT] == WAL_VERSION;
    file->path = path;
    file->journal = wal ? inspect_log(path, &state.log) : YD_MAP_ROLLBACK;
    file->stamp = XXH3_64bits(&state, sizeof state);
    return true;
}

/* Release it with sqlite3_free. */
static char *uri_of(const yd_map_file *file) {
    static const char *const parameters[] = {
        [YD_MAP_ROLLBACK] = "readonly_shm=1", /* in case it turns to WAL before we read */
        [YD_MAP_WAL_IDLE] = "immutable=1",
        [YD_MAP_WAL_LIVE] = "readonly_shm=1",
        [YD_MAP_WAL_COPIED] = "vfs=unix-none",
    };
    sqlite3_str *uri = sqlite3_str_new(nullptr);
    sqlite3_str_appendall(uri, "file:");
    for (const unsigned char *c = (const unsigned char *)file->path; *c; c++) {
        sqlite3_str_appendf(uri, isalnum(*c) || *c == '/' ? "%c" : "%%%02X", *c);
    }
    sqlite3_str_appendf(uri, "?%s", parameters[file->journal]);
    return yd_must(sqlite3_str_finish(uri));
}

sqlite3 *yd_map_file_connect(const yd_map_file *file, yd_error *error) {
    sqlite3 *db = nullptr;
    char *uri = uri_of(file);
    int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    int status = sqlite3_open_v2(uri, &db, flags, nullptr);
    sqlite3_free(uri);
    if (status == SQLITE_OK) {
        sqlite3_busy_timeout(db, BUSY_TIMEOUT_S * 1000);
        sqlite3_db_config(db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
        sqlite3_db_config(db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
    }
    if (status == SQLITE_OK && file->journal == YD_MAP_WAL_COPIED) {
        /* This keeps the log's index in memory. It locks nothing, since that VFS has no locks. */
        status = sqlite3_exec(db, "PRAGMA locking_mode = EXCLUSIVE", nullptr, nullptr, nullptr);
    }
    if (status != SQLITE_OK) {
        yd_map_file_fail(file, db, error);
        sqlite3_close(db);
        return nullptr;
    }
    return db;
}

bool yd_map_file_fail(const yd_map_file *file, sqlite3 *db, yd_error *error) {
    const char *path = file->path;
    if (sqlite3_extended_errcode(db) == SQLITE_READONLY_ROLLBACK) {
        return yd_fail(error, "%s: a save was interrupted; open the world in Luanti to repair it",
                       path);
    }
    switch (sqlite3_errcode(db)) {
    case SQLITE_BUSY:
        return yd_fail(error, "%s: another program kept it locked for %d seconds; try again later",
                       path, BUSY_TIMEOUT_S);
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return yd_fail(error,
                       "%s: the database is damaged or cut short; restore a backup, or try the "
                       "sqlite3 program's .recover on a copy",
                       path);
    default:
        return yd_fail(error, "%s: cannot read the map: %s", path, sqlite3_errmsg(db));
    }
}
