/* cache.h: checksummed records in an SQLite file. Unless it is opened as precious, a file of
 * another format version, or a damaged one, is thrown away and made again.
 * Threads: any number at once. Processes: any number may read while one writes. */
#ifndef YD_CACHE_H
#define YD_CACHE_H

#include "base/memory.h"

typedef struct yd_cache yd_cache;

/* Makes the file if need be. With a null path the cache lives in memory. */
[[nodiscard]] yd_cache *yd_cache_open(const char *path, yd_error *error);

/* The same kind of file, for records that are the user's. It is never thrown away: another version
 * is refused, a record with a wrong checksum reads as none, and after any worse damage the file is
 * renamed to PATH.damaged or PATH.damaged-N, with a failure that says to try again. It may be
 * read-only. */
[[nodiscard]] yd_cache *yd_cache_open_precious(const char *path, int version, yd_error *error);

void yd_cache_close(yd_cache *cache);

/* Removes the files of a cache that is closed. */
void yd_cache_remove(const char *path);

/* Writes its log into it first, so this may take a moment. */
uint64_t yd_cache_bytes_on_disk(yd_cache *cache);

/* True if another process has written to the cache since the last call. */
bool yd_cache_written_elsewhere(yd_cache *cache);

/* Replaces `value` with the record, or empties it if there is none. */
[[nodiscard]] bool yd_cache_get(yd_cache *cache, uint64_t key, yd_bytes *value, yd_error *error);

/* Reads a record of a known size, or zeroes if there is none. */
[[nodiscard]] bool yd_cache_get_fixed(yd_cache *cache, uint64_t key, void *value, size_t size,
                                      yd_error *error);

typedef YD_ARRAY(uint64_t) yd_record_keys;

/* Appends the keys from `first` to `last` that have records. */
[[nodiscard]] bool yd_cache_list(yd_cache *cache, uint64_t first, uint64_t last,
                                 yd_record_keys *keys, yd_error *error);

/* Adds to `*sum` a number that changes with any of those records, and is 0 if there are none. */
[[nodiscard]] bool yd_cache_digest(yd_cache *cache, uint64_t first, uint64_t last, uint64_t *sum,
                                   yd_error *error);

/* For a caller that finds nonsense in a record: discards the file and fails, as on a bad checksum.
 */
[[nodiscard]] bool yd_cache_condemn(yd_cache *cache, yd_error *error);

/* Records that are stored together or not at all. All zeroes is an empty batch. */
typedef struct yd_batch {
    yd_bytes values; /* append a value here, then call yd_batch_add */
    YD_ARRAY(struct yd_batch_record) records;
} yd_batch;

/* Makes a record of the bytes appended since the last one. With none, it removes the key. */
void yd_batch_add(yd_batch *batch, uint64_t key);
void yd_batch_destroy(yd_batch *batch);

/* Waits for any other process that is writing. Batches may be put until writing ends. */
[[nodiscard]] bool yd_cache_begin_writing(yd_cache *cache, yd_error *error);
[[nodiscard]] bool yd_cache_put(yd_cache *cache, yd_batch *batch,
                                yd_error *error); /* empties the batch */
[[nodiscard]] bool yd_cache_put_one(yd_cache *cache, uint64_t key, const void *value, size_t size,
                                    yd_error *error); /* a batch of one record */
[[nodiscard]] bool yd_cache_commit(yd_cache *cache, yd_error *error);

/* For a writer that has more to do. If much has been put, this commits it, and it goes to the disk
 * meanwhile, so that the last commit has less to wait for. */
[[nodiscard]] bool yd_cache_save_meanwhile(yd_cache *cache, yd_error *error);

/* True if a call would have had to wait for another thread just now, which may be for the disk. */
bool yd_cache_is_busy(yd_cache *cache);

/* Batches are committed now and then as they come. Any that were not are lost. */
void yd_cache_end_writing(yd_cache *cache);

#endif
