/* Beside its sections, a layer that follows a feed holds two kinds of record:
 *
 *     STAMP_KEY                    the stamp of the feed that it matches; absent during an update
 *     FINGERPRINTS | cluster key   the fingerprints that the cluster's sections were built from
 */
#include "terrain/pyramid.h"

#include "terrain/reduce.h"

constexpr uint64_t STAMP_KEY = 1;
constexpr uint64_t FINGERPRINTS = (uint64_t)1 << 56;

typedef struct worker_state {
    int number;
    yd_layer_access access;
    yd_draft *draft;
    yd_reducer *reducer;
    uint64_t stored[YD_CLUSTER_SECTIONS], current[YD_CLUSTER_SECTIONS]; /* fingerprints */
    yd_keys changed;
} worker_state;

typedef struct update {
    yd_cache *layer;
    const yd_feed *feed;
    const yd_pyramid_desc *desc;
    yd_names *names;
    bool suspect; /* the levels above clusters are, since the last update did not finish */
    worker_state *workers;
    yd_keys jobs;
    bool *job_changed;
} update;

typedef struct outcome {
    bool changed;
    const yd_section *section; /* if it changed */
} outcome;

static void stage(const update *work, worker_state *worker, yd_key key, const yd_section *section) {
    yd_layer_stage(&worker->access, key, section);
    if (work->desc->changes) {
        YD_PUSH(worker->changed, key);
    }
}

/* Reduces `children` and releases them. Those that have not changed are read from the layer. */
static bool reduce_children(const update *work, worker_state *worker, yd_key key,
                            const outcome children[YD_OCTANTS], outcome *result, yd_error *error) {
    const yd_section *sections[YD_OCTANTS];
    bool ok = true;
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        sections[octant] = children[octant].section;
        if (ok && !children[octant].changed) {
            ok = yd_layer_read(work->layer, &worker->access, yd_key_child(key, octant),
                               &sections[octant], error);
        }
    }
    if (ok) {
        *result = (outcome){true, yd_reducer_run(worker->reducer, sections, key.level)};
        stage(work, worker, key, result->section);
    }
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_section_release(sections[octant]);
    }
    return ok;
}

static bool rebuild_finest(const update *work, worker_state *worker, yd_key key, outcome *result,
                           yd_error *error) {
    int slot = yd_cluster_slot(key);
    result->changed = worker->current[slot] != worker->stored[slot];
    if (result->changed && worker->current[slot] != 0) {
        yd_draft *draft = worker->draft;
        yd_draft_clear(draft);
        if (!work->feed->fill(work->feed->context, worker->number, key, draft, error)) {
            return false;
        }
        result->section = yd_draft_finish_leaf(draft);
    }
    if (result->changed) {
        stage(work, worker, key, result->section);
    }
    return true;
}

/* Rebuilds what has changed at and below `key`, within the cluster just surveyed. */
static bool rebuild(const update *work, worker_state *worker, yd_key key, outcome *result,
                    yd_error *error) {
    if (key.level == 0) {
        return rebuild_finest(work, worker, key, result, error);
    }
    outcome children[YD_OCTANTS] = {};
    bool ok = true;
    bool changed = false;
    for (int octant = 0; ok && octant < YD_OCTANTS; octant++) {
        ok = rebuild(work, worker, yd_key_child(key, octant), &children[octant], error);
        changed |= children[octant].changed;
    }
    if (ok && changed) {
        return reduce_children(work, worker, key, children, result, error);
    }
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_section_release(children[octant].section);
    }
    return ok;
}

bool yd_pyramid_fingerprints(yd_cache *layer, yd_key cluster, uint64_t *fingerprints,
                             yd_error *error) {
    return yd_cache_get_fixed(layer, FINGERPRINTS | yd_key_pack(cluster), fingerprints,
                              YD_CLUSTER_SECTIONS * sizeof *fingerprints, error);
}

