/* shape.h: the boxes that a cell is drawn as. */
#ifndef YD_SHAPE_H
#define YD_SHAPE_H

#include "base/numbers.h"
#include "mesh/grid.h"

enum { YD_SHAPE_MAX_PARTS = 3 };

enum {
    YD_SHAPE_UNKNOWN = 1,
    YD_SHAPE_FULL = 2,     /* its parts hide all of it, on every side */
    YD_SHAPE_FLOODED = 4,  /* one part that can be seen through fills it */
    YD_SHAPE_NARROW = 8,   /* a part has sides within the cell */
    YD_SHAPE_LAYERED = 16, /* a part has its top or bottom within the cell, and open */
    YD_SHAPE_HIDES = 32,   /* a part cannot be seen through */
};

typedef struct yd_part {
    int16_t low[3], high[3]; /* from the cell's lowest corner, in the units of a quad */
    uint16_t row, top_row;
    uint8_t glow;
    bool
        has_sheet; /* as its top. If that is its row too, its sides are those of what is under it */
    bool clear;    /* it hides only other clear parts */
    bool see_through; /* and it is drawn so. Lava is clear only for an eye that is in it */
} yd_part;

static inline uint16_t yd_row_of(const yd_part *part, int side) {
    return side == YD_UP ? part->top_row : part->row;
}

typedef struct yd_shape {
    uint8_t traits;
    uint8_t part_count;
    /* A coarse cell has the light at its brightest. Under water that is the top, so what lies below
     * `wet_top` has this much less daylight. */
    uint8_t wet_dimming;
    int16_t wet_top;
    yd_part parts[YD_SHAPE_MAX_PARTS];
} yd_shape;

/* A node that is drawn in its own shape has no parts. */
yd_shape yd_shape_of(const yd_cell *cell, const yd_mesh_input *input);

/* What stands in for a known cell that no light reaches: one solid box. */
yd_shape yd_shape_sealed(const yd_cell *cell, const yd_mesh_input *input);

/* As in yd_grid_faces. */
static inline uint8_t yd_finish_of(const yd_part *part) {
    return (uint8_t)(part->glow | (part->see_through ? YD_UNSHADED : 0));
}

/* The light on a face of `part` that reaches this high in the cell that it faces into. */
static inline uint8_t yd_light_on(const yd_part *part, int height, const yd_shape *front,
                                  uint8_t light) {
    int day = yd_light_by_day(light);
    if (day > 0 && height <= front->wet_top && !part->clear) {
        day = yd_max(day - front->wet_dimming, 1);
    }
    return (uint8_t)(day | yd_max(yd_light_by_night(light), part->glow) << 4);
}

#endif
