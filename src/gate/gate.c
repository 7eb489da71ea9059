#include "gate/gate.h"

#include <string.h>

constexpr int MIDDLE_ABOVE_BASE = YD_GATE_FRAME_NODES / 2;

void yd_gate_axes(const yd_gate_site *site, double right[3], double front[3]) {
    static const double fronts[YD_GATE_FACINGS][3] = {{0, 0, -1}, {-1, 0, 0}, {0, 0, 1}, {1, 0, 0}};
    memcpy(front, fronts[site->facing], sizeof *fronts);
    memcpy(right, fronts[(site->facing + YD_GATE_FACINGS - 1) % YD_GATE_FACINGS], sizeof *fronts);
}

void yd_gate_to_world(const yd_gate_site *site, const double local[3], double world[3]) {
    double right[3];
    double front[3];
    yd_gate_axes(site, right, front);
    double x = local[0];
    double z = local[2];
    world[0] = site->base[0] + x * right[0] + z * front[0];
    world[1] = site->base[1] + MIDDLE_ABOVE_BASE + local[1];
    world[2] = site->base[2] + x * right[2] + z * front[2];
}

void yd_gate_from_world(const yd_gate_site *site, const double world[3], double local[3]) {
    double right[3];
    double front[3];
    yd_gate_axes(site, right, front);
    double east = world[0] - site->base[0];
    double north = world[2] - site->base[2];
    local[0] = east * right[0] + north * right[2];
    local[1] = world[1] - site->base[1] - MIDDLE_ABOVE_BASE;
    local[2] = east * front[0] + north * front[2];
}

void yd_gate_carry(const yd_gate_site *near, const yd_gate_site *far, double point[3]) {
    yd_gate_from_world(near, point, point);
    point[0] = -point[0];
    point[2] = -point[2];
    yd_gate_to_world(far, point, point);
}

double yd_gate_turn_degrees(const yd_gate_site *near, const yd_gate_site *far) {
    return 180 + 90 * (near->facing - far->facing);
}
