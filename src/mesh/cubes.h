/* cubes.h: the quads of faces that are a whole side of their cell, as nearly all are at level 0.
 * They need no clipping, so they go through a few flat passes that have no branch to mispredict. */
#ifndef YD_CUBES_H
#define YD_CUBES_H

#include "mesh/exposed.h"

typedef YD_ARRAY(yd_unit) yd_units;

/* Faces in a row that look the same, by the cells at their ends. */
typedef struct yd_face_run {
    uint64_t surface; /* the bytes of a yd_surface, so that comparing two takes no branch */
    uint16_t first, last;
    uint16_t below; /* the run that it stacks on, or 0 */
} yd_face_run;

/* Room to work in. */
typedef struct yd_cuber {
    uint32_t looks[2][2 * YD_MAX_PALETTE]; /* row : 16 | glow << 4 : 16, of sides and of tops */
    uint16_t cells[YD_SECTION_CELLS + 16];
    yd_surface surfaces[YD_SECTION_CELLS + 1];
    yd_face_run runs[1 + YD_SECTION_CELLS + 1]; /* numbered from 1 */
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
