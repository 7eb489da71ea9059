/* sod.h: a square of a region's ground, 32 cells across. At level L a cell is 2^L metres wide, and
 * at the top level one sod is a whole standard region. No GL.
 * Threads: any number at once. */
#ifndef YD_SOD_H
#define YD_SOD_H

#include "base/bitmap.h"
#include "region/estate.h"

enum {
    YD_SOD_CELLS = 32,
    YD_SOD_SIDE = YD_SOD_CELLS + 1, /* in points */
    YD_SOD_POINTS = YD_SOD_SIDE * YD_SOD_SIDE,
    YD_SOD_TOP_LEVEL = 3,
    YD_SOD_STRIDES = 6, /* it may be drawn through every point, every second... or its corners */
    YD_SOD_DEPTH_METRES = 32,
};

typedef struct yd_sod_place {
    const yd_region *region;
    int first[2]; /* in the estate, along x and z */
    int level;
} yd_sod_place;

static inline int yd_sod_width(const yd_sod_place *place) { return YD_SOD_CELLS << place->level; }

typedef struct yd_sod_shape {
    float errors[YD_SOD_STRIDES]; /* how far each stride strays from the points that it skips */
    float steepest;               /* no rise over run is more */
} yd_sod_shape;

/* Rows run from the south. Heights are the file's own, so sods agree wherever they share a point.
 * The rest is for shading, and is averaged over a cell.
 *
 *     blends:  r  a third of the composition's value       g  its drift
 *              b  depth under water, as a share of YD_SOD_DEPTH_METRES that is a metre too much
 *              a  the share of the sky in sight
 *     normals: r, g, b  along x, y and z, from -1 to 1 */
typedef struct yd_sod_points {
    float heights[YD_SOD_POINTS];
    yd_pixel blends[YD_SOD_POINTS], normals[YD_SOD_POINTS];
} yd_sod_points;

/* The height at a point in or around `region`. A region has no points along its northern and
 * eastern edges, so those are a neighbour's, or else copies of the nearest. */
float yd_ground_height(const yd_estate *estate, const yd_region *region, int x, int z);

yd_sod_shape yd_sod_cut(const yd_estate *estate, const yd_sod_place *place, yd_sod_points *points);

#endif
