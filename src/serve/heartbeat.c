#include "serve/heartbeat.h"

#include "base/crew.h"
#include "base/files.h"

#include <time.h>
#include <unistd.h>

struct yd_heartbeat {
    const char *path;
    yd_crew crew;
};

static bool beat(const char *path, yd_error *error) {
    char *line = yd_format("%lld\n", (long long)time(nullptr));
    bool ok = yd_write_bytes_to_file(path, line, strlen(line), error);
    free(line);
    return ok;
}

static void *keep_beating(void *argument) {
    yd_heartbeat *heartbeat = argument;
    yd_error error;
    do {
        if (!beat(heartbeat->path, &error)) {
            yd_crew_fail(&heartbeat->crew, &error);
            break;
        }
    } while (yd_crew_pause(&heartbeat->crew, 1));
    return nullptr;
}

yd_heartbeat *yd_heartbeat_start(const char *path, yd_error *error) {
    yd_heartbeat *heartbeat = YD_NEW(yd_heartbeat, 1);
    heartbeat->path = path;
    yd_crew_init(&heartbeat->crew);
    if (!yd_crew_start(&heartbeat->crew, 1, keep_beating, heartbeat, error)) {
        yd_crew_destroy(&heartbeat->crew);
        free(heartbeat);
        return nullptr;
    }
    return heartbeat;
}

void yd_heartbeat_stop(yd_heartbeat *heartbeat) {
    if (!heartbeat) {
        return;
    }
    yd_crew_destroy(&heartbeat->crew);
    unlink(heartbeat->path);
    free(heartbeat);
}

bool yd_heartbeat_check(const yd_heartbeat *heartbeat, yd_error *error) {
    return yd_crew_check(&heartbeat->crew, error);
}
