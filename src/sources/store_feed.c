#include "sources/store_feed.h"

enum { BLOCKS_PER_STEP = 2048 }; /* about a tenth of a second */

typedef struct store_feed {
    yd_store *store;
    pthread_mutex_t mutex; /* guards the store */
    yd_names *names;
    bool in_steps, stopped_short;
    yd_cluster *clusters[YD_MAX_THREADS];
} store_feed;

/* One cluster, as it is being read. */
typedef struct reading {
    yd_store *store;
    yd_cluster *cluster;
} reading;

static bool note_cluster(void *context, const yd_kept_block *block, yd_error *) {
    yd_note_cluster_of(block->position, context);
    return true;
}

/* A stamp is a serial, doubled and made odd. */
static uint64_t stamp_of(uint64_t serial) { return 2 * serial + 1; }

static bool choose_stamp(void *context, uint64_t stored, uint64_t *stamp, yd_error *error) {
    store_feed *feed = context;
    uint64_t serial = 0;
    bool ok = yd_store_serial(feed->store, &serial, error);
    uint64_t next = stored / 2 + BLOCKS_PER_STEP;
    feed->stopped_short = feed->in_steps && stored != 0 && next < serial;
    *stamp = stamp_of(feed->stopped_short ? next : serial);
    return ok;
}

static bool list_between(void *context, uint64_t stored, uint64_t stamp, yd_table *clusters,
                         yd_error *error) {
    store_feed *feed = context;
    return yd_store_list_between(feed->store, stored / 2, stamp / 2, note_cluster, clusters, error);
}

static bool list(void *context, yd_table *clusters, yd_error *error) {
    store_feed *feed = context;
    return yd_store_list(feed->store, note_cluster, clusters, error);
}

static bool copy_block(void *context, const yd_kept_block *kept, yd_error *error) {
    reading *read = context;
    yd_stored_block block = {.data = (const uint8_t *)kept->data.text,
                             .hash = kept->hash,
                             .open_above = kept->open_above};
    if (!yd_store_vocabulary(read->store, kept->vocabulary, &block.vocabulary, error)) {
        return false;
    }
    block.size = block.vocabulary ? kept->data.length : 0; /* which will count as damaged */
    block.hash = block.size ? block.hash : 0;
    yd_cluster_add(read->cluster, kept->position, block);
    return true;
}

static bool survey(void *context, int worker, yd_key key, uint64_t *fingerprints, yd_error *error) {
    store_feed *feed = context;
    if (!feed->clusters[worker]) {
        feed->clusters[worker] =
            yd_cluster_create(&(yd_converter_desc){.names = feed->names, .is_sparse = true});
    }
    reading read = {.store = feed->store, .cluster = feed->clusters[worker]};
    yd_block_position first = yd_cluster_begin(read.cluster, key);
    pthread_mutex_lock(&feed->mutex);
    bool ok = yd_store_read_cube(feed->store, first, copy_block, &read, error);
    pthread_mutex_unlock(&feed->mutex);
    yd_cluster_survey(read.cluster, fingerprints);
    return ok;
}

static bool fill(void *context, int worker, yd_key section, yd_draft *draft, yd_error *error) {
    const store_feed *feed = context;
    return yd_cluster_fill(feed->clusters[worker], section, yd_store_folder(feed->store), draft,
                           error);
}

bool yd_store_feed_update(yd_store *store, yd_cache *layer, yd_names *names,
                          const yd_pyramid_desc *desc, yd_block_counts *counts, yd_error *error) {
    uint64_t serial = 0;
    if (!yd_store_serial(store, &serial, error)) {
        return false;
    }
    store_feed state = {.store = store,
                        .mutex = PTHREAD_MUTEX_INITIALIZER,
                        .names = names,
                        .in_steps = desc->in_steps};
    yd_feed feed = {.context = &state,
                    .stamp = stamp_of(serial),
                    .list = list,
                    .survey = survey,
                    .fill = fill,
                    .choose_stamp = choose_stamp,
                    .list_between = list_between};
    bool ok = yd_pyramid_update(layer, names, &feed, desc, error);
    if (desc->changes) {
        desc->changes->stopped_short = state.stopped_short;
    }
    for (int i = 0; i < desc->threads; i++) {
        yd_cluster_destroy(state.clusters[i], counts);
    }
    return ok;
}
