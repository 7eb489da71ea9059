/* chore.h: runs a batch of jobs that cannot fail, while frames go on.
 * Threads: all calls come from one. */
#ifndef YD_CHORE_H
#define YD_CHORE_H

#include "base/jobs.h"

#include <stdatomic.h>

/* All zeroes is idle. It must not move while it is busy. */
typedef struct yd_chore {
    yd_jobs jobs;
    pthread_t thread;
    bool has_thread;
    atomic_bool is_busy;
} yd_chore;

/* It must be idle. */
void yd_chore_start(yd_chore *chore, const yd_jobs *jobs);

/* Once this is true, what the jobs wrote may be read. It never waits for them. */
bool yd_chore_is_idle(yd_chore *chore);

void yd_chore_wait(yd_chore *chore);

#endif
