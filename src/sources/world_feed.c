#include "sources/world_feed.h"

#include "luanti/map.h"

typedef struct worker_state {
    yd_map_reader *reader;
    yd_cluster *cluster;
} worker_state;

typedef struct world_feed {
    const yd_map_file *file;
    const yd_converter_desc *target;
    worker_state *workers;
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

bool yd_world_feed_update(const char *map_path, const yd_converter_desc *target,
                          const yd_pyramid_desc *desc, yd_skim *skim, yd_block_counts *counts,
                          yd_error *error) {
    yd_map_file file;
    if (!yd_map_file_inspect(map_path, &file, error)) {
        return false;
    }
    world_feed world = {&file, target, YD_NEW(worker_state, (size_t)desc->threads)};
    yd_feed feed = {&world, file.stamp, list, survey, fill, nullptr, nullptr};
    bool ok = skim ? yd_skim_update(target->layer, target->names, &feed, desc, skim, error)
                   : yd_pyramid_update(target->layer, target->names, &feed, desc, error);
    for (int i = 0; i < desc->threads; i++) {
        yd_map_reader_close(world.workers[i].reader);
        yd_cluster_destroy(world.workers[i].cluster, counts);
    }
    free(world.workers);
    return ok;
}
