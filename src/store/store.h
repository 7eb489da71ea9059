/* store.h: all that one world's server has sent. It is the user's data: unlike a cache it is never
 * thrown away, and every later release must open it. The format is in docs/store.md.
 * Threads: a store serves one at a time. Any number of threads and processes may open the same one.
 */
#ifndef YD_STORE_H
#define YD_STORE_H

#include "store/vocabulary.h"

typedef struct yd_store yd_store;

/* True if the folder holds one. */
bool yd_is_store(const char *folder);

/* Makes an empty one in `folder`, which must exist. */
[[nodiscard]] bool yd_store_create(const char *folder, uint64_t seed, yd_error *error);

[[nodiscard]] yd_store *yd_store_open(const char *folder, yd_error *error);
void yd_store_close(yd_store *store);

const char *yd_store_folder(const yd_store *store); /* absolute */
uint64_t yd_store_seed(const yd_store *store);      /* of the world's map */
uint64_t yd_store_identity(const yd_store *store);  /* drawn at random when it was made */
uint64_t yd_store_bytes_on_disk(const yd_store *store);

/* The files beside it that have its game's assets and its far terrain, if it has any. To be freed.
 */
char *yd_store_assets_path(const yd_store *store);
char *yd_store_horizon_path(const yd_store *store);

/* Where in that cache the predictions of its server are kept. To be freed. */
char *yd_store_forecast_folder(const yd_store *store, const char *cache_folder);

/* Blocks */

typedef struct yd_kept_block {
    yd_block_position position;
    uint64_t vocabulary; /* a hash of its frame */
    uint64_t hash;       /* of the data and the vocabulary; never 0 */
    bool open_above;     /* the sun reaches its top layer */
    yd_string data;      /* see sent_block.h; empty if the row is damaged */
} yd_kept_block;

/* Blocks on their way into a store. All zeroes is empty; release it with free(batch.bytes.items).
 */
typedef struct yd_block_batch {
    yd_bytes bytes;
} yd_block_batch;

void yd_block_batch_add(yd_block_batch *batch, yd_block_position position, bool open_above,
                        yd_string data);

/* Keeps the frame of a vocabulary if it is new, and gives its hash. */
[[nodiscard]] bool yd_store_put_vocabulary(yd_store *store, yd_string frame, uint64_t *hash,
                                           yd_error *error);

/* Keeps all of the batch or none of it. Each block replaces any that was in its place. */
[[nodiscard]] bool yd_store_put(yd_store *store, uint64_t vocabulary, const yd_block_batch *batch,
                                yd_error *error);

/* Lends a vocabulary until the store is closed. It is null if it is damaged or missing. */
[[nodiscard]] bool yd_store_vocabulary(yd_store *store, uint64_t hash,
                                       const yd_vocabulary **vocabulary, yd_error *error);

/* Goes up with every block that changes. */
[[nodiscard]] bool yd_store_serial(yd_store *store, uint64_t *serial, yd_error *error);
[[nodiscard]] bool yd_store_count(yd_store *store, uint64_t *blocks, yd_error *error);

/* The block is borrowed for the call. */
typedef bool yd_kept_block_visitor(void *context, const yd_kept_block *block, yd_error *error);

/* Both give only positions: of all blocks, or of those with serials above `after`, up to `last`. */
[[nodiscard]] bool yd_store_list(yd_store *store, yd_kept_block_visitor *visit, void *context,
                                 yd_error *error);
[[nodiscard]] bool yd_store_list_between(yd_store *store, uint64_t after, uint64_t last,
                                         yd_kept_block_visitor *visit, void *context,
                                         yd_error *error);

/* Visits the 8 × 8 × 8 blocks from `first`, whose coordinates are multiples of 8. */
[[nodiscard]] bool yd_store_read_cube(yd_store *store, yd_block_position first,
                                      yd_kept_block_visitor *visit, void *context, yd_error *error);

[[nodiscard]] bool yd_store_read_all(yd_store *store, yd_kept_block_visitor *visit, void *context,
                                     yd_error *error);

/* Visits */

typedef struct yd_visit {
    const char *server; /* host and port */
    const char *player;
    uint64_t account; /* see yd_welcome */
    int64_t time;     /* in seconds since 1970 */
} yd_visit;

/* Replaces any earlier visit by that player to that server. */
[[nodiscard]] bool yd_store_note_visit(yd_store *store, const yd_visit *visit, yd_error *error);

/* The latest comes last. Each is borrowed for the call. */
typedef void yd_visit_reader(void *context, const yd_visit *visit);
[[nodiscard]] bool yd_store_read_visits(yd_store *store, yd_visit_reader *read, void *context,
                                        yd_error *error);

#endif
