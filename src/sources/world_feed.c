#include "sources/world_feed.h"

#include "sources/digests.h"

typedef struct worker_state {
    yd_map_reader *reader;
    yd_cluster *cluster;
    yd_digests digests; /* of the blocks that it met in the sweep */
} worker_state;

typedef struct world_feed {
    yd_map *map;
    const yd_converter_desc *target;
    const yd_pyramid_desc *desc;
    worker_state *workers;
    bool swept; /* and the first worker has the whole digests */
} world_feed;

static worker_state *ready_worker(const world_feed *feed, int number) {
    worker_state *worker = &feed->workers[number];
    if (!worker->cluster) {
        worker->cluster = yd_cluster_create(feed->target);
        worker->reader = yd_map_reader_open(feed->map);
    }
    return worker;
}

static void note_cluster(void *context, yd_block_position position, const void *, size_t) {
    yd_note_cluster_of(position, context);
}

static bool list(void *context, yd_table *clusters, yd_error *error) {
    return yd_map_list(ready_worker(context, 0)->reader, note_cluster, clusters, error);
}

static void digest_block(void *digests, yd_block_position position, const void *data, size_t size) {
    yd_digests_add_block(digests, position, data, size);
}

/* With nothing to compare its digests with, a sweep would only fetch the map twice. */
static bool is_worth_sweeping(const world_feed *feed, bool *worth, yd_error *error) {
    yd_table known = {};
    *worth = !yd_map_lists_more_cheaply(feed->map);
    bool ok = *worth || yd_pyramid_list_clusters(feed->target->layer, &known, error);
    *worth |= known.count > 0;
    yd_table_clear(&known);
    return ok;
}

/* It goes by what every block holds, so it does not matter how they came to change. */
static bool sweep_or_list(void *context, yd_table *clusters, yd_error *error) {
    world_feed *feed = context;
    void *digests[YD_MAX_THREADS];
    for (int i = 0; i < feed->desc->threads; i++) {
        digests[i] = &feed->workers[i].digests;
    }
    yd_map_sweep_desc sweep = {feed->desc->threads, feed->desc->progress, digest_block, digests};
    bool worth = false;
    if (!is_worth_sweeping(feed, &worth, error) ||
        (worth && !yd_map_sweep(ready_worker(feed, 0)->reader, &sweep, &feed->swept, error))) {
        return false;
    }
    if (!feed->swept) {
        return list(feed, clusters, error);
    }
    for (int i = 1; i < feed->desc->threads; i++) {
        yd_digests_absorb(&feed->workers[0].digests, &feed->workers[i].digests);
    }
    yd_digests_list(&feed->workers[0].digests, clusters);
    return true;
}

static void copy_block(void *context, yd_block_position position, const void *data, size_t size) {
    yd_cluster_add(context, position, (yd_stored_block){.data = data, .size = size});
}

/* Sets the fingerprints of the sections in `box`, and leaves the others. */
static bool survey_box(const world_feed *feed, int number, yd_key key, yd_section_box box,
                       uint64_t *fingerprints, yd_error *error) {
    worker_state *worker = ready_worker(feed, number);
    yd_block_position first = yd_cluster_begin(worker->cluster, key);
    int widths[3];
    for (int axis = 0; axis < 3; axis++) {
        first.at[axis] += 2 * box.low[axis];
        widths[axis] = 2 * (box.high[axis] - box.low[axis]);
    }
    if (!yd_map_read_box(worker->reader, first, widths, copy_block, worker->cluster, error)) {
        return false;
    }
    uint64_t found[YD_CLUSTER_SECTIONS] = {};
    yd_cluster_survey(worker->cluster, found);
    for (int slot = 0; slot < YD_CLUSTER_SECTIONS; slot++) {
        fingerprints[slot] = yd_section_box_has(box, slot) ? found[slot] : fingerprints[slot];
    }
    return true;
}

static bool survey(void *context, int number, yd_key key, uint64_t *fingerprints, yd_error *error) {
    return survey_box(context, number, key, YD_WHOLE_CLUSTER, fingerprints, error);
}

static bool survey_again(void *context, int number, yd_key key, uint64_t *fingerprints,
                         yd_error *error) {
    const world_feed *feed = context;
    yd_section_box box = YD_WHOLE_CLUSTER;
    if (feed->swept && !yd_digests_differ(&feed->workers[0].digests, key, fingerprints, &box)) {
        return true;
    }
    return survey_box(feed, number, key, box, fingerprints, error);
}

static bool fill(void *context, int number, yd_key section, yd_draft *draft, yd_error *error) {
    const world_feed *feed = context;
    return yd_cluster_fill(feed->workers[number].cluster, section, yd_map_name(feed->map), draft,
                           error);
}

static uint64_t likeness(void *context, int number, yd_key section) {
    const world_feed *feed = context;
    return yd_cluster_likeness(feed->workers[number].cluster, section);
}

bool yd_world_feed_update(yd_map *map, const yd_converter_desc *target, const yd_pyramid_desc *desc,
                          yd_skim *skim, yd_block_counts *counts, yd_error *error) {
    uint64_t stamp = 0;
    if (yd_map_look(map, &stamp, error) != YD_MAP_FOUND) {
        return false;
    }
    world_feed world = {map, target, desc, YD_NEW(worker_state, (size_t)desc->threads), false};
    yd_feed feed = {
        .context = &world,
        .stamp = stamp,
        /* A skim reads only the top of the world, and a sweep knows nothing of inferred sky. */
        .list = skim || target->is_sparse ? list : sweep_or_list,
        .survey = survey,
        .fill = fill,
        .survey_again = survey_again,
        .likeness = likeness,
    };
    bool ok = skim ? yd_skim_update(target->layer, target->names, &feed, desc, skim, error)
                   : yd_pyramid_update(target->layer, target->names, &feed, desc, error);
    for (int i = 0; i < desc->threads; i++) {
        yd_map_reader_close(world.workers[i].reader);
        yd_digests_destroy(&world.workers[i].digests);
        yd_cluster_destroy(world.workers[i].cluster, counts);
    }
    free(world.workers);
    return ok;
}
