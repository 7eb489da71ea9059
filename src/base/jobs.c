#include "base/jobs.h"

#include "base/numbers.h"

#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { BACKGROUND_NICENESS = 5 };

typedef struct batch {
    const yd_jobs *jobs;
    atomic_size_t next_job;
    atomic_int next_worker;
    atomic_bool failed;
    yd_error *error;
} batch;

int yd_thread_count(int wanted) {
    cpu_set_t allowed;
    if (wanted == 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        wanted = CPU_COUNT(&allowed);
    }
    return yd_clamp(wanted, 1, YD_MAX_THREADS);
}

bool yd_thread_start(pthread_t *thread, void *(*run)(void *), void *argument, yd_error *error) {
    int cause = pthread_create(thread, nullptr, run, argument);
    return !cause ||
           yd_fail(error, "cannot start a thread: %s; try fewer --threads", strerror(cause));
}

void yd_thread_wake_gently(void) {
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){});
}

void yd_thread_yield_to_frames(void) {
    yd_thread_wake_gently();
    /* On Linux this is for the one thread. */
    setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + BACKGROUND_NICENESS);
}

bool yd_progress_report(const yd_progress *progress, size_t done, size_t total, yd_error *error) {
    return !progress->report || progress->report(progress->listener, done, total) ||
           yd_fail(error, "cancelled");
}

static bool run_one(const yd_jobs *jobs, int worker, size_t job, yd_error *error) {
    return (worker != 0 || yd_progress_report(&jobs->progress, job, jobs->count, error)) &&
           jobs->run(jobs->context, worker, job, error);
}

static void work(batch *shared, int worker) {
    while (!shared->failed) {
        size_t job = shared->next_job++;
        if (job >= shared->jobs->count) {
            return;
        }
        yd_error error;
        if (!run_one(shared->jobs, worker, job, &error) &&
            !atomic_exchange(&shared->failed, true)) {
            *shared->error = error;
        }
    }
}

static void *helper_main(void *argument) {
    batch *shared = argument;
    work(shared, shared->next_worker++);
    return nullptr;
}

bool yd_jobs_run(const yd_jobs *jobs, yd_error *error) {
    batch shared = {.jobs = jobs, .next_worker = 1, .error = error};
    pthread_t helpers[YD_MAX_THREADS];
    int started = 0;
    /* If a thread cannot be had, the others do its share. */
    while (started + 1 < jobs->threads && (size_t)started + 1 < jobs->count &&
           pthread_create(&helpers[started], nullptr, helper_main, &shared) == 0) {
        started++;
    }
    work(&shared, 0);
    for (int i = 0; i < started; i++) {
        pthread_join(helpers[i], nullptr);
    }
    return !shared.failed;
}

static void *run_side_job(void *argument) {
    yd_side_job *job = argument;
    job->ok = job->run(job->context, &job->error);
    return nullptr;
}

void yd_side_job_start(yd_side_job *job) {
    job->has_thread = pthread_create(&job->thread, nullptr, run_side_job, job) == 0;
    if (!job->has_thread) {
        run_side_job(job);
    }
}

bool yd_side_job_finish(yd_side_job *job, yd_error *error) {
    if (job->has_thread) {
        pthread_join(job->thread, nullptr);
    }
    if (!job->ok) {
        *error = job->error;
    }
    return job->ok;
}
