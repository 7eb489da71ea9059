/* A cache as a file: opening it, its lock, and what becomes of one that is damaged. */
#include "base/database.h"
#include "base/files.h"
#include "terrain/cache_parts.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    /* Raise this with any change to what is stored: the codec, reduction, or names' classes. */
    FORMAT_VERSION = 4,
    BUSY_TIMEOUT_MS = 60000,
    LOG_PAGES = 256, /* a commit that leaves this many in the log folds it into the file */
};

/* The key is not the rowid, so that records are appended and fill their pages, in whatever order
 * they come. Large pages waste less at their ends, but an edit writes a page for each record. */
static const char set_up[] = "PRAGMA page_size = 16384;"
                             "PRAGMA journal_mode = WAL;"
                             "BEGIN IMMEDIATE;"
                             "CREATE TABLE IF NOT EXISTS records ("
                             "  key INTEGER NOT NULL UNIQUE, checksum INTEGER, value BLOB);"
                             "PRAGMA user_version = %d;"
                             "COMMIT";

static const char *const file_suffixes[] = {"", "-wal", "-shm"};

static const char *name_of(const yd_cache *cache) {
    return cache->path ? cache->path : "the cache";
}

static void remove_file(const char *path, const char *suffix) {
    char *whole = yd_format("%s%s", path, suffix);
    unlink(whole);
    free(whole);
}

static void remove_files(const char *path) {
    for (size_t i = 0; path && i < YD_COUNT(file_suffixes); i++) {
        remove_file(path, file_suffixes[i]);
    }
}

/* One that no earlier file has, nor its log. To be freed. */
static char *name_for_damaged(const char *path) {
    for (int number = 1;; number++) {
        char *name =
            number == 1 ? yd_format("%s.damaged", path) : yd_format("%s.damaged-%d", path, number);
        bool is_taken = false;
        for (size_t i = 0; i < YD_COUNT(file_suffixes); i++) {
            char *whole = yd_format("%s%s", name, file_suffixes[i]);
            is_taken |= yd_path_exists(whole);
            free(whole);
        }
        if (!is_taken) {
            return name;
        }
        free(name);
    }
}

/* With its log, from which something might yet be recovered. Gives the errno of the file itself. */
static int rename_files(const char *path, const char *new_path) {
    int cause = rename(path, new_path) == 0 ? 0 : errno;
    for (size_t i = 1; !cause && i < YD_COUNT(file_suffixes); i++) {
        char *from = yd_format("%s%s", path, file_suffixes[i]);
        char *to = yd_format("%s%s", new_path, file_suffixes[i]);
        (void)rename(from, to); /* there may be none */
        free(from);
        free(to);
    }
    return cause;
}

static bool set_aside(const yd_cache *cache, yd_error *error) {
    char *kept = name_for_damaged(cache->path);
    int moved = 0; /* by another thread or Yonder, whose new file may be sound */
    sqlite3_file_control(cache->db, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    int cause = moved ? ENOENT : rename_files(cache->path, kept);
    if (cause && cause != ENOENT) {
        yd_error_set(error, "%s: the file is damaged, and cannot be renamed: %s; remove it",
                     cache->path, strerror(cause));
    } else {
        yd_error_set(error,
                     "%s: the file was damaged, and is now %s; its server will send that again",
                     cache->path, cause ? "set aside" : basename(kept));
        error->cache_damaged = true;
    }
    free(kept);
    return false;
}

bool yd_cache_condemn(yd_cache *cache, yd_error *error) {
    if (cache->precious && yd_database_is_read_only(cache->db)) {
        return yd_fail(error, "%s: the file makes no sense; " YD_READ_ONLY_ADVICE, name_of(cache));
    }
    if (cache->precious && cache->path) {
        return set_aside(cache, error);
    }
    remove_files(cache->path);
    yd_error_set(error, "%s: the cache was damaged, and has been discarded", name_of(cache));
    error->cache_damaged = true;
    return false;
}

static bool fail(const yd_cache *cache, const char *cause, yd_error *error) {
    if (cache->precious) {
        return yd_fail(error, "%s: cannot use the store: %s; what it held before is unharmed",
                       name_of(cache), cause);
    }
    return yd_fail(error, "%s: cannot use the cache: %s; make room, or choose another with --cache",
                   name_of(cache), cause);
}

bool yd_cache_check(yd_cache *cache, int status, yd_error *error) {
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) {
        return true;
    }
    return yd_status_is_damage(status) ? yd_cache_condemn(cache, error)
                                       : fail(cache, yd_database_trouble(status), error);
}

