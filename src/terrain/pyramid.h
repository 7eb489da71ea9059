/* pyramid.h: brings every level of a layer up to date with a feed of nodes.
 * Work goes cluster by cluster, so memory does not follow the size of the world, and only sections
 * whose fingerprints changed are rebuilt, with those above them. A kill loses only recent work. */
#ifndef YD_PYRAMID_H
#define YD_PYRAMID_H

#include "base/jobs.h"
#include "base/table.h"
#include "terrain/draft.h"
#include "terrain/key_sets.h"
#include "terrain/layer.h"

/* A cluster is the space of one level 2 section: 4 × 4 × 4 sections of level 0. */
enum { YD_CLUSTER_LEVEL = 2, YD_CLUSTER_SECTIONS = 64 };

/* Which of its cluster's sections a level 0 section is. */
static inline int yd_cluster_slot(yd_key key) {
    return (key.at[YD_X] & 3) | (key.at[YD_Y] & 3) << 2 | (key.at[YD_Z] & 3) << 4;
}

/* Where nodes come from. Calls with different `worker` numbers come at the same time. */
typedef struct yd_feed {
    void *context;
    /* Differs whenever anything in the feed may. While it stays the same, nothing is called. */
    uint64_t stamp;
    /* Puts the packed key of each cluster that may hold nodes. */
    bool (*list)(void *context, yd_table *clusters, yd_error *error);
    /* Sets each section's fingerprint, by slot, and leaves at 0 those that are not there. */
    bool (*survey)(void *context, int worker, yd_key cluster, uint64_t *fingerprints,
                   yd_error *error);
    /* Writes into a cleared draft one section of the cluster that this worker surveyed last. */
    bool (*fill)(void *context, int worker, yd_key section, yd_draft *draft, yd_error *error);
    /* These two are for a feed whose stamps are odd and only go up, and are otherwise null. The
     * first is asked once the layer is ours to write, since another process may have gone past
     * `stamp` meanwhile. It gives the stamp that the layer is to reach from `stored`, which is 0 if
     * it has none. The second is like `list`, for the clusters that changed between those. */
    bool (*choose_stamp)(void *context, uint64_t stored, uint64_t *stamp, yd_error *error);
    bool (*list_between)(void *context, uint64_t stored, uint64_t stamp, yd_table *clusters,
                         yd_error *error);
    /* These two only save time, and may be null. The first stands in for `survey`, after `list`. It
     * is given the fingerprints that the cluster had, and `fill` follows only for those it changes.
     * The second is asked before `fill`, which may then not be called: it is a number that only
     * sections filled alike share, or else 0. */
    bool (*survey_again)(void *context, int worker, yd_key cluster, uint64_t *fingerprints,
                         yd_error *error);
    uint64_t (*likeness)(void *context, int worker, yd_key section);
} yd_feed;

typedef struct yd_pyramid_desc {
    int threads; /* at least 1 */
    yd_progress progress;
    yd_changes *changes; /* added to, if not null */
    bool in_steps;       /* a feed that can, stops after a little, so that this is soon seen */
} yd_pyramid_desc;

[[nodiscard]] bool yd_pyramid_update(yd_cache *layer, yd_names *names, const yd_feed *feed,
                                     const yd_pyramid_desc *desc, yd_error *error);

/* Finds whether an update would have nothing to do. */
[[nodiscard]] bool yd_pyramid_matches(yd_cache *layer, const yd_feed *feed, bool *matches,
                                      yd_error *error);

/* What the feed's `survey` gave when the cluster was built. */
[[nodiscard]] bool yd_pyramid_fingerprints(yd_cache *layer, yd_key cluster, uint64_t *fingerprints,
                                           yd_error *error);

/* The rest do the same in parts, for a caller that itself keeps track of what is out of date, and
 * that begins and commits the writing. A table holds packed keys. */

/* Puts each cluster that the layer has ever held. */
[[nodiscard]] bool yd_pyramid_list_clusters(yd_cache *layer, yd_table *clusters, yd_error *error);

/* Brings the clusters up to date, and puts in their place the parents of those that changed. Of the
 * feed, it needs only `survey` and `fill`. */
[[nodiscard]] bool yd_pyramid_update_clusters(yd_cache *layer, yd_names *names, const yd_feed *feed,
                                              const yd_pyramid_desc *desc, yd_table *clusters,
                                              yd_error *error);

/* Rebuilds those parents and all above them, and empties the table. */
[[nodiscard]] bool yd_pyramid_update_above(yd_cache *layer, yd_names *names,
                                           const yd_pyramid_desc *desc, yd_table *parents,
                                           yd_error *error);

#endif
