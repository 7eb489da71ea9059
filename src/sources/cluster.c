/* A section's fingerprint is a hash of its blocks' bytes. Row ids would be cheaper to read, but
 * they miss blocks that an editor changed in place. */
#include "sources/cluster.h"

#include "base/numbers.h"
#include "luanti/mapblock.h"
#include "sources/caves.h"

#include <xxhash.h>

typedef struct copied_block {
    bool present;
    size_t start; /* in the cluster's bytes */
    yd_stored_block block;
} copied_block;

struct yd_cluster {
    yd_converter *converter;
    yd_block_counts counts;
    yd_bytes bytes;
    copied_block blocks[YD_CLUSTER_SECTIONS][YD_OCTANTS];
};

yd_cluster *yd_cluster_create(const yd_converter_desc *desc) {
    yd_cluster *cluster = YD_NEW(yd_cluster, 1);
    cluster->converter = yd_converter_create(desc);
    return cluster;
}

void yd_cluster_destroy(yd_cluster *cluster, yd_block_counts *counts) {
    if (cluster) {
        counts->read += cluster->counts.read;
        counts->damaged += cluster->counts.damaged;
        yd_converter_destroy(cluster->converter);
        free(cluster->bytes.items);
        free(cluster);
    }
}

static yd_key key_above(yd_block_position block, int level) {
    int node[3];
    for (int axis = 0; axis < 3; axis++) {
        node[axis] = block.at[axis] * YD_BLOCK_WIDTH;
    }
    return yd_key_of_node(node, level);
}

void yd_note_cluster_of(yd_block_position block, yd_table *clusters) {
    yd_table_put(clusters, yd_key_pack(key_above(block, YD_CLUSTER_LEVEL)), nullptr);
}

yd_block_position yd_cluster_begin(yd_cluster *cluster, yd_key key) {
    cluster->bytes.count = 0;
    memset(cluster->blocks, 0, sizeof cluster->blocks);
    yd_block_position first;
    for (int axis = 0; axis < 3; axis++) {
        first.at[axis] = yd_key_first_node(key, axis) / YD_BLOCK_WIDTH;
    }
    return first;
}

void yd_cluster_add(yd_cluster *cluster, yd_block_position position, yd_stored_block block) {
    int slot = yd_cluster_slot(key_above(position, 0));
    int octant = (position.at[0] & 1) | (position.at[1] & 1) << 1 | (position.at[2] & 1) << 2;
    block.size =
        block.size <= YD_BLOCK_MAX_BYTES ? block.size : 0; /* which will count as damaged */
    cluster->blocks[slot][octant] = (copied_block){true, cluster->bytes.count, block};
    yd_bytes_append(&cluster->bytes, block.data, block.size);
}

void yd_cluster_survey(yd_cluster *cluster, uint64_t *fingerprints) {
    for (int slot = 0; slot < YD_CLUSTER_SECTIONS; slot++) {
        for (int octant = 0; octant < YD_OCTANTS; octant++) {
            copied_block *copy = &cluster->blocks[slot][octant];
            yd_stored_block *block = &copy->block;
            if (copy->present) {
                block->data = cluster->bytes.items + copy->start;
                block->hash = block->hash ? block->hash : XXH3_64bits(block->data, block->size) | 1;
                fingerprints[slot] += yd_scatter(block->hash + 2 * (uint64_t)octant);
            }
        }
    }
}

bool yd_cluster_fill(yd_cluster *cluster, yd_key section, const char *source, yd_draft *draft,
                     yd_error *error) {
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        const copied_block *copy = &cluster->blocks[yd_cluster_slot(section)][octant];
        if (!copy->present) {
            continue;
        }
        yd_conversion result =
            yd_converter_run(cluster->converter, &copy->block, octant, draft, error);
        if (result == YD_CACHE_FAILED) {
            return false;
        }
        if (result == YD_TOO_MANY_NAMES) {
            return yd_fail(error, "%s: the map has more than %d different node names", source,
                           YD_MAX_NAMES);
        }
        cluster->counts.read += !copy->block.is_sky;
        cluster->counts.damaged += result == YD_DAMAGED;
    }
    yd_open_false_caves(draft, section);
    return true;
}
