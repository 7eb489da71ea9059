/* quad.h: what the mesher writes and the vertex shaders read. All of it is in units of 16 bytes.
 *
 * A quad is one unit: a box with no thickness along its side's axis, measured from the section's
 * lowest corner.
 *
 *     word 0   low x : 8   | high x : 8 | low z : 8 | high z : 8     in quarters of a cell
 *     word 1   low y : 16               | high y : 16                in nodes
 *     word 2   row : 16                 | shade : 8 | side : 8       these two are its "surface"
 *     word 3   four lights
 *
 * Light and shade are given for the corners of nodes, by whether a corner is odd along the run
 * axis (1) and along the stack axis (2). So any faces with equal surfaces can merge, and the
 * shader needs only a pixel's position to blend between corners.
 *
 * A facet, which is a face of a node with a shape, is four vertices of one unit each:
 *
 *     word 0   x : 16 | y : 16                                       see YD_VERTEX_STEPS
 *     word 1   z : 16 | row : 16
 *     word 2   u : 16 | v : 16                                       signed
 *     word 3   day : 6 | night : 6 | shade : 4 | normal : 12 | slot : 3 | upright : 1
 *
 * Its light and shade are in quarters of a step. A normal is three numbers from -7 to 7, each plus
 * 7. What is upright has no normal, and in its place, its height above its node's floor. */
#ifndef YD_QUAD_H
#define YD_QUAD_H

#include "terrain/key.h"

#include <string.h>

enum { YD_CUT = 8 }; /* see mesher.h */

typedef struct yd_surface {
    uint16_t row;  /* of paints: see looks/skins.h */
    uint8_t shade; /* two bits for each corner: how many of the nodes around it block the sky */
    uint8_t side;  /* plus YD_CUT, if it is one */
    uint8_t lights[4];
} yd_surface;

static inline yd_surface yd_evenly_lit(uint16_t row, int side, uint8_t light) {
    return (yd_surface){row, 0, (uint8_t)side, {light, light, light, light}};
}

static inline bool yd_surfaces_equal(const yd_surface *a, const yd_surface *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

typedef struct yd_quad {
    uint8_t x[2], z[2];
    uint16_t y[2];
    yd_surface surface;
} yd_quad;

enum {
    YD_VERTEX_STEPS = 1024, /* to a node */
    YD_VERTEX_MARGIN = 16,  /* nodes: positions start this far below the section's corner */
    YD_UV_STEPS = 2048,
    YD_HEIGHT_STEPS = 128,
    YD_FACET_UNITS = 4,
};

typedef struct yd_vertex {
    uint16_t at[3];
    uint16_t row;
    int16_t uv[2];
    uint32_t traits;
} yd_vertex;

typedef union yd_unit {
    yd_quad quad;
    yd_vertex vertex;
} yd_unit;

static_assert(sizeof(yd_quad) == 16 && sizeof(yd_vertex) == 16, "a shader fetches four words");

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
