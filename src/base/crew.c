#include "base/crew.h"

#include "base/numbers.h"

void yd_crew_init(yd_crew *crew) {
    *crew = (yd_crew){};
    pthread_mutex_init(&crew->mutex, nullptr);
    pthread_cond_init(&crew->woken, nullptr);
}

void yd_crew_destroy(yd_crew *crew) {
    yd_crew_stop(crew);
    pthread_cond_destroy(&crew->woken);
    pthread_mutex_destroy(&crew->mutex);
    free(crew->threads.items);
}

bool yd_crew_start(yd_crew *crew, int count, void *(*run)(void *), void *argument,
                   yd_error *error) {
    for (int i = 0; i < count; i++) {
        pthread_t thread;
        if (!yd_thread_start(&thread, run, argument, error)) {
            return false;
        }
        YD_PUSH(crew->threads, thread);
    }
    return true;
}

void yd_crew_stop(yd_crew *crew) {
    yd_crew_lock(crew);
    crew->stopping = true;
    yd_crew_wake(crew);
    yd_crew_unlock(crew);
    while (crew->threads.count > 0) {
        pthread_join(crew->threads.items[--crew->threads.count], nullptr);
    }
}

bool yd_crew_wait_until(yd_crew *crew, double until_s) {
    struct timespec until = {(time_t)until_s, (long)(1e9 * fmod(until_s, 1))};
    return pthread_cond_clockwait(&crew->woken, &crew->mutex, CLOCK_MONOTONIC, &until) == 0;
}

bool yd_crew_pause(yd_crew *crew, double seconds) {
    double until_s = yd_now_s() + seconds;
    yd_crew_lock(crew);
    while (!crew->stopping && yd_crew_wait_until(crew, until_s)) {
    }
    yd_crew_unlock(crew);
    return !crew->stopping;
}

void yd_crew_fail(yd_crew *crew, const yd_error *error) {
    yd_crew_lock(crew);
    if (!crew->failed) {
        crew->error = *error;
        crew->failed = true; /* last, since yd_crew_check takes no lock */
    }
    yd_crew_wake(crew);
    yd_crew_unlock(crew);
}

bool yd_crew_check(const yd_crew *crew, yd_error *error) {
    bool failed = crew->failed;
    if (failed) {
        *error = crew->error;
    }
    return !failed;
}
