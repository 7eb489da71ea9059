/* collision.h: moves a box through the world, and stops it at what it meets. */
#ifndef YD_COLLISION_H
#define YD_COLLISION_H

#include "play/ground.h"

constexpr double YD_FARTHEST_NODES = 32000.0;   /* past the edge of any world */
constexpr double YD_MAX_BODY_REACH_NODES = 4.0; /* of a mover's box, from its position */

typedef struct yd_mover {
    double position[3]; /* in nodes */
    double velocity[3]; /* in nodes a second */
    yd_cuboid box;      /* from the position */
    double step_nodes;  /* the highest step that it walks up */
    bool standing;      /* on something, after its last move */
} yd_mover;

typedef struct yd_move_desc {
    double seconds;
    double acceleration[3];
    bool keep_to_edge; /* it will not walk off what it stands on */
} yd_move_desc;

/* Through thin air. */
void yd_move_freely(yd_mover *mover, const yd_move_desc *desc);

/* `obstacles` holds any besides the nodes, and is emptied. Nodes that have not arrived are solid.
 * Returns the speed with which the mover landed, or 0. */
double yd_move(yd_mover *mover, const yd_move_desc *desc, yd_ground *ground, yd_cuboids *obstacles);

#endif
