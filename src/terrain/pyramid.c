/* Beside its sections, a layer that follows a feed holds two kinds of record:
 *
 *     STAMP_KEY                       the stamp of the feed that it matches; absent in an update
 *     YD_FINGERPRINTS | cluster key   the fingerprints that the cluster's sections were built from
 */
#include "terrain/pyramid.h"

#include "terrain/builder.h"

constexpr uint64_t STAMP_KEY = 1;

/* What is known of the sections above clusters, before an update. */
typedef enum standing {
    CALLERS_CARE, /* it keeps track of which are out of date */
    SUSPECT,      /* the last update did not finish, so all are built again */
    SOUND,        /* each agrees with those below it */
} standing;

typedef struct update {
    yd_cache *layer;
    const yd_feed *feed;
    const yd_pyramid_desc *desc;
    yd_names *names;
    standing standing;
    bool is_new; /* the layer has no cluster yet */
    yd_builder *builders[YD_MAX_THREADS];
    yd_keys jobs;
    yd_table stains;   /* by job: where its children changed. Kept only if the layer is sound */
    yd_table *parents; /* gets the key of each job of the next level */
    yd_table next_stains;
    pthread_mutex_t mutex; /* guards those two */
} update;

bool yd_pyramid_fingerprints(yd_cache *layer, yd_key cluster, uint64_t *fingerprints,
                             yd_error *error) {
    return yd_cache_get_fixed(layer, YD_FINGERPRINTS | yd_key_pack(cluster), fingerprints,
                              YD_CLUSTER_SECTIONS * sizeof *fingerprints, error);
}

static void pass_up(update *work, yd_key key, const yd_stain *changed) {
    if (key.level == YD_TOP_LEVEL || (yd_stain_is_empty(changed) && work->standing != SUSPECT)) {
        return;
    }
    uint64_t parent = yd_key_pack(yd_key_parent(key));
    pthread_mutex_lock(&work->mutex);
    yd_table_put(work->parents, parent, nullptr);
    if (work->standing == SOUND) {
        yd_stain_add_child(YD_TABLE_VALUE(&work->next_stains, parent, yd_stain), changed,
                           yd_key_octant(key));
    }
    pthread_mutex_unlock(&work->mutex);
}

static bool run_job(void *context, int worker, size_t job, yd_error *error) {
    update *work = context;
    yd_builder *builder = work->builders[worker];
    yd_key key = work->jobs.items[job];
    const yd_stain *stale = yd_table_get(&work->stains, yd_key_pack(key));
    yd_stain everything = yd_stain_everything();
    yd_stain changed = {};
    bool ok = key.level == YD_CLUSTER_LEVEL
                  ? yd_builder_update_cluster(builder, key, &changed, error)
                  : yd_builder_reduce(builder, key, stale ? stale : &everything, &changed, error);
    pass_up(work, key, &changed);
    return ok;
}

static void hire_builders(update *work) {
    for (int i = 0; i < work->desc->threads; i++) {
        work->builders[i] = yd_builder_create(&(yd_builder_desc){
            .layer = work->layer,
            .names = work->names,
            .feed = work->feed,
            .worker = i,
            .changes = work->desc->changes,
            .layer_is_sound = work->standing == SOUND,
            .layer_is_new = work->is_new,
        });
    }
}

/* `stale` holds keys of the first level, and is left with those of the level after the last. */
static bool update_levels(update work, int first, int last, yd_table *stale, yd_error *error) {
    bool ok = true;
    work.parents = stale;
    pthread_mutex_init(&work.mutex, nullptr);
    hire_builders(&work);
    for (int level = first; ok && level <= last; level++) {
        yd_keys_take_sorted(stale, &work.jobs); /* which keeps neighbours together */
        yd_progress progress = level == YD_CLUSTER_LEVEL ? work.desc->progress : (yd_progress){};
        ok = yd_jobs_run(&(yd_jobs){work.jobs.count, work.desc->threads, run_job, &work, progress},
                         error);
        for (int i = 0; ok && i < work.desc->threads; i++) {
            ok = yd_builder_flush(work.builders[i], error);
        }
        if (ok && level == YD_CLUSTER_LEVEL && work.standing != CALLERS_CARE) {
            ok = yd_cache_save_meanwhile(work.layer, error);
        }
        yd_table_free_values(&work.stains);
        work.stains = work.next_stains;
        work.next_stains = (yd_table){};
    }
    for (int i = 0; i < work.desc->threads; i++) {
        yd_builder_destroy(work.builders[i]);
    }
    free(work.jobs.items);
    yd_table_free_values(&work.stains);
    pthread_mutex_destroy(&work.mutex);
    return ok;
}

bool yd_pyramid_list_clusters(yd_cache *layer, yd_table *clusters, yd_error *error) {
    return yd_layer_list_kind(layer, YD_FINGERPRINTS, clusters, error);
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
static bool list_clusters(update *work, uint64_t stored, uint64_t stamp, yd_table *clusters,
                          yd_error *error) {
    const yd_feed *feed = work->feed;
    if (feed->list_between && stored != 0 && stored < stamp) {
        return feed->list_between(feed->context, stored, stamp, clusters, error);
    }
    bool ok = yd_pyramid_list_clusters(work->layer, clusters, error);
    work->is_new = clusters->count == 0;
    return ok && feed->list(feed->context, clusters, error);
}

/* 0 if there is none. */
static bool read_stamp(yd_cache *layer, uint64_t *stamp, yd_error *error) {
    return yd_cache_get_fixed(layer, STAMP_KEY, stamp, sizeof *stamp, error);
}

/* A stamp of 0 removes it. */
static bool commit_stamp(yd_cache *layer, uint64_t stamp, yd_error *error) {
    return yd_cache_put_one(layer, STAMP_KEY, &stamp, stamp ? sizeof stamp : 0, error) &&
           yd_cache_commit(layer, error);
}

static bool run_update(update *work, uint64_t stored, uint64_t stamp, yd_error *error) {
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
    if (!read_stamp(layer, &stored, error)) {
        return false;
    }
    if (stored == stamp) {
        return true;
    }
    /* Whoever we had to wait for may have done the work. */
    bool ok = yd_cache_begin_writing(layer, error) && read_stamp(layer, &stored, error) &&
              (!feed->choose_stamp || feed->choose_stamp(feed->context, stored, &stamp, error));
    if (ok && stored != stamp) {
        update work = {.layer = layer,
                       .feed = feed,
                       .desc = desc,
                       .names = names,
                       .standing = stored != 0 ? SOUND : SUSPECT};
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
    bool ok = read_stamp(layer, &stored, error);
    *matches = stored == (feed->stamp | 1);
    return ok;
}
