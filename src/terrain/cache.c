/* Reading and writing a cache's records. */
#include "terrain/cache_parts.h"

#include <string.h>
#include <xxhash.h>

enum {
    COMMIT_BYTES = 8 << 20,     /* what a kill can lose, and about what the log grows to */
    WORTH_SAVING_RECORDS = 128, /* about a page each; a commit costs two waits for the disk */
};

struct yd_batch_record {
    uint64_t key;
    size_t end; /* in the batch's values */
};

/* A record that is updated in place changes a quarter fewer pages than one that is replaced. */
static const char put_text[] = "INSERT INTO records (key, checksum, value) VALUES (?1, ?2, ?3) "
                               "ON CONFLICT (key) DO UPDATE SET checksum = ?2, value = ?3";

const char *const yd_cache_statement_texts[YD_CACHE_STATEMENTS] = {
    [YD_CACHE_GET] = "SELECT checksum, value FROM records WHERE key = ?",
    [YD_CACHE_PUT] = put_text,
    [YD_CACHE_REMOVE] = "DELETE FROM records WHERE key = ?",
    [YD_CACHE_LIST] = "SELECT key FROM records WHERE key BETWEEN ? AND ?",
    [YD_CACHE_CHECKSUMS] = "SELECT checksum FROM records WHERE key BETWEEN ? AND ?",
};

static sqlite3_int64 checksum(uint64_t key, const uint8_t *value, size_t size) {
    return (sqlite3_int64)XXH3_64bits_withSeed(value, size, key);
}

/* Reading */

bool yd_cache_get(yd_cache *cache, uint64_t key, yd_bytes *value, yd_error *error) {
    value->count = 0;
    sqlite3_int64 expected = 0;
    pthread_mutex_lock(&cache->mutex);
    sqlite3_stmt *get = cache->statements[YD_CACHE_GET];
    sqlite3_bind_int64(get, 1, (sqlite3_int64)key);
    int status = sqlite3_step(get);
    if (status == SQLITE_ROW) {
        expected = sqlite3_column_int64(get, 0);
        const void *stored = sqlite3_column_blob(get, 1);
        yd_bytes_append(value, stored, (size_t)sqlite3_column_bytes(get, 1));
    }
    sqlite3_reset(get);
    pthread_mutex_unlock(&cache->mutex);
    if (status == SQLITE_ROW && checksum(key, value->items, value->count) != expected) {
        value->count = 0;
        return cache->precious || yd_cache_condemn(cache, error);
    }
    return yd_cache_check(cache, status, error);
}

bool yd_cache_get_fixed(yd_cache *cache, uint64_t key, void *value, size_t size, yd_error *error) {
    yd_bytes record = {};
    bool ok = yd_cache_get(cache, key, &record, error);
    memset(value, 0, size);
    if (ok && record.count == size) {
        memcpy(value, record.items, size);
    }
    free(record.items);
    return ok;
}

static bool list_numbers(yd_cache *cache, int statement, uint64_t first, uint64_t last,
                         yd_record_keys *numbers, yd_error *error) {
    pthread_mutex_lock(&cache->mutex);
    sqlite3_stmt *list = cache->statements[statement];
    sqlite3_bind_int64(list, 1, (sqlite3_int64)first);
    sqlite3_bind_int64(list, 2, (sqlite3_int64)last);
    int status;
    while ((status = sqlite3_step(list)) == SQLITE_ROW) {
        YD_PUSH(*numbers, (uint64_t)sqlite3_column_int64(list, 0));
    }
    sqlite3_reset(list);
    pthread_mutex_unlock(&cache->mutex);
    return yd_cache_check(cache, status, error);
}

bool yd_cache_list(yd_cache *cache, uint64_t first, uint64_t last, yd_record_keys *keys,
                   yd_error *error) {
    return list_numbers(cache, YD_CACHE_LIST, first, last, keys, error);
}

bool yd_cache_digest(yd_cache *cache, uint64_t first, uint64_t last, uint64_t *sum,
                     yd_error *error) {
    yd_record_keys checksums = {};
    bool ok = list_numbers(cache, YD_CACHE_CHECKSUMS, first, last, &checksums, error);
    for (size_t i = 0; i < checksums.count; i++) {
        *sum += checksums.items[i];
    }
    free(checksums.items);
    return ok;
}

