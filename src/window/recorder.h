/* recorder.h: writes the camera's path to the next free numbered file, for --path. Each line is
 * written at once, so the file is a path however the program ends. */
#ifndef YD_RECORDER_H
#define YD_RECORDER_H

#include "base/error.h"
#include "view/camera.h"

#include <stdio.h>

/* All zeroes is stopped. */
typedef struct yd_recorder {
    FILE *file;
    char name[32]; /* of that, or of the last */
    bool by_hand;  /* it takes waypoints, and not the whole flight */
    bool cuts;     /* the camera has jumped since the last line, which the caller says */
    int count;     /* of lines */
    double started_s, seconds, yaw; /* the last two are those of the last line */
} yd_recorder;

[[nodiscard]] bool yd_recorder_start(yd_recorder *recorder, bool by_hand, yd_error *error);

/* Adds a waypoint, or during a flight, a line if one is due. A failure stops the recorder. */
[[nodiscard]] bool yd_recorder_add(yd_recorder *recorder, const yd_pose *pose, yd_error *error);

void yd_recorder_stop(yd_recorder *recorder);

#endif
