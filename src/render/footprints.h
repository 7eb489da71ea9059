/* footprints.h: where quads fall on the screen, eight at a time, for the tiler. No GL. */
#ifndef YD_FOOTPRINTS_H
#define YD_FOOTPRINTS_H

#include "render/frame.h"

/* From the first to the last along x and y, and empty if either is out of order. */
typedef struct yd_span {
    int first[2], last[2];
} yd_span;

/* The pixels whose centres something may cover, and the depth of its nearest point. */
typedef struct yd_footprint {
    yd_span pixels;
    float depth;
} yd_footprint;

/* A part of a frame in perspective. */
typedef struct yd_projection {
    /* To a pixel's x and y, each times its distance ahead, and to that distance. */
    float to_screen[3][3];
    float margin_pixels; /* for rounding */
    yd_span pixels;
} yd_projection;

yd_projection yd_projection_of(const yd_frame_block *frame, yd_span pixels);

/* Takes in the footprint of any quad within the bounds. False if it is empty. */
bool yd_footprint_of_bounds(const yd_projection *projection, const yd_bounds *bounds,
                            yd_footprint *footprint);

enum { YD_BATCH_QUADS = 64 };
enum { YD_CAST_WIDTH = 8, YD_CAST_HEIGHT = 4 }; /* the pixels of a tile */

/* Each array has an entry for each quad. Positions are from the eye. */
typedef struct yd_footprints {
    uint64_t covering;           /* a bit for each that faces the eye, and has any pixels */
    uint64_t small;              /* and for each whose pixels fit in one tile */
    float plane[YD_BATCH_QUADS]; /* where it is along the axis that it faces */
    float run[2][YD_BATCH_QUADS], stack[2][YD_BATCH_QUADS]; /* and its ends along the other two */
    int32_t first[2][YD_BATCH_QUADS], last[2][YD_BATCH_QUADS];
    float depth[YD_BATCH_QUADS];
} yd_footprints;

/* For up to a batch of the draw's quads. */
void yd_footprints_find(yd_footprints *found, const yd_projection *projection, const yd_draw *draw,
                        const yd_unit *quads, int count);

static inline yd_footprint yd_footprint_at(const yd_footprints *found, int i) {
    return (yd_footprint){
        {{found->first[0][i], found->first[1][i]}, {found->last[0][i], found->last[1][i]}},
        found->depth[i],
    };
}

#endif
