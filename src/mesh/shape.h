/* shape.h: the boxes that a cell is drawn as. */
#ifndef YD_SHAPE_H
#define YD_SHAPE_H

#include "mesh/quad.h"
#include "terrain/cell.h"

enum { YD_SHAPE_MAX_PARTS = 3 };

enum {
    YD_SHAPE_UNKNOWN = 1,
    YD_SHAPE_MATTER = 2,   /* it has a part */
    YD_SHAPE_FULL = 4,     /* its parts hide all of it, on every side */
    YD_SHAPE_FLOODED = 8,  /* one part that can be seen through fills it */
    YD_SHAPE_NARROW = 16,  /* a part has sides within the cell */
    YD_SHAPE_LAYERED = 32, /* a part has its top or bottom within the cell, and open */
};

typedef struct yd_part {
    int16_t low[3], high[3]; /* from the cell's lowest corner, in the units of a quad */
    uint16_t name;
    bool clear; /* it hides only other clear parts */
} yd_part;

typedef struct yd_shape {
    uint8_t traits;
    uint8_t part_count;
    yd_part parts[YD_SHAPE_MAX_PARTS];
} yd_shape;

/* With `clear_liquid`, the ground under a liquid has faces, for a camera that is in it. */
yd_shape yd_shape_of(const yd_cell *cell, int level, bool clear_liquid);

/* What stands in for a known cell that no light reaches: one solid box. */
yd_shape yd_shape_sealed(const yd_cell *cell, int level);

#endif
