/* crew.h: threads that stay for as long as their owner, and what they and it wait on.
 * Threads: the owner starts and stops them. The rest may be called from any. */
#ifndef YD_CREW_H
#define YD_CREW_H

#include "base/jobs.h"
#include "base/memory.h"

#include <stdatomic.h>

/* It must not move. A thread returns soon after it sees `stopping`. */
typedef struct yd_crew {
    YD_ARRAY(pthread_t) threads;
    pthread_mutex_t mutex; /* guards whatever its owner says */
    pthread_cond_t woken;
    atomic_bool stopping, failed;
    yd_error error;
} yd_crew;

void yd_crew_init(yd_crew *crew);
void yd_crew_destroy(yd_crew *crew); /* stops it, if need be */

/* Adds `count` threads. After a failure, those that did start are still running. */
[[nodiscard]] bool yd_crew_start(yd_crew *crew, int count, void *(*run)(void *), void *argument,
                                 yd_error *error);

/* Sets `stopping`, wakes the threads and waits for them to return. The lock can still be used. */
void yd_crew_stop(yd_crew *crew);

static inline void yd_crew_lock(yd_crew *crew) { pthread_mutex_lock(&crew->mutex); }
static inline void yd_crew_unlock(yd_crew *crew) { pthread_mutex_unlock(&crew->mutex); }
static inline void yd_crew_wake(yd_crew *crew) { pthread_cond_broadcast(&crew->woken); }

/* Both need the lock, and let go of it until woken. The second is false if that time has come
 * instead, on the clock of yd_now_s. */
static inline void yd_crew_wait(yd_crew *crew) { pthread_cond_wait(&crew->woken, &crew->mutex); }
bool yd_crew_wait_until(yd_crew *crew, double until_s);

/* Sleeps, without the lock. False, and at once, when it is time to stop. */
bool yd_crew_pause(yd_crew *crew, double seconds);

/* Keeps the first failure, and wakes whoever waits. It takes the lock. */
void yd_crew_fail(yd_crew *crew, const yd_error *error);

/* False if there has been one. */
[[nodiscard]] bool yd_crew_check(const yd_crew *crew, yd_error *error);

#endif
