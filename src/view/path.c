#include "view/path.h"

#include "base/text.h"

#include <strings.h>

enum { FIELDS = 6, MAX_SECONDS = 1000000, MAX_YAW = 100000000 };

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
                       "%s:%d: expected \"seconds x y z yaw pitch\" but found %d values; write "
                       "decimals with a point",
                       line->path, line->number, line->field_count);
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
            (yd_waypoint){values[0], {{values[1], values[2], values[3]}, values[4], values[5]}});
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

static double between(double from, double to, double fraction) {
    return from + (to - from) * fraction;
}

yd_pose yd_path_pose(const yd_path *path, double seconds) {
    double time = path->items[0].seconds + fmax(seconds, 0);
    size_t before = 0; /* the last waypoint that is not later than `time` */
    for (size_t after = path->count; after - before > 1;) {
        size_t middle = (before + after) / 2;
        *(path->items[middle].seconds <= time ? &before : &after) = middle;
    }
    const yd_waypoint *from = &path->items[before];
    yd_pose pose = from->pose;
    if (before + 1 < path->count) {
        const yd_waypoint *to = from + 1;
        double fraction = (time - from->seconds) / (to->seconds - from->seconds);
        for (int axis = 0; axis < 3; axis++) {
            pose.eye[axis] = between(pose.eye[axis], to->pose.eye[axis], fraction);
        }
        pose.yaw = between(pose.yaw, to->pose.yaw, fraction);
        pose.pitch = between(pose.pitch, to->pose.pitch, fraction);
    }
    return pose;
}
