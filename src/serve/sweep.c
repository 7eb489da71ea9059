#include "serve/sweep.h"

struct yd_sweep {
    yd_edition *edition;

    pthread_t counter;
    bool has_counter;
    atomic_bool counted; /* the next three are the counter's until then */
    yd_census census;
    bool census_ok;
    yd_error census_error;

    yd_keys clusters;
    yd_sweep_progress progress;
};

static void *count(void *argument) {
    yd_sweep *sweep = argument;
    sweep->census_ok = yd_edition_take_census(sweep->edition, sweep->progress.is_first,
                                              &sweep->census, &sweep->census_error);
    sweep->counted = true;
    return nullptr;
}

yd_sweep *yd_sweep_start(yd_edition *edition, bool is_first, yd_error *error) {
    yd_sweep *sweep = YD_NEW(yd_sweep, 1);
    sweep->edition = edition;
    sweep->progress.is_first = is_first;
    sweep->has_counter = true;
    if (!yd_thread_start(&sweep->counter, count, sweep, error)) {
        free(sweep);
        return nullptr;
    }
    return sweep;
}

static void await_census(yd_sweep *sweep) {
    if (sweep->has_counter) {
        sweep->has_counter = false;
        pthread_join(sweep->counter, nullptr);
        yd_keys_take_sorted(&sweep->census.clusters, &sweep->clusters);
        sweep->progress.total = sweep->clusters.count;
    }
}

void yd_sweep_destroy(yd_sweep *sweep) {
    if (sweep) {
        await_census(sweep);
        yd_census_destroy(&sweep->census);
        free(sweep->clusters.items);
        free(sweep);
    }
}

bool yd_sweep_is_counting(const yd_sweep *sweep) { return !sweep->counted; }

yd_sweep_progress yd_sweep_how_far(const yd_sweep *sweep) { return sweep->progress; }

bool yd_sweep_step(yd_sweep *sweep, size_t cluster_count, yd_error *error) {
    await_census(sweep);
    if (!sweep->census_ok) {
        *error = sweep->census_error;
        return false;
    }
    yd_sweep_progress *progress = &sweep->progress;
    yd_table batch = {};
    while (batch.count < cluster_count && progress->done < progress->total) {
        yd_keys_put(&batch, sweep->clusters.items[progress->done++]);
    }
    progress->ended = progress->done == progress->total;
    bool completes = progress->ended && progress->is_first;
    return yd_edition_update(sweep->edition, &batch, sweep->census.doubts_files, error) &&
           (!completes || yd_edition_complete(sweep->edition, &sweep->census, error));
}
