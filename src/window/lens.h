/* lens.h: which part of the world a map shows, and where in the window. North (+Z) is up. */
#ifndef YD_LENS_H
#define YD_LENS_H

#include "base/numbers.h"
#include "window/painter.h"

constexpr double YD_FINEST_SCALE = 1.0 / 16; /* of either map */

typedef struct yd_lens {
    yd_rect place;
    double middle[2]; /* x and z */
    double scale;     /* nodes for each point */
} yd_lens;

/* The scale nearest to `wanted` at which cells lie square on pixels, and so do not shimmer. */
static inline double yd_sharp_scale(double wanted, float density) {
    return density * exp2(round(log2(wanted / density)));
}

/* From x and z to the window's points, and back. */
static inline void yd_lens_point(const yd_lens *lens, const double at[2], double point[2]) {
    point[0] = lens->place.x + lens->place.width / 2 + (at[0] - lens->middle[0]) / lens->scale;
    point[1] = lens->place.y + lens->place.height / 2 - (at[1] - lens->middle[1]) / lens->scale;
}

static inline void yd_lens_locate(const yd_lens *lens, const double point[2], double at[2]) {
    at[0] = lens->middle[0] + (point[0] - lens->place.x - lens->place.width / 2) * lens->scale;
    at[1] = lens->middle[1] - (point[1] - lens->place.y - lens->place.height / 2) * lens->scale;
}

#endif
