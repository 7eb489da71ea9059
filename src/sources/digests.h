/* digests.h: finds which sections of a map have changed, from its blocks in any order.
 *
 * A section's fingerprint is a sum over its blocks' bytes. Row numbers would be cheaper to read,
 * but they miss blocks that were deleted, or that an editor changed in place. A cluster's digest
 * sums its fingerprints again, slab by slab along each axis. So one can be made either from a sweep
 * of the map or from what the cache has, and the slabs that differ enclose every change.
 *
 * Threads: one at a time, but any number may compare. */
#ifndef YD_DIGESTS_H
#define YD_DIGESTS_H

#include "base/numbers.h"
#include "luanti/place.h"
#include "terrain/pyramid.h"

/* The section of that level which the block is in. */
static inline yd_key yd_key_of_block(yd_block_position block, int level) {
    int node[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        node[axis] = block.at[axis] * YD_BLOCK_WIDTH;
    }
    return yd_key_of_node(node, level);
}

static inline int yd_octant_of_block(yd_block_position block) {
    return (block.at[0] & 1) | (block.at[1] & 1) << 1 | (block.at[2] & 1) << 2;
}

uint64_t yd_hash_of_block(const void *data, size_t size); /* never 0 */

static inline uint64_t yd_share_of_fingerprint(uint64_t hash, int octant) {
    return yd_scatter(hash + 2 * (uint64_t)octant);
}

/* Some of a cluster's sections, from `low` up to `high`. */
typedef struct yd_section_box {
    int low[3], high[3];
} yd_section_box;

constexpr yd_section_box YD_WHOLE_CLUSTER = {.high = {4, 4, 4}};

bool yd_section_box_has(yd_section_box box, int slot);

/* All zeroes is empty. */
typedef struct yd_digests {
    yd_table by_cluster;
} yd_digests;

void yd_digests_destroy(yd_digests *digests);
void yd_digests_add_block(yd_digests *digests, yd_block_position block, const void *data,
                          size_t size);

/* Adds the blocks of `other`, which is left empty. */
void yd_digests_absorb(yd_digests *digests, yd_digests *other);

/* Puts the packed key of each cluster that has a block. */
void yd_digests_list(const yd_digests *digests, yd_table *clusters);

/* True unless the cluster's blocks give these fingerprints. `box` encloses those that differ. */
bool yd_digests_differ(const yd_digests *digests, yd_key cluster, const uint64_t *fingerprints,
                       yd_section_box *box);

#endif
