/* quad.h: a packed quad, as the mesher writes it and the vertex shader reads it.
 *
 *     word 0   low x : 8   | high x : 8 | low z : 8 | high z : 8     in quarters of a cell
 *     word 1   low y : 16               | high y : 16                in nodes
 *     word 2   name : 16                | light : 8 | side : 8       the "surface"
 *
 * It is a box with no thickness along its side's axis, measured from the section's lowest corner.
 */
#ifndef YD_QUAD_H
#define YD_QUAD_H

#include "terrain/key.h"

typedef struct yd_quad {
    uint8_t x[2], z[2];
    uint16_t y[2];
    uint16_t name; /* 0 is the face that closes a cave */
    uint8_t light;
    uint8_t side;
} yd_quad;

static_assert(sizeof(yd_quad) == 12, "terrain.vert reads three words");

/* In the units of a quad: quarters of a cell along x and z, and nodes along y. */
typedef struct yd_box {
    int low[3], high[3];
} yd_box;

static inline yd_box yd_quad_box(const yd_quad *quad) {
    return (yd_box){{quad->x[0], quad->y[0], quad->z[0]}, {quad->x[1], quad->y[1], quad->z[1]}};
}

/* Faces are merged into runs along one axis, and runs are then stacked along another. */
static inline int yd_run_axis(int side) { return yd_side_axis(side) == YD_X ? YD_Z : YD_X; }
static inline int yd_stack_axis(int side) { return yd_side_axis(side) == YD_Y ? YD_Z : YD_Y; }

#endif
