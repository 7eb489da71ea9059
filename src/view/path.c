#include "view/path.h"

#include "base/text.h"

#include <strings.h>

enum { FIELDS = 6, MAX_SECONDS = 1000000, MAX_YAW = 100000000 };
enum { SAMPLES_EACH_WAY = 64 };

constexpr double SHORTEST_S = 0.001; /* that is worth smoothing */

static const struct {
    const char *name;
    int limit;
} fields[FIELDS] = {
    {"seconds", MAX_SECONDS}, {"x", YD_MAX_COORDINATE}, {"y", YD_MAX_COORDINATE},
    {"z", YD_MAX_COORDINATE}, {"yaw", MAX_YAW},         {"pitch", 90},
};

static bool is_heading(const yd_line *line) {
    for (int i = 0; i < FIELDS; i++) {
        if (strcasecmp(line->fields[i], fields[i].name) != 0) {
            return false;
        }
    }
    return true;
}

static bool add_waypoint(void *context, const yd_line *line, yd_error *error) {
    yd_path *path = context;
    if (line->field_count != FIELDS) {
        return yd_fail(error,
                       "%s:%d: expected the 6 values \"seconds x y z yaw pitch\" but found %d%s",
                       line->path, line->number, line->field_count,
                       line->field_count > FIELDS ? "; write decimals with a point" : "");
    }
    if (is_heading(line)) {
        return true;
    }
    double values[FIELDS];
    for (int i = 0; i < FIELDS; i++) {
        if (!yd_parse_number(line->fields[i], &values[i]) || fabs(values[i]) > fields[i].limit) {
            return yd_fail(error, "%s:%d: %s is \"%s\", which is not a number from -%d to %d",
                           line->path, line->number, fields[i].name, line->fields[i],
                           fields[i].limit, fields[i].limit);
        }
    }
    if (path->count > 0 && values[0] < path->items[path->count - 1].seconds) {
        return yd_fail(error, "%s:%d: time goes backwards; put the lines in order", line->path,
                       line->number);
    }
    YD_PUSH(*path,
            (yd_waypoint){values[0],
                          .pose = {{values[1], values[2], values[3]}, values[4], values[5]}});
    return true;
}

bool yd_path_load(const char *file, yd_path *path, yd_error *error) {
    if (!yd_text_visit_lines(file, add_waypoint, path, error)) {
        return false;
    }
    return path->count > 0 ||
           yd_fail(error, "%s: the path is empty; write lines of \"seconds x y z yaw pitch\"",
                   file);
}

double yd_path_duration_s(const yd_path *path) {
    return path->items[path->count - 1].seconds - path->items[0].seconds;
}

/* Straight lines */

/* The last waypoint that is not later than `time`, or else the first. */
static size_t waypoint_before(const yd_path *path, double time) {
    size_t before = 0;
    for (size_t after = path->count; after - before > 1;) {
        size_t middle = (before + after) / 2;
        *(path->items[middle].seconds <= time ? &before : &after) = middle;
    }
    return before;
}

yd_pose yd_pose_between(yd_pose from, const yd_pose *to, double fraction) {
    for (int axis = 0; axis < 3; axis++) {
        from.eye[axis] += (to->eye[axis] - from.eye[axis]) * fraction;
    }
    from.yaw += (to->yaw - from.yaw) * fraction;
    from.pitch += (to->pitch - from.pitch) * fraction;
    return from;
}

static yd_pose straight_pose(const yd_path *path, double time) {
    size_t before = waypoint_before(path, time);
    const yd_waypoint *from = &path->items[before];
    if (before + 1 == path->count) {
        return from->pose;
    }
    const yd_waypoint *to = from + 1;
    return yd_pose_between(from->pose, &to->pose,
                           (time - from->seconds) / (to->seconds - from->seconds));
}

/* Smoothing. A spline through the waypoints would swing wide of them, and keep every shake of a
 * recorded hand. A weighted average does neither. */

void yd_path_smooth(yd_path *path, double seconds) {
    path->smooth_s = seconds;
    double unwound = 0;
    for (size_t i = 1; seconds > 0 && i < path->count; i++) {
        double *yaw = &path->items[i].pose.yaw;
        double turn = *yaw + unwound - path->items[i - 1].pose.yaw;
        unwound -= fabs(turn) > 180 && fabs(turn) < 360 ? copysign(360, turn) : 0;
        *yaw += unwound;
    }
    for (size_t first = 0, end = 1; first < path->count; first = end++) {
        while (end < path->count && path->items[end].seconds > path->items[end - 1].seconds) {
            end++;
        }
        for (size_t i = first; i < end; i++) {
            path->items[i].shot_first = first;
            path->items[i].shot_count = end - first;
        }
    }
}

static double highest_between(const yd_path *shot, double from, double to) {
    double highest = fmax(straight_pose(shot, from).eye[1], straight_pose(shot, to).eye[1]);
    for (size_t i = waypoint_before(shot, from) + 1; i < shot->count && shot->items[i].seconds < to;
         i++) {
        highest = fmax(highest, shot->items[i].pose.eye[1]);
    }
    return highest;
}

/* What is averaged. Its height is the greatest within reach, so that the average is not below the
 * path. Beyond an end it is the path turned about that end, so that the average there is the end.
 */
static yd_pose sample(const yd_path *shot, double seconds, double reach_s) {
    double duration_s = yd_path_duration_s(shot);
    double start = shot->items[0].seconds;
    if (seconds < 0 || seconds > duration_s) {
        double end_s = seconds < 0 ? 0 : duration_s;
        yd_pose end = shot->items[seconds < 0 ? 0 : shot->count - 1].pose;
        return yd_pose_between(sample(shot, 2 * end_s - seconds, reach_s), &end, 2);
    }
    double within_s = fmin(reach_s, fmin(seconds, duration_s - seconds));
    yd_pose pose = straight_pose(shot, start + seconds);
    pose.eye[1] = highest_between(shot, start + (seconds - within_s), start + seconds + within_s);
    return pose;
}

/* The samples stay at fixed times, and only their weights move, or the average would shimmer. */
static yd_pose smooth_pose(const yd_path *shot, double seconds, double smooth_s) {
    double duration_s = yd_path_duration_s(shot);
    double reach_s = fmin(smooth_s, duration_s) / 2;
    double step_s = duration_s / ceil(SAMPLES_EACH_WAY * duration_s / reach_s);
    double first = ceil((seconds - reach_s) / step_s);
    yd_pose mean = {};
    double total = 0;
    for (int i = 0; (first + i) * step_s < seconds + reach_s; i++) {
        double at_s = (first + i) * step_s;
        double weight = pow(1 - pow((at_s - seconds) / reach_s, 2), 3);
        if (weight > 0) {
            yd_pose there = sample(shot, at_s, reach_s);
            total += weight;
            mean = yd_pose_between(mean, &there, weight / total);
        }
    }
    return mean;
}

yd_pose yd_path_pose(const yd_path *path, double seconds) {
    double time = path->items[0].seconds + fmax(seconds, 0);
    if (path->smooth_s < SHORTEST_S) {
        return straight_pose(path, time);
    }
    const yd_waypoint *near = &path->items[waypoint_before(path, time)];
    yd_path shot = {.items = &path->items[near->shot_first], .count = near->shot_count};
    double into_s = time - shot.items[0].seconds;
    double duration_s = yd_path_duration_s(&shot);
    bool within = into_s > 0 && into_s < duration_s && duration_s >= SHORTEST_S;
    return within ? smooth_pose(&shot, into_s, path->smooth_s) : straight_pose(path, time);
}
