#include "serve/heartbeat.h"

#include "base/files.h"
#include "base/jobs.h"
#include "base/numbers.h"

#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

struct yd_heartbeat {
    const char *path;
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t woken;
    bool stopping;
    atomic_bool failed;
    yd_error error; /* once it has */
};

static bool beat(const char *path, yd_error *error) {
    char *line = yd_format("%lld\n", (long long)time(nullptr));
    bool ok = yd_write_bytes_to_file(path, line, strlen(line), error);
    free(line);
    return ok;
}

static void *keep_beating(void *argument) {
    yd_heartbeat *heartbeat = argument;
    pthread_mutex_lock(&heartbeat->mutex);
    while (!heartbeat->stopping && !heartbeat->failed) {
        heartbeat->failed = !beat(heartbeat->path, &heartbeat->error);
        yd_wait_until(&heartbeat->woken, &heartbeat->mutex, yd_now_s() + 1);
    }
    pthread_mutex_unlock(&heartbeat->mutex);
    return nullptr;
}

yd_heartbeat *yd_heartbeat_start(const char *path, yd_error *error) {
    yd_heartbeat *heartbeat = YD_NEW(yd_heartbeat, 1);
    heartbeat->path = path;
    pthread_mutex_init(&heartbeat->mutex, nullptr);
    pthread_cond_init(&heartbeat->woken, nullptr);
    if (!yd_thread_start(&heartbeat->thread, keep_beating, heartbeat, error)) {
        free(heartbeat);
        return nullptr;
    }
    return heartbeat;
}

void yd_heartbeat_stop(yd_heartbeat *heartbeat) {
    if (!heartbeat) {
        return;
    }
    pthread_mutex_lock(&heartbeat->mutex);
    heartbeat->stopping = true;
    pthread_cond_signal(&heartbeat->woken);
    pthread_mutex_unlock(&heartbeat->mutex);
    pthread_join(heartbeat->thread, nullptr);
    unlink(heartbeat->path);
    pthread_cond_destroy(&heartbeat->woken);
    pthread_mutex_destroy(&heartbeat->mutex);
    free(heartbeat);
}

bool yd_heartbeat_check(const yd_heartbeat *heartbeat, yd_error *error) {
    bool failed = heartbeat->failed;
    if (failed) {
        *error = heartbeat->error;
    }
    return !failed;
}
