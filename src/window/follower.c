#include "window/follower.h"

#include "base/crew.h"
#include "base/numbers.h"

constexpr double STORE_PAUSE_S = 0.01; /* a look costs microseconds, and a dug node must show */
constexpr double LEAST_PAUSE_S = 1;
constexpr double PAUSE_PER_SECOND_OF_WORK = 4; /* a busy server's world never stops changing */

struct yd_follower {
    yd_source *source;
    yd_crew crew; /* its lock guards the next two */
    yd_changes changes;
    double looked_s;
    yd_changes applied; /* the main thread's own */
};

static bool keep_going(void *listener, size_t, size_t) {
    return !((yd_follower *)listener)->crew.stopping;
}

static void publish(yd_follower *follower, const yd_changes *changes, double looked_s) {
    if (changes->keys.count > 0 || changes->unlisted) {
        yd_terrain_forget(yd_source_terrain(follower->source), changes);
    }
    yd_crew_lock(&follower->crew);
    follower->looked_s = changes->stopped_short ? follower->looked_s : looked_s;
    follower->changes.unlisted |= changes->unlisted;
    for (size_t i = 0; i < changes->keys.count; i++) {
        YD_PUSH(follower->changes.keys, changes->keys.items[i]);
    }
    yd_crew_unlock(&follower->crew);
}

static double pause_after(const yd_follower *follower, double worked_s, bool failing) {
    return yd_source_is_store(follower->source) && !failing
               ? STORE_PAUSE_S
               : fmax(LEAST_PAUSE_S, PAUSE_PER_SECOND_OF_WORK * worked_s);
}

static void *follow(void *argument) {
    yd_follower *follower = argument;
    bool failing = false;
    yd_thread_yield_to_frames();
    for (double worked_s = 0;
         yd_crew_pause(&follower->crew, pause_after(follower, worked_s, failing));) {
        yd_changes changes = {};
        yd_pyramid_desc desc = {.threads = 1,
                                .progress = {keep_going, follower},
                                .changes = &changes,
                                .in_steps = true};
        yd_error error;
        double start_s = yd_now_s();
        bool ok = yd_source_refresh(follower->source, &desc, &error);
        worked_s = yd_now_s() - start_s;
        if (!ok && !failing && !follower->crew.stopping) {
            yd_log("%s; showing the world as it was", error.message);
        }
        failing = !ok;
        publish(follower, &changes, start_s);
        free(changes.keys.items);
    }
    return nullptr;
}

yd_follower *yd_follower_create(yd_source *source, yd_error *error) {
    yd_follower *follower = YD_NEW(yd_follower, 1);
    follower->source = source;
    yd_crew_init(&follower->crew);
    if (!yd_crew_start(&follower->crew, 1, follow, follower, error)) {
        yd_follower_destroy(follower);
        return nullptr;
    }
    return follower;
}

void yd_follower_destroy(yd_follower *follower) {
    if (!follower) {
        return;
    }
    yd_crew_destroy(&follower->crew);
    free(follower->changes.keys.items);
    free(follower->applied.keys.items);
    free(follower);
}

const yd_changes *yd_follower_apply(yd_follower *follower, yd_viewer *viewer) {
    yd_changes *changes = &follower->applied;
    yd_changes spare = {.keys = changes->keys};
    spare.keys.count = 0;
    yd_crew_lock(&follower->crew);
    *changes = follower->changes;
    follower->changes = spare;
    viewer->followed_s = follower->looked_s;
    yd_crew_unlock(&follower->crew);
    yd_scene_follow(viewer->scene, changes);
    return changes;
}