/* Writing */

void yd_batch_add(yd_batch *batch, uint64_t key) {
    YD_PUSH(batch->records, (struct yd_batch_record){key, batch->values.count});
}

void yd_batch_destroy(yd_batch *batch) {
    free(batch->values.items);
    free(batch->records.items);
    *batch = (yd_batch){};
}

static bool put_record(yd_cache *cache, uint64_t key, const uint8_t *value, size_t size,
                       yd_error *error) {
    sqlite3_stmt *statement = cache->statements[size ? YD_CACHE_PUT : YD_CACHE_REMOVE];
    sqlite3_bind_int64(statement, 1, (sqlite3_int64)key);
    if (size) {
        sqlite3_bind_int64(statement, 2, checksum(key, value, size));
        sqlite3_bind_blob64(statement, 3, value, size, SQLITE_STATIC);
    }
    int status = sqlite3_step(statement);
    sqlite3_reset(statement);
    return yd_cache_check(cache, status, error);
}

static bool in_transaction(const yd_cache *cache) { return !sqlite3_get_autocommit(cache->db); }

static void roll_back(yd_cache *cache) {
    if (in_transaction(cache)) {
        sqlite3_exec(cache->db, "ROLLBACK", nullptr, nullptr, nullptr);
    }
}

static bool commit(yd_cache *cache, yd_error *error) {
    yd_cache_await_folding(cache);
    cache->uncommitted_bytes = cache->uncommitted_records = 0;
    return !in_transaction(cache) || yd_cache_execute(cache, "COMMIT", error);
}

bool yd_cache_put(yd_cache *cache, yd_batch *batch, yd_error *error) {
    YD_RESERVE(batch->values, 1);
    pthread_mutex_lock(&cache->mutex);
    bool ok = in_transaction(cache) || yd_cache_execute(cache, "BEGIN IMMEDIATE", error);
    size_t start = 0;
    for (size_t i = 0; ok && i < batch->records.count; i++) {
        const struct yd_batch_record *record = &batch->records.items[i];
        ok =
            put_record(cache, record->key, batch->values.items + start, record->end - start, error);
        start = record->end;
    }
    cache->uncommitted_bytes += start;
    cache->uncommitted_records += batch->records.count;
    ok = ok && (cache->uncommitted_bytes < COMMIT_BYTES || commit(cache, error));
    if (!ok) {
        roll_back(cache);
    }
    pthread_mutex_unlock(&cache->mutex);
    batch->values.count = batch->records.count = 0;
    return ok;
}

bool yd_cache_put_one(yd_cache *cache, uint64_t key, const void *value, size_t size,
                      yd_error *error) {
    yd_batch batch = {};
    yd_bytes_append(&batch.values, value, size);
    yd_batch_add(&batch, key);
    bool ok = yd_cache_put(cache, &batch, error);
    yd_batch_destroy(&batch);
    return ok;
}

bool yd_cache_commit(yd_cache *cache, yd_error *error) {
    pthread_mutex_lock(&cache->mutex);
    bool ok = commit(cache, error);
    pthread_mutex_unlock(&cache->mutex);
    return ok;
}

bool yd_cache_save_meanwhile(yd_cache *cache, yd_error *error) {
    pthread_mutex_lock(&cache->mutex);
    bool ok = true;
    if (cache->path && in_transaction(cache) &&
        cache->uncommitted_records >= WORTH_SAVING_RECORDS) {
        cache->uncommitted_bytes = cache->uncommitted_records = 0;
        ok = yd_cache_commit_and_fold(cache, error);
    }
    pthread_mutex_unlock(&cache->mutex);
    return ok;
}

bool yd_cache_is_busy(yd_cache *cache) {
    bool busy = pthread_mutex_trylock(&cache->mutex) != 0;
    if (!busy) {
        pthread_mutex_unlock(&cache->mutex);
    }
    return busy;
}

void yd_cache_end_writing(yd_cache *cache) {
    pthread_mutex_lock(&cache->mutex);
    roll_back(cache);
    pthread_mutex_unlock(&cache->mutex);
    yd_cache_unlock(cache);
}
