/* path.h: a camera path, from lines of "seconds x y z yaw pitch". */
#ifndef YD_PATH_H
#define YD_PATH_H

#include "base/memory.h"
#include "view/camera.h"

typedef struct yd_waypoint {
    double seconds;
    yd_pose pose;
    size_t shot_first, shot_count; /* once smoothed: the waypoints around it with no cut between */
} yd_waypoint;

/* Release it with free(path.items). */
typedef struct yd_path {
    yd_waypoint *items;
    size_t count, capacity;
    double smooth_s;
} yd_path;

/* Appends to an empty path. On success it has at least one waypoint. */
[[nodiscard]] bool yd_path_load(const char *file, yd_path *path, yd_error *error);

/* Every number moves in a straight line. */
yd_pose yd_pose_between(yd_pose from, const yd_pose *to, double fraction);

double yd_path_duration_s(const yd_path *path);

/* From now on, each pose is an average over that many seconds of the path; 0 changes nothing.
 * The ends stay, and so does a cut, which is two waypoints at the same time. No number leaves the
 * range that it had, and the camera does not cut under a crest. A turn of more than half a circle
 * and less than a whole one is taken for a yaw that has wrapped, and goes the short way. */
void yd_path_smooth(yd_path *path, double seconds);

/* The pose that many seconds after the first waypoint, or that of the nearer end. Unless the path
 * is smoothed, every number moves in a straight line, so a yaw from 0 to 720 turns twice. */
yd_pose yd_path_pose(const yd_path *path, double seconds);

#endif
