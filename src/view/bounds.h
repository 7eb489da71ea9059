/* bounds.h: boxes around sections and meshes, in nodes from the eye.
 *
 * The loops are unrolled so that a box stays in registers. One that is stored a number at a time
 * and then copied whole stalls the processor, and a frame makes thousands. */
#ifndef YD_BOUNDS_H
#define YD_BOUNDS_H

#include "mesh/quad.h"
#include "terrain/cell.h"

#include <cglm/cglm.h>

typedef struct yd_bounds {
    vec3 corners[2]; /* the lowest and the highest */
} yd_bounds;

static inline yd_bounds yd_bounds_of_section(yd_key key, const double eye[3]) {
    yd_bounds bounds;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        double low = yd_key_first_node(key, axis) - 0.5 - eye[axis];
        bounds.corners[0][axis] = (float)low;
        bounds.corners[1][axis] = (float)(low + yd_key_width_nodes(key));
    }
    return bounds;
}

static inline yd_bounds yd_bounds_of_quads(yd_key key, const yd_box *box, const double eye[3]) {
    yd_bounds bounds = yd_bounds_of_section(key, eye);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        float unit = axis == YD_Y ? 1 : (float)yd_key_cell_nodes(key) / YD_QUARTERS;
        bounds.corners[1][axis] = bounds.corners[0][axis] + unit * (float)box->high[axis];
        bounds.corners[0][axis] += unit * (float)box->low[axis];
    }
    return bounds;
}

static inline yd_bounds yd_bounds_of_nodes(yd_key key, const yd_box *box, const double eye[3]) {
    yd_bounds bounds = yd_bounds_of_section(key, eye);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        bounds.corners[1][axis] = bounds.corners[0][axis] + (float)box->high[axis];
        bounds.corners[0][axis] += (float)box->low[axis];
    }
    return bounds;
}

/* From the eye to the nearest point. */
static inline float yd_bounds_distance(const yd_bounds *bounds) {
    vec3 nearest;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        nearest[axis] = glm_clamp(0, bounds->corners[0][axis], bounds->corners[1][axis]);
    }
    return glm_vec3_norm(nearest);
}

#endif
