/* jobs.h: runs numbered jobs on several threads. */
#ifndef YD_JOBS_H
#define YD_JOBS_H

#include "base/error.h"

#include <pthread.h>
#include <stddef.h>

enum { YD_MAX_THREADS = 256 };

/* `wanted`, or if that is 0, the number of cores that this process may use. */
int yd_thread_count(int wanted);

[[nodiscard]] bool yd_thread_start(pthread_t *thread, void *(*run)(void *), void *argument,
                                   yd_error *error);

/* Both are for the calling thread, and those that it starts. With the first it never takes a core
 * from another on waking, which would cost the main thread milliseconds. With the second it also
 * gets a smaller share than the threads that make a frame. */
void yd_thread_wake_gently(void);
void yd_thread_yield_to_frames(void);

/* Hears, on the thread that began the work, how far it has come. Returning false cancels it. */
typedef struct yd_progress {
    bool (*report)(void *listener, size_t done, size_t total); /* may be null */
    void *listener;
} yd_progress;

/* Reports, if anyone is listening. Fails if they cancel the work. */
[[nodiscard]] bool yd_progress_report(const yd_progress *progress, size_t done, size_t total,
                                      yd_error *error);

typedef struct yd_jobs {
    size_t count;
    int threads; /* at least 1 */
    /* `worker` is below `threads`, and no two jobs run with the same one at once. */
    bool (*run)(void *context, int worker, size_t job, yd_error *error);
    void *context;
    yd_progress progress;
} yd_jobs;

/* Starts the jobs in order and waits for them; the caller is worker 0. After a failure no more
 * are started, and `error` is that of the first to fail. */
[[nodiscard]] bool yd_jobs_run(const yd_jobs *jobs, yd_error *error);

/* One job that is done while the caller does another. Set only the first two fields. */
typedef struct yd_side_job {
    bool (*run)(void *context, yd_error *error);
    void *context;
    bool has_thread, ok;
    pthread_t thread;
    yd_error error;
} yd_side_job;

/* If a thread cannot be had, this does it. */
void yd_side_job_start(yd_side_job *job);

/* Waits for it, and fails if it did. */
[[nodiscard]] bool yd_side_job_finish(yd_side_job *job, yd_error *error);

#endif
