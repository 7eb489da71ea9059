/* render.h: the frames of `render`, for a caller that brings the path and watches them. */
#ifndef YD_RENDER_H
#define YD_RENDER_H

#include "app/viewer.h"

typedef bool yd_watcher(void *context, yd_viewer *viewer, yd_error *error);

/* All zeroes is what the command does. */
typedef struct yd_shoot_desc {
    bool is_quiet; /* it shows no progress */
    /* Gives the open viewer a path, whose frames are timed as a window would draw them. */
    yd_watcher *lay_path;
    /* The path plays by the clock, in as many frames as that takes, and at most --frames. */
    bool in_real_time;
    int warm_up_frames; /* drawn before those that are timed, besides the first */
    yd_watcher *after_frame, *after_all;
    void *context;
} yd_shoot_desc;

[[nodiscard]] bool yd_shoot(const yd_options *options, const yd_shoot_desc *desc, yd_error *error);

#endif
