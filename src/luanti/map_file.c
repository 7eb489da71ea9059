/* SQLITE_OPEN_READONLY is not enough for a database in WAL mode: SQLite would create the log and
 * its index beside it, or fail in a read-only folder (https://sqlite.org/wal.html#readonly). */
#include "luanti/map_file.h"

#include "base/database.h"
#include "base/files.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

/* https://sqlite.org/fileformat2.html gives the header, and the page whose bytes are the locks. */
enum { HEADER_BYTES = 100, WRITE_VERSION_AT = 18, WAL_VERSION = 2, SCHEMA_COUNTER_AT = 40 };
constexpr struct flock RESERVED_LOCK = {.l_type = F_RDLCK, .l_start = 0x40000001, .l_len = 1};
constexpr struct flock SHARED_LOCK = {.l_type = F_RDLCK, .l_start = 0x40000002, .l_len = 510};

/* Enough of a file to tell that it changed: SQLite counts commits in the header. */
typedef struct file_state {
    int64_t size, inode, changed_s, changed_ns;
    uint8_t header[HEADER_BYTES + 4]; /* and 4 so that the struct has no padding */
} file_state;

static int open_to_read(const char *path) { return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); }

static bool read_state(int file, file_state *state) {
    struct stat status;
    if (fstat(file, &status) != 0 || pread(file, state->header, HEADER_BYTES, 0) < 0) {
        return false;
    }
    state->size = status.st_size;
    state->inode = (int64_t)status.st_ino;
    state->changed_s = status.st_mtim.tv_sec;
    state->changed_ns = status.st_mtim.tv_nsec;
    return true;
}

/* Of the file beside the map whose name ends in `suffix`. False if there is none. */
static bool read_state_beside(const char *map_path, const char *suffix, file_state *state) {
    char *path = yd_format("%s%s", map_path, suffix);
    int file = open_to_read(path);
    bool exists = file >= 0 || errno != ENOENT;
    if (file >= 0) {
        read_state(file, state);
        close(file);
    }
    free(path);
    return exists;
}

static yd_map_journal inspect_log(const char *path, file_state *log) {
    if (!read_state_beside(path, "-wal", log)) {
        return YD_MAP_WAL_IDLE;
    }
    char *index_path = yd_format("%s-shm", path); /* closing it would drop our readers' locks */
    bool live = yd_path_exists(index_path);
    free(index_path);
    return live ? YD_MAP_WAL_LIVE : YD_MAP_WAL_COPIED;
}

/* Asks whether a writer has these bytes, without taking them. */
static bool writer_holds(int file, struct flock lock) {
    return fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

/* A journal's header stays blank until the database is about to be written. */
static bool has_journal(const char *path) {
    file_state journal = {};
    return read_state_beside(path, "-journal", &journal) && journal.header[0] != 0;
}

/* The tests that SQLite's own readers make (https://sqlite.org/lockingv3.html). A writer that has
 * only reserved the file has not touched it yet, however long its transaction has been open. */
static yd_map_condition condition_of(int file, const char *path) {
    if (writer_holds(file, SHARED_LOCK)) {
        return YD_MAP_SAVING;
    }
    if (has_journal(path) && !writer_holds(file, RESERVED_LOCK)) {
        return has_journal(path) ? YD_MAP_INTERRUPTED : YD_MAP_SAVING;
    }
    return YD_MAP_WHOLE;
}

/* The state is read on both sides of the tests, so that it is the one that passed them. */
static bool examine(const char *path, file_state *state, yd_map_condition *condition,
                    yd_error *error) {
    int file = open_to_read(path);
    file_state before = {};
    bool ok = file >= 0 && read_state(file, &before);
    if (ok) {
        *condition = condition_of(file, path);
        ok = read_state(file, state);
    }
    if (!ok) {
        yd_error_set(error, "%s: cannot read: %s", path, strerror(errno));
    } else if (memcmp(&before, state, sizeof before) != 0) {
        *condition = YD_MAP_SAVING;
    }
    if (file >= 0) {
        close(file);
    }
    return ok;
}

bool yd_map_file_inspect(const char *path, yd_map_file *file, yd_error *error) {
    static const char magic[] = "SQLite format 3";
    struct {
        file_state database, log;
    } state = {};
    const uint8_t *header = state.database.header;
    if (!examine(path, &state.database, &file->condition, error)) {
        return false;
    }
    if (state.database.size == 0) {
        return yd_fail(error, "%s: the file is empty; play in the world first, or restore a backup",
                       path);
    }
    if (memcmp(header, magic, sizeof magic) != 0) {
        return yd_fail(error, "%s: not an SQLite database; give a world folder or its map.sqlite",
                       path);
    }
    bool wal = header[WRITE_VERSION_AT] == WAL_VERSION;
    file->path = path;
    file->journal = wal ? inspect_log(path, &state.log) : YD_MAP_ROLLBACK;
    file->stamp = XXH3_64bits(&state, sizeof state);
    file->lineage =
        XXH3_64bits_withSeed(header + SCHEMA_COUNTER_AT, 4, (uint64_t)state.database.inode);
    return true;
}

/* SQLite takes the same lock, but loses it whenever any of our threads closes the file. */
int yd_map_file_pin_log(const yd_map_file *file) {
    int pin = open_to_read(file->path);
    struct flock lock = SHARED_LOCK;
    if (pin >= 0 && fcntl(pin, F_OFD_SETLK, &lock) != 0 && errno == EAGAIN) {
        close(pin);
        return -1;
    }
    return pin;
}

/* Release it with sqlite3_free. */
static char *uri_of(const yd_map_file *file) {
    static const char *const parameters[] = {
        [YD_MAP_ROLLBACK] = "immutable=1",
        [YD_MAP_WAL_IDLE] = "immutable=1",
        [YD_MAP_WAL_LIVE] = "readonly_shm=1",
        [YD_MAP_WAL_COPIED] = "vfs=unix-none",
    };
    return yd_database_uri(file->path, parameters[file->journal]);
}

sqlite3 *yd_map_file_connect(const yd_map_file *file, yd_error *error) {
    sqlite3 *db = nullptr;
    char *uri = uri_of(file);
    int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    int status = sqlite3_open_v2(uri, &db, flags, nullptr);
    sqlite3_free(uri);
    if (status == SQLITE_OK) {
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
    switch (sqlite3_errcode(db)) {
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