static bool update_cluster(void *context, int number, size_t job, yd_error *error) {
    update *work = context;
    worker_state *worker = &work->workers[number];
    yd_key cluster = work->jobs.items[job];
    uint64_t record = FINGERPRINTS | yd_key_pack(cluster);
    outcome result = {};
    memset(worker->current, 0, sizeof worker->current);
    if (!yd_pyramid_fingerprints(work->layer, cluster, worker->stored, error) ||
        !work->feed->survey(work->feed->context, number, cluster, worker->current, error) ||
        !rebuild(work, worker, cluster, &result, error)) {
        return false;
    }
    yd_section_release(result.section);
    work->job_changed[job] = result.changed || work->suspect;
    if (!result.changed) {
        return true;
    }
    /* Kept even when all are 0, so that an interrupted update still finds the cluster. */
    yd_batch *batch = &worker->access.batch;
    yd_bytes_append(&batch->values, worker->current, sizeof worker->current);
    yd_batch_add(batch, record);
    return yd_cache_put(work->layer, batch, error);
}

static bool update_from_children(void *context, int number, size_t job, yd_error *error) {
    update *work = context;
    worker_state *worker = &work->workers[number];
    const outcome stored[YD_OCTANTS] = {};
    outcome result = {};
    work->job_changed[job] = true;
    bool ok = reduce_children(work, worker, work->jobs.items[job], stored, &result, error);
    yd_section_release(result.section);
    return ok && yd_cache_put(work->layer, &worker->access.batch, error);
}

/* Makes a job of each key, in an order that keeps neighbours together, and empties `keys`. */
static void set_jobs(update *work, yd_table *keys) {
    yd_keys_take_sorted(keys, &work->jobs);
    free(work->job_changed);
    work->job_changed = YD_NEW(bool, work->jobs.count + 1);
}

static void hire_workers(update *work) {
    work->workers = YD_NEW(worker_state, (size_t)work->desc->threads);
    for (int i = 0; i < work->desc->threads; i++) {
        work->workers[i].number = i;
        work->workers[i].access = yd_layer_access_create(work->names);
        work->workers[i].draft = yd_draft_create();
        work->workers[i].reducer = yd_reducer_create();
    }
}

static void retire_worker(worker_state *worker, yd_changes *changes) {
    for (size_t i = 0; i < worker->changed.count; i++) {
        YD_PUSH(changes->keys, worker->changed.items[i]);
    }
    free(worker->changed.items);
    yd_layer_access_destroy(&worker->access);
    yd_draft_destroy(worker->draft);
    yd_reducer_destroy(worker->reducer);
}

/* `stale` holds keys of the first level, and is left with those of the level after the last. */
static bool update_levels(update work, int first, int last, yd_table *stale, yd_error *error) {
    bool ok = true;
    hire_workers(&work);
    for (int level = first; ok && level <= last; level++) {
        set_jobs(&work, stale);
        yd_jobs jobs = {work.jobs.count, work.desc->threads, update_from_children, &work, {0}};
        if (level == YD_CLUSTER_LEVEL) {
            jobs.run = update_cluster;
            jobs.progress = work.desc->progress;
        }
        ok = yd_jobs_run(&jobs, error);
        for (size_t job = 0; level < YD_TOP_LEVEL && job < work.jobs.count; job++) {
            if (work.job_changed[job]) {
                yd_keys_put(stale, yd_key_parent(work.jobs.items[job]));
            }
        }
    }
    for (int i = 0; i < work.desc->threads; i++) {
        retire_worker(&work.workers[i], work.desc->changes);
    }
    free(work.workers);
    free(work.jobs.items);
    free(work.job_changed);
    return ok;
}

bool yd_pyramid_list_clusters(yd_cache *layer, yd_table *clusters, yd_error *error) {
    yd_record_keys stored = {};
    bool ok = yd_cache_list(layer, FINGERPRINTS, 2 * FINGERPRINTS - 1, &stored, error);
    for (size_t i = 0; i < stored.count; i++) {
        yd_table_put(clusters, stored.items[i] - FINGERPRINTS, nullptr);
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
        update work = {
            .layer = layer, .feed = feed, .desc = desc, .names = names, .suspect = stored == 0};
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
