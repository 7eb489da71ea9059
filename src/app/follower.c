#include "app/follower.h"

#include "base/numbers.h"

#include <pthread.h>

constexpr double STORE_PAUSE_S = 0.01; /* a look costs microseconds, and a dug node must show */
constexpr double LEAST_PAUSE_S = 1;
constexpr double PAUSE_PER_SECOND_OF_WORK = 4; /* a busy server's world never stops changing */

struct yd_follower {
    yd_source *source;
    pthread_t thread;
    atomic_bool stopping;
    pthread_mutex_t mutex; /* guards `changes` */
    pthread_cond_t stop;
    yd_changes changes;
    yd_changes applied; /* the main thread's own */
};

static bool keep_going(void *listener, size_t, size_t) {
    return !((yd_follower *)listener)->stopping;
}

/* False once it is time to stop. */
static bool pause_for(yd_follower *follower, double seconds) {
    double until_s = yd_now_s() + seconds;
    pthread_mutex_lock(&follower->mutex);
    while (!follower->stopping && yd_wait_until(&follower->stop, &follower->mutex, until_s)) {
    }
    pthread_mutex_unlock(&follower->mutex);
    return !follower->stopping;
}

static void publish(yd_follower *follower, const yd_changes *changes) {
    if (changes->keys.count == 0 && !changes->unlisted) {
        return;
    }
    yd_terrain_forget(yd_source_terrain(follower->source), changes);
    pthread_mutex_lock(&follower->mutex);
    follower->changes.unlisted |= changes->unlisted;
    for (size_t i = 0; i < changes->keys.count; i++) {
        YD_PUSH(follower->changes.keys, changes->keys.items[i]);
    }
    pthread_mutex_unlock(&follower->mutex);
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
    for (double worked_s = 0; pause_for(follower, pause_after(follower, worked_s, failing));) {
        yd_changes changes = {};
        yd_pyramid_desc desc = {.threads = 1,
                                .progress = {keep_going, follower},
                                .changes = &changes,
                                .in_steps = true};
        yd_error error;
        double start_s = yd_now_s();
        bool ok = yd_source_refresh(follower->source, &desc, &error);
        worked_s = yd_now_s() - start_s;
        if (!ok && !failing && !follower->stopping) {
            yd_log("%s; showing the world as it was", error.message);
        }
        failing = !ok;
        publish(follower, &changes);
        free(changes.keys.items);
    }
    return nullptr;
}

static void release(yd_follower *follower) {
    pthread_mutex_destroy(&follower->mutex);
    pthread_cond_destroy(&follower->stop);
    free(follower->changes.keys.items);
    free(follower->applied.keys.items);
    free(follower);
}

yd_follower *yd_follower_create(yd_source *source, yd_error *error) {
    yd_follower *follower = YD_NEW(yd_follower, 1);
    follower->source = source;
    pthread_mutex_init(&follower->mutex, nullptr);
    pthread_cond_init(&follower->stop, nullptr);
    if (!yd_thread_start(&follower->thread, follow, follower, error)) {
        release(follower);
        return nullptr;
    }
    return follower;
}

void yd_follower_destroy(yd_follower *follower) {
    if (!follower) {
        return;
    }
    pthread_mutex_lock(&follower->mutex);
    follower->stopping = true;
    pthread_cond_signal(&follower->stop);
    pthread_mutex_unlock(&follower->mutex);
    pthread_join(follower->thread, nullptr);
    release(follower);
}

const yd_changes *yd_follower_apply(yd_follower *follower, yd_scene *scene) {
    yd_changes *changes = &follower->applied;
    yd_changes spare = {.keys = changes->keys};
    spare.keys.count = 0;
    pthread_mutex_lock(&follower->mutex);
    *changes = follower->changes;
    follower->changes = spare;
    pthread_mutex_unlock(&follower->mutex);
    if (changes->unlisted) {
        yd_scene_invalidate_all(scene);
    }
    for (size_t i = 0; i < changes->keys.count; i++) {
        yd_scene_invalidate(scene, changes->keys.items[i]);
    }
    return changes;
}
