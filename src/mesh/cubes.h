/* cubes.h: the quads of faces that are a whole side of their cell, as nearly all are at level 0.
 * They need no clipping, so they are listed and lit in flat passes that seldom branch. */
#ifndef YD_CUBES_H
#define YD_CUBES_H

#include "mesh/exposed.h"
#include "mesh/strips.h"

/* Room to work in. */
typedef struct yd_cuber {
    yd_sieve sieve;
    /* Of sides and of tops; then by palette index, and whether the cell is dark. */
    uint32_t looks[2][YD_MAX_PALETTE][2]; /* row : 16 | glow : 16 */
    yd_column halves;                     /* of rows, that have any cell */
    yd_column cells;                      /* of each face */
    uint8_t finishes[YD_SECTION_CELLS];   /* likewise, for smooth light */
    yd_face_table faces;
    yd_strips strips;
} yd_cuber;

void yd_cuber_prepare(yd_cuber *cuber, const yd_occupants *cells);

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
