/* mask_feed.h: the feed of a masked pyramid. It reads each cluster with its margin, and gives only
 * what may be shown.
 * Threads: as yd_feed. The other calls are for one thread, between updates. */
#ifndef YD_MASK_FEED_H
#define YD_MASK_FEED_H

#include "luanti/map.h"
#include "serve/edits.h"
#include "serve/prepared.h"
#include "sources/cluster.h"

/* Raise this with any change to what masking makes of the same blocks. */
constexpr uint64_t YD_MASK_VERSION = 2;

typedef struct yd_mask_feed yd_mask_feed;

/* All are borrowed for as long as the feed lives. */
typedef struct yd_mask_feed_desc {
    yd_map *map;
    const yd_edits *edits; /* which go over the map */
    const yd_serve_rules *rules;
    yd_names *names;
    yd_cache *cache;       /* where it remembers what it has made of each cluster */
    yd_prepared *prepared; /* is told of each name that is shown */
    int threads;
} yd_mask_feed_desc;

yd_mask_feed *yd_mask_feed_create(const yd_mask_feed_desc *desc);

/* Adds what it has read to `counts`. */
void yd_mask_feed_destroy(yd_mask_feed *feed, yd_block_counts *counts);

/* For yd_pyramid_update_clusters. */
yd_feed yd_mask_feed_calls(yd_mask_feed *feed);

/* True once the map could not be read, as opposed to any other failure. */
bool yd_mask_feed_lost_map(const yd_mask_feed *feed);

/* Puts the key of each cluster that has the block within it, or within its margin. */
void yd_note_clusters_around(yd_block_position block, yd_table *clusters);

#endif
