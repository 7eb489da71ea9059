#include "sources/world_feed.h"

#include "luanti/map_sweep.h"

typedef struct worker_state {
    yd_map_reader *reader;
    yd_cluster *cluster;
    yd_table digests; /* of uint64_t, by cluster: the shares that it met in the sweep */
} worker_state;

typedef struct world_feed {
    const yd_map_file *file;
    const yd_converter_desc *target;
    const yd_pyramid_desc *desc;
    worker_state *workers;
    bool swept; /* and the first worker has the whole digests */
} world_feed;

static worker_state *ready_worker(const world_feed *feed, int number, yd_error *error) {
    worker_state *worker = &feed->workers[number];
    if (!worker->cluster) {
        worker->cluster = yd_cluster_create(feed->target);
        worker->reader = yd_map_reader_open(feed->file, error);
    }
    return worker->reader ? worker : nullptr;
}

static void note_cluster(void *context, yd_block_position position, const void *, size_t) {
    yd_note_cluster_of(position, context);
}

static bool list(void *context, yd_table *clusters, yd_error *error) {
    worker_state *worker = ready_worker(context, 0, error);
    return worker && yd_map_list(worker->reader, note_cluster, clusters, error);
}

static void add_to_digest(yd_table *digests, uint64_t cluster, uint64_t share) {
    uint64_t *digest = yd_table_get(digests, cluster);
    if (!digest) {
        digest = YD_NEW(uint64_t, 1);
        yd_table_put(digests, cluster, digest);
    }
    *digest += share;
}

static void digest_block(void *digests, yd_block_position position, const void *data, size_t size) {
    add_to_digest(digests, yd_key_pack(yd_cluster_of(position)),
                  yd_share_of_digest(position, data, size));
}

static void gather_digests(world_feed *feed, yd_table *clusters) {
    for (int worker = 0; worker < feed->desc->threads; worker++) {
        const yd_table *digests = &feed->workers[worker].digests;
        for (size_t i = 0; i < digests->capacity; i++) {
            const yd_table_entry *entry = &digests->entries[i];
            if (entry->key) {
                yd_table_put(clusters, entry->key, nullptr);
            }
            if (entry->key && worker > 0) {
                add_to_digest(&feed->workers[0].digests, entry->key, *(uint64_t *)entry->value);
            }
        }
    }
}

/* It goes by what every block holds, so it does not matter how they came to change. */
static bool sweep_or_list(void *context, yd_table *clusters, yd_error *error) {
    world_feed *feed = context;
    void *digests[YD_MAX_THREADS];
    for (int i = 0; i < feed->desc->threads; i++) {
        digests[i] = &feed->workers[i].digests;
    }
    yd_map_sweep_desc sweep = {feed->file->path, feed->desc->threads, feed->desc->progress,
                               digest_block, digests};
    if (!yd_map_sweep(&sweep, &feed->swept, error)) {
        return false;
    }
    if (feed->swept) {
        gather_digests(feed, clusters);
    }
    return feed->swept || list(feed, clusters, error);
}

static bool still_has(void *context, yd_key cluster, const uint64_t *fingerprints) {
    const world_feed *feed = context;
    const uint64_t *digest = yd_table_get(&feed->workers[0].digests, yd_key_pack(cluster));
    return feed->swept && (digest ? *digest : 0) == yd_cluster_digest(fingerprints);
}

static void copy_block(void *context, yd_block_position position, const void *data, size_t size) {
    yd_cluster_add(context, position, (yd_stored_block){.data = data, .size = size});
}

static bool survey(void *context, int number, yd_key key, uint64_t *fingerprints, yd_error *error) {
    worker_state *worker = ready_worker(context, number, error);
    if (!worker || !yd_map_read_cube(worker->reader, yd_cluster_begin(worker->cluster, key),
                                     YD_CLUSTER_BLOCKS, copy_block, worker->cluster, error)) {
        return false;
    }
    yd_cluster_survey(worker->cluster, fingerprints);
    return true;
}

static bool fill(void *context, int number, yd_key section, yd_draft *draft, yd_error *error) {
    const world_feed *feed = context;
    return yd_cluster_fill(feed->workers[number].cluster, section, feed->file->path, draft, error);
}

static uint64_t likeness(void *context, int number, yd_key section) {
    const world_feed *feed = context;
    return yd_cluster_likeness(feed->workers[number].cluster, section);
}

bool yd_world_feed_update(const char *map_path, const yd_converter_desc *target,
                          const yd_pyramid_desc *desc, yd_skim *skim, yd_block_counts *counts,
                          yd_error *error) {
    yd_map_file file;
    if (!yd_map_file_inspect(map_path, &file, error)) {
        return false;
    }
    world_feed world = {&file, target, desc, YD_NEW(worker_state, (size_t)desc->threads), false};
    yd_feed feed = {
        .context = &world,
        .stamp = file.stamp,
        .list = skim ? list : sweep_or_list, /* a skim reads only the top of the world */
        .survey = survey,
        .fill = fill,
        .still_has = still_has,
        .likeness = likeness,
    };
    bool ok = skim ? yd_skim_update(target->layer, target->names, &feed, desc, skim, error)
                   : yd_pyramid_update(target->layer, target->names, &feed, desc, error);
    for (int i = 0; i < desc->threads; i++) {
        yd_map_reader_close(world.workers[i].reader);
        yd_table_free_values(&world.workers[i].digests);
        yd_cluster_destroy(world.workers[i].cluster, counts);
    }
    free(world.workers);
    return ok;
}
