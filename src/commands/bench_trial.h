/* bench_trial.h: runs one scene of `bench` in a process of its own, so that its memory and its
 * driver's state owe nothing to another's. The caller must have no threads and no GL context.
 * Each gives an object of statistics, for the caller to release, or null. */
#ifndef YD_BENCH_TRIAL_H
#define YD_BENCH_TRIAL_H

#include "app/bench_scenes.h"
#include "app/options.h"

#include <jansson.h>

typedef enum yd_trial_kind {
    /* A few small frames, which leave the source indexed and the shaders compiled. It gives
     * `renderer` and `gl_version`. */
    YD_REHEARSAL,
    /* It gives the keys of --stats, with `frames`, `quads_mean` and `peak_mib`. */
    YD_TIMED_RUN,
    /* Keeps the sky of its frames, and afterwards compares each with the completed picture. It
     * gives `holes`, `frames_checked` and `frames_loading`. */
    YD_SEARCH_FOR_HOLES,
} yd_trial_kind;

[[nodiscard]] json_t *yd_bench_try(const yd_options *options, const yd_bench_scene *scene,
                                   yd_trial_kind kind, yd_error *error);

#endif
