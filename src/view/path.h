/* path.h: a camera path, from lines of "seconds x y z yaw pitch". */
#ifndef YD_PATH_H
#define YD_PATH_H

#include "base/memory.h"
#include "view/camera.h"

typedef struct yd_waypoint {
    double seconds;
    yd_pose pose;
} yd_waypoint;

/* Release it with free(path.items). */
typedef YD_ARRAY(yd_waypoint) yd_path;

/* Appends to an empty path. On success it has at least one waypoint. */
[[nodiscard]] bool yd_path_load(const char *file, yd_path *path, yd_error *error);

double yd_path_duration_s(const yd_path *path);

/* The pose that many seconds after the first waypoint, or that of the nearer end. Every number
 * moves in a straight line, so a yaw from 0 to 720 turns twice. */
yd_pose yd_path_pose(const yd_path *path, double seconds);

#endif
