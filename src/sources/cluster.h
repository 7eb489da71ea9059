/* cluster.h: the mapblocks of one cluster, copied out of a map or a store so that no lock is held
 * while they are decoded. It is the half of a feed that both have in common.
 * Threads: a cluster serves one thread at a time, so give each worker its own. */
#ifndef YD_CLUSTER_H
#define YD_CLUSTER_H

#include "sources/blocks.h"
#include "terrain/pyramid.h"

enum { YD_CLUSTER_BLOCKS = 8 }; /* along each axis */

typedef struct yd_block_counts {
    uint64_t read;    /* taken in, because their sections had changed */
    uint64_t damaged; /* of those */
} yd_block_counts;

typedef struct yd_cluster yd_cluster;

yd_cluster *yd_cluster_create(const yd_converter_desc *desc);

/* Adds what it has read to `counts`. */
void yd_cluster_destroy(yd_cluster *cluster, yd_block_counts *counts);

/* Puts the key of the cluster that the block is in. */
void yd_note_cluster_of(yd_block_position block, yd_table *clusters);

/* Empties the cluster, and returns the lowest block of `key`. */
yd_block_position yd_cluster_begin(yd_cluster *cluster, yd_key key);

/* Copies the block's data. A hash of 0 is worked out later, with no lock held. */
void yd_cluster_add(yd_cluster *cluster, yd_block_position position, yd_stored_block block);

/* These are those of yd_feed. `source` names it in an error. */
void yd_cluster_survey(yd_cluster *cluster, uint64_t *fingerprints);
uint64_t yd_cluster_likeness(yd_cluster *cluster, yd_key section);
[[nodiscard]] bool yd_cluster_fill(yd_cluster *cluster, yd_key section, const char *source,
                                   yd_draft *draft, yd_error *error);

#endif