bool yd_cache_execute(yd_cache *cache, const char *sql, yd_error *error) {
    return yd_cache_check(cache, sqlite3_exec(cache->db, sql, nullptr, nullptr, nullptr), error);
}

static bool read_number(yd_cache *cache, const char *sql, int *number, yd_error *error) {
    sqlite3_stmt *query = nullptr;
    int status = sqlite3_prepare_v2(cache->db, sql, -1, &query, nullptr);
    if (status == SQLITE_OK) {
        status = sqlite3_step(query);
        *number = sqlite3_column_int(query, 0);
    }
    sqlite3_finalize(query);
    return yd_cache_check(cache, status, error);
}

bool yd_cache_begin_writing(yd_cache *cache, yd_error *error) {
    return !cache->path || flock(cache->lock_file, LOCK_EX) == 0 ||
           yd_fail(error, "%s: cannot lock the cache: %s", cache->path, strerror(errno));
}

void yd_cache_unlock(yd_cache *cache) {
    if (cache->path) {
        flock(cache->lock_file, LOCK_UN);
    }
}

static bool create_tables(yd_cache *cache, yd_error *error) {
    char *sql = yd_format(set_up, cache->version);
    bool ok = yd_cache_begin_writing(cache, error) && yd_cache_execute(cache, sql, error);
    yd_cache_unlock(cache);
    free(sql);
    return ok;
}

/* A record has a checksum, but its place in the index has none, and damage there would hide it
 * without a word. Such damage nearly always puts a key out of order, or makes it no integer. */
static bool check_index(yd_cache *cache, yd_error *error) {
    sqlite3_stmt *keys = nullptr;
    int status =
        sqlite3_prepare_v2(cache->db, "SELECT key FROM records ORDER BY key", -1, &keys, nullptr);
    for (int64_t last = INT64_MIN;
         status == SQLITE_OK && (status = sqlite3_step(keys)) == SQLITE_ROW;) {
        bool is_integer = sqlite3_column_type(keys, 0) == SQLITE_INTEGER;
        int64_t key = sqlite3_column_int64(keys, 0);
        status = is_integer && key > last ? SQLITE_OK : SQLITE_CORRUPT;
        last = key;
    }
    sqlite3_finalize(keys);
    return yd_cache_check(cache, status, error);
}

static bool connect_database(yd_cache *cache, yd_error *error) {
    const char *path = cache->path ? cache->path : ":memory:";
    int version = 0;
    if (!yd_cache_check(cache,
                        yd_database_open(path, SQLITE_OPEN_CREATE, BUSY_TIMEOUT_MS, &cache->db),
                        error) ||
        !read_number(cache, "PRAGMA user_version", &version, error) ||
        !yd_cache_execute(cache, "PRAGMA synchronous = NORMAL", error) ||
        (version == 0 && !create_tables(cache, error))) {
        return false;
    }
    sqlite3_wal_autocheckpoint(cache->db, LOG_PAGES);
    if (version != 0 && version != cache->version) {
        return cache->precious ? fail(cache, "its format needs a newer Yonder", error)
                               : yd_cache_condemn(cache, error);
    }
    for (int i = 0; i < YD_CACHE_STATEMENTS; i++) {
        int status = sqlite3_prepare_v2(cache->db, yd_cache_statement_texts[i], -1,
                                        &cache->statements[i], nullptr);
        if (!yd_cache_check(cache, status, error)) {
            return false;
        }
    }
    return cache->precious || check_index(cache, error);
}

static void disconnect_database(yd_cache *cache) {
    yd_cache_await_folding(cache);
    for (int i = 0; i < YD_CACHE_STATEMENTS; i++) {
        sqlite3_finalize(cache->statements[i]);
        cache->statements[i] = nullptr;
    }
    sqlite3_close(cache->db);
    cache->db = nullptr;
}

/* A store that is read-only needs none, since nothing will be written. */
static bool open_lock_file(yd_cache *cache, yd_error *error) {
    char *path = yd_format("%s-lock", cache->path);
    cache->lock_file = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    bool ok = cache->lock_file >= 0 || (cache->precious && (errno == EACCES || errno == EROFS)) ||
              fail(cache, strerror(errno), error);
    free(path);
    return ok;
}

