/* cubes.h: the quads of faces that are a whole side of their cell, as nearly all are at level 0.
 * They need no clipping, so they go through a few flat passes that have no branch to mispredict. */
#ifndef YD_CUBES_H
#define YD_CUBES_H

#include "mesh/exposed.h"

typedef YD_ARRAY(yd_unit) yd_units;

/* A rectangle of faces. A place is plane : 5 | stack : 5 | run : 5. */
typedef struct yd_patch {
    yd_surface surface;
    uint16_t first, last; /* the places of its lowest and highest corners */
} yd_patch;

/* Room to work in. */
typedef struct yd_cuber {
    uint16_t places[YD_SECTION_CELLS + YD_LIST_SLACK];
    yd_surface surfaces[YD_SECTION_CELLS];
    yd_patch patches[1 + YD_SECTION_CELLS + 1];
} yd_cuber;

typedef enum yd_whole_kind {
    YD_CUBE_FACES,
    YD_WATER_FACES,
    YD_SHEET_FACES,
    YD_LIT_CUT_FACES,
    YD_DARK_CUT_FACES,
} yd_whole_kind;

typedef struct yd_whole_faces {
    yd_occupants *cells;
    const yd_masks *layers; /* the masks along y */
    const yd_cell_set *set;
    yd_whole_kind kind;
    int side;
} yd_whole_faces;

/* Appends their quads, and returns how many faces those were merged from, or 0 for dark cuts. */
uint32_t yd_cuber_run(yd_cuber *cuber, const yd_whole_faces *faces, yd_units *units);

#endif
