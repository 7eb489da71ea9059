/* column.h: one column of a bake. mod/yonder_mapgen/column.lua does the same sums in the same
 * order, so both get the same nodes. Worlds rely on them too: to change one is to change the
 * format. Threads: any number at once. */
#ifndef YD_BAKE_COLUMN_H
#define YD_BAKE_COLUMN_H

#include "bake/tile.h"

#include <stddef.h>

enum { YD_GRAIN_WIDTH = 128 };

/* Value noise, from a table. A hash would need operations on bits, which are slow in plain Lua. */
typedef struct yd_grain {
    uint8_t values[YD_GRAIN_WIDTH * YD_GRAIN_WIDTH];
} yd_grain;

void yd_grain_fill(yd_grain *grain);

/* From -1 to 1, with a random value at each whole number. */
double yd_grain_at(const yd_grain *grain, double u, double v);

typedef enum yd_cover { YD_SOIL, YD_RIVERBED, YD_GRAVEL, YD_ROCK } yd_cover;

typedef struct yd_bake_column {
    int ground; /* the y of the highest node of each */
    int water;  /* no more than `ground` where it is dry */
    yd_cover cover;
    int heat, humidity;
    int layer; /* which a bake of regions has in place of the last three */
} yd_bake_column;

typedef struct yd_bake_spot {
    int x, z;
    yd_bake_place along_x, along_z;
} yd_bake_spot;

/* The first corner of the cell that a spot is in, among pixels that reach one before it and two
 * after. */
typedef struct yd_bake_cell {
    const yd_bake_pixel *corner;
    ptrdiff_t row; /* from one to the next */
} yd_bake_cell;

yd_bake_column yd_bake_column_at(yd_bake_cell cell, const yd_grain *grain, int sea_y,
                                 const yd_bake_spot *spot);

#endif
