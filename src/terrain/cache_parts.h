/* cache_parts.h: what a cache's file and its records share. */
#ifndef YD_CACHE_PARTS_H
#define YD_CACHE_PARTS_H

#include "terrain/cache.h"

#include <pthread.h>
#include <sqlite3.h>

enum {
    YD_CACHE_GET,
    YD_CACHE_PUT,
    YD_CACHE_REMOVE,
    YD_CACHE_LIST,
    YD_CACHE_CHECKSUMS,
    YD_CACHE_STATEMENTS
};

extern const char *const yd_cache_statement_texts[YD_CACHE_STATEMENTS];

struct yd_cache {
    char *path; /* null in memory */
    int version;
    bool precious;
    int lock_file;
    pthread_mutex_t mutex; /* guards the rest */
    sqlite3 *db;
    sqlite3_stmt *statements[YD_CACHE_STATEMENTS];
    size_t uncommitted_bytes, uncommitted_records;
    int data_version;
    bool is_folding; /* its log into the file, on this thread: */
    pthread_t folding;
};

/* Fails unless SQLite's status is a good one, and condemns the cache if it means damage. */
[[nodiscard]] bool yd_cache_check(yd_cache *cache, int status, yd_error *error);
[[nodiscard]] bool yd_cache_execute(yd_cache *cache, const char *sql, yd_error *error);

/* Both need the mutex. The first commits, and leaves it to a thread to fold the log into the file.
 * The second waits for any such thread. */
[[nodiscard]] bool yd_cache_commit_and_fold(yd_cache *cache, yd_error *error);
void yd_cache_await_folding(yd_cache *cache);

/* Lets other processes write again, after yd_cache_begin_writing. */
void yd_cache_unlock(yd_cache *cache);

#endif
