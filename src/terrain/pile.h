/* pile.h: the clusters that lie one above another, looked through from the top until no column is
 * open. Part of a skim.
 * Threads: a skimmer serves one thread at a time, so give each worker its own. */
#ifndef YD_PILE_H
#define YD_PILE_H

#include "terrain/pyramid.h"
#include "terrain/record_kinds.h"

typedef struct yd_sighting {
    uint8_t has_matter;
    uint8_t known[2]; /* a bit for each mapblock along x, and along z, that has known nodes */
} yd_sighting;

typedef struct yd_pile {
    yd_key key;             /* its y is 0 */
    const yd_key *clusters; /* from the bottom up; none, if it has gone */
    size_t count;
    yd_bytes record;
} yd_pile;

static inline yd_key yd_pile_cluster(const yd_pile *pile, size_t depth) {
    return pile->clusters[pile->count - 1 - depth];
}

static inline size_t yd_pile_depth_seen(const yd_pile *pile) {
    size_t size = pile->record.count;
    return size > sizeof(uint64_t) ? (size - sizeof(uint64_t)) / sizeof(yd_sighting) : 0;
}

static inline const yd_sighting *yd_pile_sighting(const yd_pile *pile, size_t depth) {
    return (const yd_sighting *)(pile->record.items + sizeof(uint64_t)) + depth;
}

typedef struct yd_skimmer yd_skimmer;

typedef struct yd_skimmer_desc {
    yd_cache *layer;
    yd_names *names;
    const yd_feed *feed; /* if null, the nodes are those of the layer's own pyramid */
    int worker;
} yd_skimmer_desc;

yd_skimmer *yd_skimmer_create(const yd_skimmer_desc *desc);
void yd_skimmer_destroy(yd_skimmer *skimmer);

/* Gives the pile its record. If it has changed, that is stored together with its squares' tops. */
[[nodiscard]] bool yd_pile_update(yd_skimmer *skimmer, yd_pile *pile, yd_error *error);

#endif
