#include "view/passage.h"

#include "base/numbers.h"
#include "gate/dimensions.h"

#include <string.h>

/* An eye is never left nearer to a horizon than this, where the near plane would cut its ripples
 * and show what is behind. It skips that much on each side, which reads as part of its motion. */
constexpr double SKIN_NODES = 0.08;

/* Two gates that face each other make a corridor with no end. */
constexpr int MOST_CROSSINGS = 1024;

/* A straight part of a camera's way. */
typedef struct leg {
    yd_waypoint from, to;
} leg;

typedef struct crossing {
    yd_gate_site near, far;
    double fraction; /* of the leg */
} crossing;

static bool enters(const yd_gate_site *site, const leg *way, double *fraction) {
    double from[3];
    double to[3];
    yd_gate_from_world(site, way->from.pose.eye, from);
    yd_gate_from_world(site, way->to.pose.eye, to);
    if (from[2] < SKIN_NODES || to[2] >= SKIN_NODES) {
        return false;
    }
    *fraction = (from[2] - SKIN_NODES) / (from[2] - to[2]);
    return hypot(yd_mix(from[0], to[0], *fraction), yd_mix(from[1], to[1], *fraction)) <=
           YD_RING_MOUTH;
}

static bool find_first_crossing(const yd_dialler *dialler, const double *stopped_s, const leg *way,
                                crossing *first) {
    first->fraction = INFINITY;
    for (size_t i = 0; i < dialler->calls.count; i++) {
        const yd_call *call = &dialler->calls.items[i];
        const yd_gate_site ends[2] = {call->caller.site, call->callee.site};
        for (int end = 0; end < 2; end++) {
            double fraction = 0;
            if (!enters(&ends[end], way, &fraction) || fraction >= first->fraction) {
                continue;
            }
            double at_s = yd_mix(way->from.seconds, way->to.seconds, fraction);
            if (yd_dialler_is_open(dialler, call, stopped_s ? *stopped_s : at_s)) {
                *first = (crossing){ends[end], ends[1 - end], fraction};
            }
        }
    }
    return first->fraction <= 1;
}

static void carry(const crossing *gates, yd_pose *pose) {
    double right[3];
    double front[3];
    yd_gate_axes(&gates->far, right, front);
    yd_gate_carry(&gates->near, &gates->far, pose->eye);
    for (int axis = 0; axis < 3; axis++) {
        pose->eye[axis] = yd_within(pose->eye[axis] + 2 * SKIN_NODES * front[axis],
                                    -YD_MAX_COORDINATE, YD_MAX_COORDINATE);
    }
    pose->yaw += yd_gate_turn_degrees(&gates->near, &gates->far);
}

/* Leaves what remains of the leg, on the far side, and gives the waypoint at which it went in. */
static yd_waypoint cross(const crossing *gates, leg *way) {
    yd_waypoint entry = {
        .seconds = yd_mix(way->from.seconds, way->to.seconds, gates->fraction),
        .pose = yd_pose_between(way->from.pose, &way->to.pose, gates->fraction),
    };
    way->from = entry;
    carry(gates, &way->from.pose);
    carry(gates, &way->to.pose);
    return entry;
}

bool yd_passage_fly(const yd_dialler *dialler, const double from[3], yd_pose *pose) {
    leg way = {.from.pose = *pose, .to.pose = *pose};
    memcpy(way.from.pose.eye, from, sizeof way.from.pose.eye);
    int count = 0;
    for (crossing gates;
         count < MOST_CROSSINGS && find_first_crossing(dialler, &dialler->now_s, &way, &gates);
         count++) {
        cross(&gates, &way);
    }
    *pose = way.to.pose;
    return count > 0;
}

void yd_passage_reroute(const yd_dialler *dialler, const double *stopped_s, yd_path *path) {
    if (path->count == 0 || dialler->calls.count == 0) {
        return;
    }
    yd_path routed = {};
    YD_ARRAY(crossing) crossed = {}; /* since the last cut */
    int count = 0;
    for (size_t i = 0; i < path->count; i++) {
        leg way = {.to = path->items[i]};
        bool is_cut = i == 0 || path->items[i].seconds == path->items[i - 1].seconds;
        crossed.count = is_cut ? 0 : crossed.count;
        for (size_t k = 0; k < crossed.count; k++) {
            carry(&crossed.items[k], &way.to.pose);
        }
        way.from = is_cut ? way.to : routed.items[routed.count - 1];
        for (crossing gates;
             count < MOST_CROSSINGS && find_first_crossing(dialler, stopped_s, &way, &gates);
             count++) {
            yd_waypoint entry = cross(&gates, &way);
            YD_PUSH(routed, entry);
            YD_PUSH(routed, way.from);
            YD_PUSH(crossed, gates);
        }
        YD_PUSH(routed, way.to);
    }
    free(crossed.items);
    free(path->items);
    *path = routed;
}
