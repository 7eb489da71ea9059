/* A section's fingerprint is a hash of its blocks' bytes. Row ids would be cheaper to read, but
 * they miss blocks that an editor changed in place. */
#include "sources/world_feed.h"

#include "base/numbers.h"
#include "luanti/map.h"
#include "luanti/mapblock.h"
#include "sources/blocks.h"
#include "sources/caves.h"

#include <xxhash.h>

enum {
    CLUSTER_BLOCK_SHIFT = 3, /* a cluster is 8 blocks wide */
    MAX_ATTEMPTS = 3,
};

typedef struct copied_block {
    bool present;
    size_t start, size; /* in the worker's bytes */
    uint64_t hash;
} copied_block;

typedef struct worker_state {
    yd_map_reader *reader;
    yd_converter *converter;
    yd_block_counts counts;
    yd_bytes bytes;
    copied_block blocks[YD_CLUSTER_SECTIONS][YD_OCTANTS];
} worker_state;

typedef struct world_feed {
    const yd_map_file *file;
    yd_names *names;
    worker_state *workers;
} world_feed;

static worker_state *ready_worker(const world_feed *feed, int number, yd_error *error) {
    worker_state *worker = &feed->workers[number];
    if (!worker->converter) {
        worker->converter = yd_converter_create(feed->names);
        worker->reader = yd_map_reader_open(feed->file, error);
    }
    return worker->reader ? worker : NULL;
}

static yd_key key_above(yd_block_position block, int level) {
    int node[3];
    for (int axis = 0; axis < 3; axis++) {
        node[axis] = block.at[axis] * YD_BLOCK_WIDTH;
    }
    return yd_key_of_node(node, level);
}

static void note_cluster(void *context, yd_block_position position, const void *data, size_t size) {
    (void)data;
    (void)size;
    yd_table_put(context, yd_key_pack(key_above(position, YD_CLUSTER_LEVEL)), NULL);
}

static bool list(void *context, yd_table *clusters, yd_error *error) {
    worker_state *worker = ready_worker(context, 0, error);
    return worker && yd_map_list(worker->reader, note_cluster, clusters, error);
}

static void copy_block(void *context, yd_block_position position, const void *data, size_t size) {
    worker_state *worker = context;
    int slot = yd_cluster_slot(key_above(position, 0));
    int octant = (position.at[0] & 1) | (position.at[1] & 1) << 1 | (position.at[2] & 1) << 2;
    size = size <= YD_BLOCK_MAX_BYTES ? size : 0; /* which will count as damaged */
    worker->blocks[slot][octant] = (copied_block){true, worker->bytes.count, size, 0};
    yd_bytes_append(&worker->bytes, data, size);
}

static bool survey(void *context, int number, yd_key cluster, uint64_t *fingerprints,
                   yd_error *error) {
    worker_state *worker = ready_worker(context, number, error);
    if (!worker) {
        return false;
    }
    yd_block_position first;
    for (int axis = 0; axis < 3; axis++) {
        first.at[axis] = yd_key_first_node(cluster, axis) / YD_BLOCK_WIDTH;
    }
    worker->bytes.count = 0;
    memset(worker->blocks, 0, sizeof worker->blocks);
    if (!yd_map_read_cube(worker->reader, first, 1 << CLUSTER_BLOCK_SHIFT, copy_block, worker,
                          error)) {
        return false;
    }
    for (int slot = 0; slot < YD_CLUSTER_SECTIONS; slot++) {
        for (int octant = 0; octant < YD_OCTANTS; octant++) {
            copied_block *block = &worker->blocks[slot][octant];
            if (block->present) {
                block->hash = XXH3_64bits(worker->bytes.items + block->start, block->size) | 1;
                fingerprints[slot] += yd_scatter(block->hash + 2 * (uint64_t)octant);
            }
        }
    }
    return true;
}

static bool fill(void *context, int number, yd_key section, yd_draft *draft, yd_error *error) {
    const world_feed *feed = context;
    worker_state *worker = &feed->workers[number];
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        const copied_block *block = &worker->blocks[yd_cluster_slot(section)][octant];
        if (!block->present) {
            continue;
        }
        yd_stored_block stored = {worker->bytes.items + block->start, block->size, block->hash};
        yd_conversion result = yd_converter_run(worker->converter, &stored, octant, draft);
        if (result == YD_TOO_MANY_NAMES) {
            return yd_fail(error, "%s: the map has more than %d different node names",
                           feed->file->path, YD_MAX_NAMES);
        }
        worker->counts.read++;
        worker->counts.damaged += result == YD_DAMAGED;
    }
    yd_open_false_caves(draft, section);
    return true;
}

static bool update_once(const yd_map_file *file, yd_cache *layer, yd_names *names,
                        const yd_pyramid_desc *desc, yd_block_counts *counts, yd_error *error) {
    world_feed world = {file, names, YD_NEW(worker_state, (size_t)desc->threads)};
    yd_feed feed = {&world, file->stamp, list, survey, fill};
    bool ok = yd_pyramid_update(layer, names, &feed, desc, error);
    for (int i = 0; i < desc->threads; i++) {
        worker_state *worker = &world.workers[i];
        counts->read += worker->counts.read;
        counts->damaged += worker->counts.damaged;
        yd_map_reader_close(worker->reader);
        yd_converter_destroy(worker->converter);
        free(worker->bytes.items);
    }
    free(world.workers);
    return ok;
}

bool yd_world_feed_update(const char *map_path, yd_cache *layer, yd_names *names,
                          const yd_pyramid_desc *desc, yd_block_counts *counts, yd_error *error) {
    yd_map_file file;
    if (!yd_map_file_inspect(map_path, &file, error)) {
        return false;
    }
    for (int attempt = 1;; attempt++) {
        bool ok = update_once(&file, layer, names, desc, counts, error);
        /* These two are read without locks. If a server started meanwhile, what we read may have
         * been half written, so go over it again, with locks now that there is a log to hold them.
         */
        bool unlocked = file.journal == YD_MAP_WAL_IDLE || file.journal == YD_MAP_WAL_COPIED;
        uint64_t stamp = file.stamp;
        yd_error ignored;
        if (!unlocked || attempt == MAX_ATTEMPTS ||
            !yd_map_file_inspect(map_path, &file, &ignored) || file.stamp == stamp) {
            return ok;
        }
    }
}
