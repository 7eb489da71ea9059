/* sods.h: chooses the sods that a view draws, and how they are stitched. No GL. */
#ifndef YD_SODS_H
#define YD_SODS_H

#include "view/view.h"

/* Part of yd_view_update, for a scene that has turf. It also finds whether the eye is in water. */
void yd_view_choose_sods(yd_view *view, yd_turf *turf, vec4 frustum[6]);

static inline size_t yd_sod_draw_quads(const yd_sod_draw *draw) {
    size_t side = YD_SOD_CELLS >> draw->stride_power;
    return draw->walls_alone ? 0 : side * side;
}

/* With any walls. */
yd_bounds yd_sod_draw_bounds(const yd_sod_draw *draw, const yd_turf *turf, const double eye[3]);

/* How far above the eye the water of that height is. It is never 0. */
float yd_water_above(const yd_view *view, float height);

#endif
