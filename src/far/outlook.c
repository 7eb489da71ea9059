#include "far/outlook.h"

#include "base/numbers.h"

constexpr double LOOK_AHEAD = 1.1;
constexpr double IN_VIEW_WEIGHT = 5;

static double low_edge(const yd_outlook *outlook, yd_key key, int axis) {
    return yd_key_first_node(key, axis) - 0.5 - outlook->eye[axis];
}

yd_outlook yd_outlook_from_gate(const yd_outlook *own, const yd_gate_site *site) {
    yd_outlook outlook = *own;
    double right[3];
    yd_gate_axes(site, right, outlook.ahead);
    yd_gate_to_world(site, (double[3]){}, outlook.eye);
    return outlook;
}

bool yd_outlook_faces(const yd_outlook *outlook, yd_key key) {
    double farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = low_edge(outlook, key, axis);
        double high = low + yd_key_width_nodes(key);
        farthest += fmax(low * outlook->ahead[axis], high * outlook->ahead[axis]);
    }
    return farthest > 0;
}

double yd_outlook_distance(const yd_outlook *outlook, yd_key key) {
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = low_edge(outlook, key, axis);
        double nearest = yd_within(0, low, low + yd_key_width_nodes(key));
        squared += nearest * nearest;
    }
    return sqrt(squared);
}

bool yd_outlook_splits(const yd_outlook *outlook, yd_key key, double granted_nodes) {
    double reach = LOOK_AHEAD * outlook->split_nodes * yd_key_cell_nodes(key);
    return yd_outlook_distance(outlook, key) < fmin(reach, fmin(outlook->far_nodes, granted_nodes));
}

/* By the ball around it, and a cone. */
bool yd_outlook_sees(const yd_outlook *outlook, yd_key key) {
    double half = yd_key_width_nodes(key) / 2.0;
    double squared = 0;
    double along = 0;
    for (int axis = 0; axis < 3; axis++) {
        double middle = low_edge(outlook, key, axis) + half;
        squared += middle * middle;
        along += middle * outlook->ahead[axis];
    }
    double distance = sqrt(squared);
    double radius = sqrt(3) * half;
    return distance <= radius || acos(yd_within(along / distance, -1, 1)) <=
                                     yd_radians(outlook->fov) / 2 + asin(radius / distance);
}

double yd_outlook_urgency(const yd_outlook *outlook, yd_key key) {
    double width = yd_key_width_nodes(key);
    double weight = yd_outlook_sees(outlook, key) ? IN_VIEW_WEIGHT : 1;
    return weight * width / (yd_outlook_distance(outlook, key) + width);
}
