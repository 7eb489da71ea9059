/* A move is made one axis at a time, each as far as the nearest obstacle. An obstacle that the box
 * is already in does not count, so that whoever is buried can get out. */
#include "play/collision.h"

#include "base/numbers.h"

enum { X, Y, Z };

constexpr double TOUCHING = 1e-4; /* positions travel as floats, or in thousandths */
constexpr double SUNK = 0.01;     /* so feet may be put a little into the ground */
constexpr double TOP_SPEED = 200; /* bounds how many nodes one move must look at */

/* Changes the velocity, and gives the way that the mover would go. */
static void accelerate(yd_mover *mover, const yd_move_desc *desc, double way[3]) {
    for (int axis = 0; axis < 3; axis++) {
        double before = yd_within(mover->velocity[axis], -TOP_SPEED, TOP_SPEED);
        double gain = desc->acceleration[axis] * desc->seconds;
        mover->velocity[axis] = yd_within(before + gain, -TOP_SPEED, TOP_SPEED);
        mover->position[axis] =
            yd_within(mover->position[axis], -YD_FARTHEST_NODES, YD_FARTHEST_NODES);
        way[axis] = (before + mover->velocity[axis]) / 2 * desc->seconds;
    }
}

void yd_move_freely(yd_mover *mover, const yd_move_desc *desc) {
    double way[3];
    accelerate(mover, desc, way);
    for (int axis = 0; axis < 3; axis++) {
        mover->position[axis] += way[axis];
    }
    mover->standing = false;
}

static void gather(yd_ground *ground, yd_cuboid box, const double way[3], double step_nodes,
                   yd_cuboids *obstacles) {
    int first[3];
    int last[3];
    for (int axis = 0; axis < 3; axis++) {
        double reach = YD_BOX_REACH_NODES + fabs(way[axis]) + (axis == Y ? step_nodes : 0);
        first[axis] = (int)ceil(box.low[axis] - reach);
        last[axis] = (int)floor(box.high[axis] + reach);
    }
    yd_node_position place;
    for (place.at[Z] = first[Z]; place.at[Z] <= last[Z]; place.at[Z]++) {
        for (place.at[Y] = first[Y]; place.at[Y] <= last[Y]; place.at[Y]++) {
            for (place.at[X] = first[X]; place.at[X] <= last[X]; place.at[X]++) {
                uint16_t id = yd_ground_node(ground, place).id;
                if (id == YD_IGNORE_ID || yd_nodes_get(yd_ground_nodes(ground), id)->walkable) {
                    yd_ground_boxes(ground, place, YD_FOR_COLLISION, obstacles);
                }
            }
        }
    }
}

static bool overlap(const yd_cuboid *a, const yd_cuboid *b, int axis) {
    return a->low[axis] < b->high[axis] - TOUCHING && b->low[axis] < a->high[axis] - TOUCHING;
}

/* Moves the box along one axis, and returns true if it went all of the way. */
static bool slide(yd_cuboid *box, int axis, double nodes, const yd_cuboids *obstacles) {
    double room = fabs(nodes);
    for (size_t i = 0; nodes != 0 && i < obstacles->count; i++) {
        const yd_cuboid *other = &obstacles->items[i];
        double gap =
            nodes > 0 ? other->low[axis] - box->high[axis] : box->low[axis] - other->high[axis];
        if (gap > -SUNK && overlap(box, other, (axis + 1) % 3) &&
            overlap(box, other, (axis + 2) % 3)) {
            room = fmin(room, gap);
        }
    }
    double moved = nodes > 0 ? room : -room;
    box->low[axis] += moved;
    box->high[axis] += moved;
    return room == fabs(nodes);
}

/* As slide, but walks up a step, and may refuse to walk off an edge. */
static bool walk(yd_cuboid *box, int axis, double nodes, double step_nodes, bool keep_to_edge,
                 const yd_cuboids *obstacles) {
    yd_cuboid start = *box;
    bool arrived = slide(box, axis, nodes, obstacles);
    if (!arrived) {
        yd_cuboid over = start;
        slide(&over, Y, step_nodes, obstacles);
        arrived = slide(&over, axis, nodes, obstacles);
        slide(&over, Y, start.low[Y] - over.low[Y], obstacles);
        *box = arrived ? over : *box;
    }
    yd_cuboid fallen = *box;
    if (keep_to_edge && slide(&fallen, Y, -fmax(step_nodes, SUNK), obstacles)) {
        *box = start;
        return false;
    }
    return arrived;
}

double yd_move(yd_mover *mover, const yd_move_desc *desc, yd_ground *ground,
               yd_cuboids *obstacles) {
    double way[3];
    accelerate(mover, desc, way);
    yd_cuboid box = yd_cuboid_moved(mover->box, mover->position);
    gather(ground, box, way, mover->step_nodes, obstacles);

    bool stopped = !slide(&box, Y, way[Y], obstacles);
    mover->standing = stopped && way[Y] < 0;
    double impact = mover->standing ? -mover->velocity[Y] : 0;
    mover->velocity[Y] = stopped ? 0 : mover->velocity[Y];

    /* In the air a small step still counts, or a jump would only just clear one node. */
    double step_nodes = mover->standing ? mover->step_nodes : fmin(mover->step_nodes, 0.2);
    for (int axis = X; axis <= Z; axis += 2) {
        if (!walk(&box, axis, way[axis], step_nodes, desc->keep_to_edge && mover->standing,
                  obstacles)) {
            mover->velocity[axis] = 0;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        mover->position[axis] = box.low[axis] - mover->box.low[axis];
    }
    obstacles->count = 0;
    return impact;
}
