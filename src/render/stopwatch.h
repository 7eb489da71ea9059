/* stopwatch.h: times the passes of a frame.
 *
 * A GPU is asked for a timestamp between passes, which holds nothing up. llvmpipe's timestamps say
 * little: it sets triangles up on our thread, and later takes each tile of the screen through all
 * the passes that share a target. So there each pass is waited for, and timed by the clock. */
#ifndef YD_STOPWATCH_H
#define YD_STOPWATCH_H

#include "base/memory.h"

#include <epoxy/gl.h>

typedef struct yd_pass_time {
    const char *label;
    double ms;
} yd_pass_time;

enum { YD_MAX_PASSES = 24 };

/* Summed over some frames, in the order in which the passes first ran. All zeroes is none. */
typedef struct yd_pass_times {
    yd_pass_time passes[YD_MAX_PASSES];
    int count, frames;
} yd_pass_times;

typedef struct yd_lap {
    const char *label;
    GLuint query; /* when it began, on a GPU */
    double began_s;
} yd_lap;

/* All zeroes is stopped. */
typedef struct yd_stopwatch {
    yd_pass_times *times; /* null while it is stopped */
    bool waits;
    YD_ARRAY(yd_lap) laps;
} yd_stopwatch;

void yd_stopwatch_destroy(yd_stopwatch *watch);

/* The frame will be added to `times`. With null it is not timed, and the others cost nothing. */
void yd_stopwatch_start(yd_stopwatch *watch, yd_pass_times *times);

/* What is drawn from now on counts toward this label, which must be a literal. */
void yd_stopwatch_lap(yd_stopwatch *watch, const char *label);

/* Waits for the GPU. */
void yd_stopwatch_stop(yd_stopwatch *watch);

#endif
