/* Beside its sections, a layer that follows a feed holds two kinds of record:
 *
 *     STAMP_KEY                       the stamp of the feed that it matches; absent in an update
 *     YD_FINGERPRINTS | cluster key   the fingerprints that the cluster's sections were built from
 */
#include "terrain/pyramid.h"

#include "terrain/builder.h"

constexpr uint64_t STAMP_KEY = 1;

typedef struct update {
    yd_cache *layer;
    const yd_feed *feed;
    const yd_pyramid_desc *desc;
    yd_names *names;
    bool suspect; /* the levels above clusters are, since the last update did not finish */
    bool sound;   /* we know that it did finish */
    yd_builder *builders[YD_MAX_THREADS];
    yd_keys jobs;
    bool *job_changed;
} update;

bool yd_pyramid_fingerprints(yd_cache *layer, yd_key cluster, uint64_t *fingerprints,
                             yd_error *error) {
    return yd_cache_get_fixed(layer, YD_FINGERPRINTS | yd_key_pack(cluster), fingerprints,
                              YD_CLUSTER_SECTIONS * sizeof *fingerprints, error);
}

static bool update_cluster(void *context, int worker, size_t job, yd_error *error) {
    const update *work = context;
    return yd_builder_update_cluster(work->builders[worker], work->jobs.items[job],
                                     &work->job_changed[job], error);
}

static bool update_from_children(void *context, int worker, size_t job, yd_error *error) {
    const update *work = context;
    return yd_builder_reduce(work->builders[worker], work->jobs.items[job], &work->job_changed[job],
                             error);
}

/* Makes a job of each key, in an order that keeps neighbours together, and empties `keys`. */
static void set_jobs(update *work, yd_table *keys) {
    yd_keys_take_sorted(keys, &work->jobs);
    free(work->job_changed);
    work->job_changed = YD_NEW(bool, work->jobs.count + 1);
}

static void hire_builders(update *work) {
    for (int i = 0; i < work->desc->threads; i++) {
        work->builders[i] = yd_builder_create(&(yd_builder_desc){
            work->layer, work->names, work->feed, i, work->desc->changes, work->sound});
    }
}

/* `stale` holds keys of the first level, and is left with those of the level after the last. */
static bool update_levels(update work, int first, int last, yd_table *stale, yd_error *error) {
    bool ok = true;
    hire_builders(&work);
    for (int level = first; ok && level <= last; level++) {
        set_jobs(&work, stale);
        yd_jobs jobs = {work.jobs.count, work.desc->threads, update_from_children, &work, {0}};
        if (level == YD_CLUSTER_LEVEL) {
            jobs.run = update_cluster;
            jobs.progress = work.desc->progress;
        }
        ok = yd_jobs_run(&jobs, error);
        for (size_t job = 0; level < YD_TOP_LEVEL && job < work.jobs.count; job++) {
            if (work.job_changed[job] || work.suspect) {
                yd_keys_put(stale, yd_key_parent(work.jobs.items[job]));
            }
        }
    }
    for (int i = 0; i < work.desc->threads; i++) {
        yd_builder_destroy(work.builders[i]);
    }
    free(work.jobs.items);
    free(work.job_changed);
    return ok;
}

bool yd_pyramid_list_clusters(yd_cache *layer, yd_table *clusters, yd_error *error) {
    yd_record_keys stored = {};
    bool ok = yd_cache_list(layer, YD_FINGERPRINTS, 2 * YD_FINGERPRINTS - 1, &stored, error);
    for (size_t i = 0; i < stored.count; i++) {
        yd_table_put(clusters, stored.items[i] - YD_FINGERPRINTS, nullptr);
    }
    free(stored.items);
    return ok;
}

bool yd_pyramid_update_clusters(yd_cache *layer, yd_names *names, const yd_feed *feed,
                                const yd_pyramid_desc *desc, yd_table *clusters, yd_error *error) {
    update work = {.layer = layer, .feed = feed, .desc = desc, .names = names};
    return update_levels(work, YD_CLUSTER_LEVEL, YD_CLUSTER_LEVEL, clusters, error);
}

bool yd_pyramid_update_above(yd_cache *layer, yd_names *names, const yd_pyramid_desc *desc,
                             yd_table *parents, yd_error *error) {
    update work = {.layer = layer, .desc = desc, .names = names};
    return update_levels(work, YD_CLUSTER_LEVEL + 1, YD_TOP_LEVEL, parents, error);
}

/* Those in the feed, and those that were in it and may have gone. */
static bool list_clusters(const update *work, uint64_t stored, uint64_t stamp, yd_table *clusters,
                          yd_error *error) {
    const yd_feed *feed = work->feed;
    if (feed->list_between && stored != 0 && stored < stamp) {
        return feed->list_between(feed->context, stored, stamp, clusters, error);
    }
    return feed->list(feed->context, clusters, error) &&
           yd_pyramid_list_clusters(work->layer, clusters, error);
}

/* A stamp of 0 removes it. */
static bool commit_stamp(yd_cache *layer, uint64_t stamp, yd_error *error) {
    return yd_cache_put_one(layer, STAMP_KEY, &stamp, stamp ? sizeof stamp : 0, error) &&
           yd_cache_commit(layer, error);
}

static bool run_update(const update *work, uint64_t stored, uint64_t stamp, yd_error *error) {
    yd_table stale = {};
    bool ok = commit_stamp(work->layer, 0, error) &&
              list_clusters(work, stored, stamp, &stale, error) &&
              update_levels(*work, YD_CLUSTER_LEVEL, YD_TOP_LEVEL, &stale, error) &&
              commit_stamp(work->layer, stamp, error);
    yd_table_clear(&stale);
    return ok;
}

static bool catch_up(yd_cache *layer, yd_names *names, const yd_feed *feed,
                     const yd_pyramid_desc *desc, yd_error *error) {
    uint64_t stamp = feed->stamp | 1;
    uint64_t stored = 0;
    if (!yd_cache_get_fixed(layer, STAMP_KEY, &stored, sizeof stored, error)) {
        return false;
    }
    if (stored == stamp) {
        return true;
    }
    /* Whoever we had to wait for may have done the work. */
    bool ok = yd_cache_begin_writing(layer, error) &&
              yd_cache_get_fixed(layer, STAMP_KEY, &stored, sizeof stored, error) &&
              (!feed->choose_stamp || feed->choose_stamp(feed->context, stored, &stamp, error));
    if (ok && stored != stamp) {
        update work = {.layer = layer,
                       .feed = feed,
                       .desc = desc,
                       .names = names,
                       .suspect = stored == 0,
                       .sound = stored != 0};
        ok = run_update(&work, stored, stamp, error);
    }
    yd_cache_end_writing(layer);
    return ok;
}

bool yd_pyramid_update(yd_cache *layer, yd_names *names, const yd_feed *feed,
                       const yd_pyramid_desc *desc, yd_error *error) {
    bool ok = catch_up(layer, names, feed, desc, error);
    bool disturbed = yd_cache_written_elsewhere(layer);
    if (desc->changes) {
        desc->changes->unlisted |= disturbed;
    }
    return ok;
}

bool yd_pyramid_matches(yd_cache *layer, const yd_feed *feed, bool *matches, yd_error *error) {
    uint64_t stored = 0;
    bool ok = yd_cache_get_fixed(layer, STAMP_KEY, &stored, sizeof stored, error);
    *matches = stored == (feed->stamp | 1);
    return ok;
}
