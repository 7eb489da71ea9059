#include "terrain/skim.h"

#include "base/numbers.h"
#include "terrain/pile.h"

#include <limits.h>

constexpr uint64_t HEADING_KEY = 2; /* absent during an update */

enum { BLOCK_WIDTH = 1 << YD_BLOCK_LEVEL };

typedef struct heading {
    uint64_t stamp;
    int low[2], high[2];
} heading;

typedef struct update {
    yd_cache *layer;
    yd_names *names;
    const yd_feed *feed; /* as in yd_skimmer_desc */
    yd_skimmer *skimmers[YD_MAX_THREADS];
    yd_keys clusters;
    YD_ARRAY(yd_pile) piles;
} update;

static yd_key pile_of(yd_key key) {
    int shift = YD_CLUSTER_LEVEL - key.level;
    return (yd_key){{key.at[YD_X] >> shift, 0, key.at[YD_Z] >> shift}, YD_CLUSTER_LEVEL};
}

bool yd_skim_may_have(const yd_skim *skim, yd_key square) {
    return yd_table_has(&skim->piles, yd_key_pack(pile_of(square)));
}

/* Those in the feed, and those that were in it and have gone. */
static bool list_piles(update *work, yd_error *error) {
    yd_table clusters = {};
    yd_table gone = {};
    bool ok = work->feed ? work->feed->list(work->feed->context, &clusters, error)
                         : yd_pyramid_list_clusters(work->layer, &clusters, error);
    ok = ok && yd_layer_list_kind(work->layer, YD_PILES, &gone, error);
    yd_keys_take_sorted(&clusters, &work->clusters);
    for (size_t i = 0; i < work->clusters.count; i++) {
        const yd_key *cluster = &work->clusters.items[i];
        uint64_t packed = yd_key_pack(pile_of(*cluster));
        if (i == 0 || packed != yd_key_pack(pile_of(cluster[-1]))) {
            YD_PUSH(work->piles, (yd_pile){.key = pile_of(*cluster), .clusters = cluster});
            yd_table_remove(&gone, packed);
        }
        work->piles.items[work->piles.count - 1].count++;
    }
    for (size_t i = 0; i < gone.capacity; i++) {
        if (gone.entries[i].key) {
            YD_PUSH(work->piles, (yd_pile){.key = yd_key_unpack(gone.entries[i].key)});
        }
    }
    yd_table_clear(&gone);
    return ok;
}

static void take_in(heading *head, yd_key cluster, const yd_sighting *seen) {
    for (int i = 0; i < 2 && seen->known[i]; i++) {
        int first = yd_key_first_node(cluster, i ? YD_Z : YD_X);
        int end = first + (32 - __builtin_clz(seen->known[i])) * BLOCK_WIDTH;
        head->low[i] = yd_min(head->low[i], first + __builtin_ctz(seen->known[i]) * BLOCK_WIDTH);
        head->high[i] = yd_max(head->high[i], end - 1);
    }
}

/* Known mapblocks count if their section at YD_BLOCK_LEVEL holds matter. The first pass finds those
 * sections. */
static void measure(const update *work, heading *head) {
    yd_table with_matter = {};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < work->piles.count; i++) {
            const yd_pile *pile = &work->piles.items[i];
            for (size_t depth = 0; depth < yd_pile_depth_seen(pile); depth++) {
                const yd_sighting *seen = yd_pile_sighting(pile, depth);
                yd_key above = yd_key_parent(yd_key_parent(yd_pile_cluster(pile, depth)));
                if (pass == 0 && seen->has_matter) {
                    yd_keys_put(&with_matter, above);
                } else if (pass == 1 && yd_table_has(&with_matter, yd_key_pack(above))) {
                    take_in(head, yd_pile_cluster(pile, depth), seen);
                }
            }
        }
    }
    yd_table_clear(&with_matter);
}

static bool update_pile(void *context, int worker, size_t job, yd_error *error) {
    const update *work = context;
    return yd_pile_update(work->skimmers[worker], &work->piles.items[job], error);
}

static bool update_piles(update *work, const yd_pyramid_desc *desc, heading *head,
                         yd_error *error) {
    for (int i = 0; i < desc->threads; i++) {
        work->skimmers[i] =
            yd_skimmer_create(&(yd_skimmer_desc){work->layer, work->names, work->feed, i});
    }
    bool ok = list_piles(work, error);
    yd_jobs jobs = {work->piles.count, desc->threads, update_pile, work, desc->progress};
    ok = ok && yd_jobs_run(&jobs, error);
    if (ok) {
        measure(work, head);
    }
    for (int i = 0; i < desc->threads; i++) {
        yd_skimmer_destroy(work->skimmers[i]);
    }
    for (size_t i = 0; i < work->piles.count; i++) {
        free(work->piles.items[i].record.items);
    }
    free(work->piles.items);
    free(work->clusters.items);
    return ok;
}

/* With the layer ours to write. A pyramid that is up to date is quicker to read than the feed. */
static bool catch_up(update work, const yd_pyramid_desc *desc, heading *head, yd_error *error) {
    bool has_pyramid = false;
    if (!yd_pyramid_matches(work.layer, work.feed, &has_pyramid, error)) {
        return false;
    }
    *head = (heading){work.feed->stamp | 1, {INT_MAX, INT_MAX}, {INT_MIN, INT_MIN}};
    work.feed = has_pyramid ? nullptr : work.feed;
    return yd_cache_put_one(work.layer, HEADING_KEY, nullptr, 0, error) &&
           update_piles(&work, desc, head, error) &&
           yd_cache_put_one(work.layer, HEADING_KEY, head, sizeof *head, error) &&
           yd_cache_commit(work.layer, error);
}

bool yd_skim_update(yd_cache *layer, yd_names *names, const yd_feed *feed,
                    const yd_pyramid_desc *desc, yd_skim *skim, yd_error *error) {
    heading head;
    bool ok = yd_cache_get_fixed(layer, HEADING_KEY, &head, sizeof head, error);
    if (ok && head.stamp != (feed->stamp | 1)) {
        ok = yd_cache_begin_writing(layer, error) &&
             catch_up((update){.layer = layer, .names = names, .feed = feed}, desc, &head, error);
        yd_cache_end_writing(layer);
    }
    memcpy(skim->low, head.low, sizeof head.low);
    memcpy(skim->high, head.high, sizeof head.high);
    return ok && yd_layer_list_kind(layer, YD_PILES, &skim->piles, error);
}
