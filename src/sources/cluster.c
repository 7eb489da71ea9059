#include "sources/cluster.h"

#include "luanti/mapblock.h"
#include "sources/caves.h"
#include "sources/digests.h"

typedef struct copied_block {
    bool present;
    size_t start; /* in the cluster's bytes */
    yd_stored_block block;
} copied_block;

struct yd_cluster {
    yd_converter *converter;
    bool is_sparse;
    yd_block_counts counts;
    yd_table damaged; /* the fingerprints of sections that had a damaged block */
    uint64_t counted; /* a bit for each slot whose blocks are in `counts` */
    uint64_t fingerprints[YD_CLUSTER_SECTIONS];
    yd_bytes bytes;
    copied_block blocks[YD_CLUSTER_SECTIONS][YD_OCTANTS];
};

yd_cluster *yd_cluster_create(const yd_converter_desc *desc) {
    yd_cluster *cluster = YD_NEW(yd_cluster, 1);
    cluster->converter = yd_converter_create(desc);
    cluster->is_sparse = desc->is_sparse;
    return cluster;
}

void yd_cluster_destroy(yd_cluster *cluster, yd_block_counts *counts) {
    if (cluster) {
        counts->read += cluster->counts.read;
        counts->damaged += cluster->counts.damaged;
        yd_converter_destroy(cluster->converter);
        yd_table_clear(&cluster->damaged);
        free(cluster->bytes.items);
        free(cluster);
    }
}

void yd_note_cluster_of(yd_block_position block, yd_table *clusters) {
    yd_keys_put(clusters, yd_key_of_block(block, YD_CLUSTER_LEVEL));
}

yd_block_position yd_cluster_begin(yd_cluster *cluster, yd_key key) {
    cluster->bytes.count = 0;
    cluster->counted = 0;
    memset(cluster->blocks, 0, sizeof cluster->blocks);
    yd_block_position first;
    for (int axis = 0; axis < 3; axis++) {
        first.at[axis] = yd_key_first_node(key, axis) / YD_BLOCK_WIDTH;
    }
    return first;
}

static copied_block *block_at(yd_cluster *cluster, yd_block_position position) {
    int slot = yd_cluster_slot(yd_key_of_block(position, 0));
    return &cluster->blocks[slot][yd_octant_of_block(position)];
}

void yd_cluster_add(yd_cluster *cluster, yd_block_position position, yd_stored_block block) {
    block.size =
        block.size <= YD_BLOCK_MAX_BYTES ? block.size : 0; /* which will count as damaged */
    *block_at(cluster, position) = (copied_block){true, cluster->bytes.count, block};
    yd_bytes_append(&cluster->bytes, block.data, block.size);
}

/* Servers do not send blocks of air, and no side is drawn against the unknown, so a cliff or a
 * crown that ends at a block's edge would be open there. But what the sun shines down through is
 * air. */
static void add_sky(yd_cluster *cluster, int x, int z) {
    for (int y = 1; y < YD_CLUSTER_BLOCKS; y++) {
        copied_block *below = block_at(cluster, (yd_block_position){{x, y - 1, z}});
        copied_block *here = block_at(cluster, (yd_block_position){{x, y, z}});
        if (here->present || !below->present) {
            continue;
        }
        below->block.data = cluster->bytes.items + below->start;
        if (below->block.is_sky || yd_converter_is_open_above(cluster->converter, &below->block)) {
            *here = (copied_block){.present = true, .block = {.hash = 1, .is_sky = true}};
        }
    }
}

void yd_cluster_survey(yd_cluster *cluster, uint64_t *fingerprints) {
    for (int i = 0; cluster->is_sparse && i < YD_CLUSTER_BLOCKS * YD_CLUSTER_BLOCKS; i++) {
        add_sky(cluster, i % YD_CLUSTER_BLOCKS, i / YD_CLUSTER_BLOCKS);
    }
    for (int slot = 0; slot < YD_CLUSTER_SECTIONS; slot++) {
        for (int octant = 0; octant < YD_OCTANTS; octant++) {
            copied_block *copy = &cluster->blocks[slot][octant];
            yd_stored_block *block = &copy->block;
            if (copy->present) {
                block->data = cluster->bytes.items + copy->start;
                block->hash =
                    block->hash ? block->hash : yd_hash_of_block(block->data, block->size);
                fingerprints[slot] += yd_share_of_fingerprint(block->hash, octant);
            }
        }
    }
    memcpy(cluster->fingerprints, fingerprints, sizeof cluster->fingerprints);
}

static void count_blocks(yd_cluster *cluster, int slot) {
    for (int octant = 0; !(cluster->counted >> slot & 1) && octant < YD_OCTANTS; octant++) {
        const copied_block *copy = &cluster->blocks[slot][octant];
        cluster->counts.read += copy->present && !copy->block.is_sky;
    }
    cluster->counted |= (uint64_t)1 << slot;
}

/* Damage is counted only by filling, and false caves are opened differently above the sea. */
uint64_t yd_cluster_likeness(yd_cluster *cluster, yd_key section) {
    uint64_t fingerprint = cluster->fingerprints[yd_cluster_slot(section)];
    count_blocks(cluster, yd_cluster_slot(section));
    return yd_table_has(&cluster->damaged, fingerprint) ? 0 : fingerprint + (section.at[YD_Y] >= 0);
}

bool yd_cluster_fill(yd_cluster *cluster, yd_key section, const char *source, yd_draft *draft,
                     yd_error *error) {
    int slot = yd_cluster_slot(section);
    count_blocks(cluster, slot);
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        const copied_block *copy = &cluster->blocks[slot][octant];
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
        if (result == YD_DAMAGED) {
            cluster->counts.damaged++;
            yd_table_put(&cluster->damaged, cluster->fingerprints[slot], nullptr);
        }
    }
    yd_open_false_caves(draft, section);
    return true;
}
