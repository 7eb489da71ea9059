#include "view/chore.h"

static void run_jobs(yd_chore *chore) {
    yd_error error;
    if (!yd_jobs_run(&chore->jobs, &error)) { /* for want of threads */
        for (size_t job = 0; job < chore->jobs.count; job++) {
            chore->jobs.run(chore->jobs.context, 0, job, &error);
        }
    }
    chore->is_busy = false;
}

static void *work(void *chore) {
    yd_thread_yield_to_frames();
    run_jobs(chore);
    return nullptr;
}

void yd_chore_start(yd_chore *chore, const yd_jobs *jobs) {
    yd_error error;
    yd_chore_wait(chore);
    chore->jobs = *jobs;
    chore->is_busy = true;
    chore->has_thread = yd_thread_start(&chore->thread, work, chore, &error);
    if (!chore->has_thread) {
        run_jobs(chore);
    }
}

bool yd_chore_is_idle(yd_chore *chore) { return !chore->is_busy; }

void yd_chore_wait(yd_chore *chore) {
    if (chore->has_thread) {
        pthread_join(chore->thread, nullptr);
        chore->has_thread = false;
    }
}
