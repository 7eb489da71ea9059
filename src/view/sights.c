#include "view/sights.h"

#include "base/simd.h"

constexpr float LEAST_DISTANCE = 0.5F; /* or the tile around the eye could never give way */
constexpr float LONGEST_SHADOW_NODES = 1024;
constexpr float TALLEST_SHADOW_NODES = 192;

/* As yd_bounds, with a lane for each octant. */
typedef struct boxes {
    yd_f32x8 corners[2][3];
} boxes;

yd_sighter yd_sighter_of(const yd_view *view) {
    yd_sighter sighter = {.view = view};
    yd_view_frustum(view, sighter.frustum);
    yd_camera_source(&view->settings.camera, sighter.source);
    const float *to_sun = view->settings.to_sun;
    float length = fminf(TALLEST_SHADOW_NODES / fmaxf(to_sun[YD_Y], 1e-3F), LONGEST_SHADOW_NODES);
    vec3 shadow = {-length * to_sun[YD_X], -length * to_sun[YD_Y], -length * to_sun[YD_Z]};
    for (int i = 0; i < 6; i++) {
        sighter.shadow_nodes[i] = fmaxf(glm_vec3_dot(sighter.frustum[i], shadow), 0);
    }
    return sighter;
}

/* Returns the nearest octant. */
YD_INLINE int place(const yd_sighter *sighter, yd_key first, boxes *all) {
    const double *eye = sighter->view->settings.camera.pose.eye;
    yd_bounds lower = yd_bounds_of_section(first, eye);
    yd_key last = {{first.at[YD_X] + 1, first.at[YD_Y] + 1, first.at[YD_Z] + 1}, first.level};
    yd_bounds upper = yd_bounds_of_section(last, eye);
    int nearest = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        yd_i32x8 is_upper = ((yd_i32x8){0, 1, 2, 3, 4, 5, 6, 7} >> axis & 1) != 0;
        for (int corner = 0; corner < 2; corner++) {
            all->corners[corner][axis] =
                YD_SELECT(is_upper, YD_EVERY_LANE(upper.corners[corner][axis]),
                          YD_EVERY_LANE(lower.corners[corner][axis]));
        }
        nearest |= (upper.corners[0][axis] < sighter->source[axis]) << axis;
    }
    return nearest;
}

YD_INLINE void measure(const yd_camera *camera, const boxes *all, float distances[YD_OCTANTS]) {
    yd_f32x8 squares = {};
    for (int axis = 0; axis < 3; axis++) {
        yd_f32x8 nearest = YD_GREATER(all->corners[0][axis], (yd_f32x8){});
        nearest = YD_LESSER(nearest, all->corners[1][axis]);
        squares += nearest * nearest;
    }
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        float distance = yd_camera_apparent_distance(camera, sqrtf(squares[octant]));
        distances[octant] = glm_max(distance, LEAST_DISTANCE);
    }
}

/* A box is left out if it lies outside any one plane. */
YD_INLINE void cull(const yd_sighter *sighter, const boxes *all, yd_sights *sights) {
    const yd_view *view = sighter->view;
    yd_f32x8 distances = *(const yd_f32x8 *)sights->distances;
    yd_f32x8 overhang = /* of shapes */
        __builtin_convertvector((distances < view->split_nodes) & YD_VERTEX_MARGIN, yd_f32x8);
    yd_i32x8 shades_view = distances < view->far_nodes;
    yd_i32x8 in_view = shades_view;
    for (int i = 0; i < 6; i++) {
        const float *plane = sighter->frustum[i];
        yd_f32x8 inside = YD_EVERY_LANE(plane[3]);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            inside += plane[axis] * all->corners[plane[axis] > 0][axis];
        }
        in_view &= inside >= 0;
        shades_view &= inside + overhang + sighter->shadow_nodes[i] >= 0;
    }
    sights->shades_view = yd_lanes_in_use((const yd_u32x8 *)&shades_view);
    if (view->settings.role != YD_ARRIVAL_VIEW) {
        sights->in_view = yd_lanes_in_use((const yd_u32x8 *)&in_view);
    }
}

YD_VECTORISED yd_sights yd_sight_siblings(const yd_sighter *sighter, yd_key first,
                                          bool parent_shades_view) {
    boxes all;
    yd_sights sights = {.nearest = place(sighter, first, &all)};
    measure(&sighter->view->settings.camera, &all, sights.distances);
    if (parent_shades_view) {
        cull(sighter, &all, &sights);
    }
    return sights;
}