static bool is_denied(const char *path, const char *suffix, int uses) {
    char *whole = yd_format("%s%s", path, suffix);
    bool denied = access(whole, uses) != 0 && errno == EACCES;
    free(whole);
    return denied;
}

/* Such as `sudo yonder` leaves behind. */
static void remove_if_denied(const char *path) {
    bool denied = is_denied(path, "-lock", R_OK);
    for (size_t i = 0; i < YD_COUNT(file_suffixes); i++) {
        denied |= is_denied(path, file_suffixes[i], R_OK | W_OK);
    }
    if (denied) {
        yd_cache_remove(path);
    }
}

static yd_cache *open_file(const char *path, int version, bool precious, yd_error *error) {
    yd_cache *cache = YD_NEW(yd_cache, 1);
    cache->version = version;
    cache->precious = precious;
    cache->path = path ? yd_format("%s", path) : nullptr;
    cache->lock_file = -1;
    pthread_mutex_init(&cache->mutex, nullptr);
    if (path && !precious) {
        remove_if_denied(path);
    }
    bool ok = (!path || open_lock_file(cache, error)) && connect_database(cache, error);
    if (!ok && !precious && error->cache_damaged) {
        disconnect_database(cache);
        ok = connect_database(cache, error);
    }
    if (!ok) {
        yd_cache_close(cache);
        return nullptr;
    }
    return cache;
}

yd_cache *yd_cache_open(const char *path, yd_error *error) {
    return open_file(path, FORMAT_VERSION, false, error);
}

yd_cache *yd_cache_open_precious(const char *path, int version, yd_error *error) {
    return open_file(path, version, true, error);
}

void yd_cache_close(yd_cache *cache) {
    if (!cache) {
        return;
    }
    disconnect_database(cache);
    if (cache->lock_file >= 0) {
        close(cache->lock_file);
    }
    pthread_mutex_destroy(&cache->mutex);
    free(cache->path);
    free(cache);
}

void yd_cache_remove(const char *path) {
    remove_files(path);
    remove_file(path, "-lock");
}

/* Through a connection of its own, so that the cache can be used while this waits for the disk.
 * Whatever it fails to fold stays in the log, for the next commit. */
static void *fold_log(void *path) {
    sqlite3 *db = nullptr;
    /* Not yd_database_open: if that fell back on reading, closing would drop the process's locks.
     */
    if (sqlite3_open_v2(path, &db, SQLITE_OPEN_READWRITE, nullptr) == SQLITE_OK &&
        sqlite3_exec(db, "PRAGMA user_version", nullptr, nullptr, nullptr) == SQLITE_OK) {
        sqlite3_wal_checkpoint_v2(db, nullptr, SQLITE_CHECKPOINT_PASSIVE, nullptr, nullptr);
    }
    sqlite3_close(db);
    return nullptr;
}

bool yd_cache_commit_and_fold(yd_cache *cache, yd_error *error) {
    yd_cache_await_folding(cache);
    sqlite3_wal_autocheckpoint(cache->db, 0);
    bool ok = yd_cache_execute(cache, "COMMIT", error);
    sqlite3_wal_autocheckpoint(cache->db, LOG_PAGES);
    cache->is_folding = ok && pthread_create(&cache->folding, nullptr, fold_log, cache->path) == 0;
    return ok;
}

void yd_cache_await_folding(yd_cache *cache) {
    if (cache->is_folding) {
        pthread_join(cache->folding, nullptr);
        cache->is_folding = false;
    }
}

uint64_t yd_cache_bytes_on_disk(yd_cache *cache) {
    pthread_mutex_lock(&cache->mutex);
    yd_cache_await_folding(cache);
    sqlite3_wal_checkpoint_v2(cache->db, nullptr, SQLITE_CHECKPOINT_PASSIVE, nullptr, nullptr);
    pthread_mutex_unlock(&cache->mutex);
    return cache->path ? yd_file_size(cache->path) : 0;
}

bool yd_cache_written_elsewhere(yd_cache *cache) {
    pthread_mutex_lock(&cache->mutex);
    int before = cache->data_version;
    yd_error ignored; /* the next read will meet it too */
    read_number(cache, "PRAGMA data_version", &cache->data_version, &ignored);
    bool written = cache->data_version != before;
    pthread_mutex_unlock(&cache->mutex);
    return written;
}
