/* exposed.h: finds from the masks which cells may have a face on a side, and of what kind. */
#ifndef YD_EXPOSED_H
#define YD_EXPOSED_H

#include "mesh/masks.h"

/* Some of a section's cells, laid out as its masks are. */
typedef struct yd_cell_set {
    alignas(YD_CACHE_LINE) yd_plane planes[YD_SECTION_WIDTH];
    uint32_t used; /* a bit for each plane with any cell. What the others hold means nothing */
} yd_cell_set;

/* The cells that may have a face on one side. */
typedef struct yd_exposed {
    yd_cell_set cubes, water, sheets; /* each has just one face, which is whole */
    yd_cell_set lit_cuts, dark_cuts;  /* likewise, and that face is a cut */
    yd_cell_set others;
} yd_exposed;

void yd_find_exposed(const yd_masks *masks, int side, yd_exposed *exposed);

/* Planes go from the side's own end, which is front to back for anyone who can see them. */
static inline int yd_take_plane(uint32_t *planes, int side) {
    int plane = side & 1 ? 31 - __builtin_clz(*planes) : __builtin_ctz(*planes);
    *planes &= ~(1U << plane);
    return plane;
}

#endif
