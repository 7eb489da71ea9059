#include "render/stopwatch.h"

#include "base/numbers.h"
#include "render/driver.h"

#include <assert.h>
#include <string.h>

void yd_stopwatch_destroy(yd_stopwatch *watch) {
    free(watch->laps.items);
    *watch = (yd_stopwatch){};
}

void yd_stopwatch_start(yd_stopwatch *watch, yd_pass_times *times) {
    watch->times = times;
    if (times) {
        watch->waits = yd_current_driver().is_software;
        watch->laps.count = 0;
    }
}

void yd_stopwatch_lap(yd_stopwatch *watch, const char *label) {
    if (!watch->times) {
        return;
    }
    yd_lap lap = {.label = label};
    if (watch->waits) {
        glFinish();
        lap.began_s = yd_now_s();
    } else {
        glGenQueries(1, &lap.query);
        glQueryCounter(lap.query, GL_TIMESTAMP);
    }
    YD_PUSH(watch->laps, lap);
}

/* From the first, since a double may not hold all the digits of a timestamp. */
static void read_timestamp(yd_lap *lap, GLuint64 *first) {
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(lap->query, GL_QUERY_RESULT, &nanoseconds);
    glDeleteQueries(1, &lap->query);
    *first = *first ? *first : nanoseconds;
    lap->began_s = (double)(nanoseconds - *first) / 1e9;
}

static yd_pass_time *pass_labelled(yd_pass_times *times, const char *label) {
    for (int i = 0; i < times->count; i++) {
        if (strcmp(times->passes[i].label, label) == 0) {
            return &times->passes[i];
        }
    }
    assert(times->count < YD_MAX_PASSES);
    times->passes[times->count].label = label;
    return &times->passes[times->count++];
}

void yd_stopwatch_stop(yd_stopwatch *watch) {
    if (!watch->times) {
        return;
    }
    yd_stopwatch_lap(watch, nullptr);
    yd_lap *laps = watch->laps.items;
    GLuint64 first = 0;
    for (size_t i = 0; !watch->waits && i < watch->laps.count; i++) {
        read_timestamp(&laps[i], &first);
    }
    for (size_t i = 0; i + 1 < watch->laps.count; i++) {
        pass_labelled(watch->times, laps[i].label)->ms +=
            1000 * (laps[i + 1].began_s - laps[i].began_s);
    }
    watch->times->frames++;
    watch->times = nullptr;
}
