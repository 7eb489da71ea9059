/* merge.h: greedy merging of faces that all look the same way.
 * Faces arrive row by row, and in order along each row. One that continues a run lengthens it;
 * a finished run that matches a quad of the row before makes that quad taller. */
#ifndef YD_MERGE_H
#define YD_MERGE_H

#include "mesh/quad.h"

/* A rectangle, along a side's own axis, its run axis and its stack axis. */
typedef struct yd_face {
    uint16_t plane;
    uint16_t start, end;  /* along the run */
    uint16_t bottom, top; /* along the stack */
    yd_surface surface;
} yd_face;

/* 32 cells of three parts, each of which a neighbour's three may cut into four. */
enum { YD_MAX_ROW_FACES = YD_SECTION_WIDTH * 3 * 4 };

/* All zeroes is empty. */
typedef struct yd_merger {
    YD_ARRAY(yd_face) merged;
    size_t face_count; /* how many were added */
    int run_count, open_count;
    yd_face runs[YD_MAX_ROW_FACES];  /* of this row */
    uint32_t open[YD_MAX_ROW_FACES]; /* those of `merged` that reach the row before, by start */
} yd_merger;

/* `cell_start` is where the face's cell starts along the run. */
void yd_merger_add(yd_merger *merger, const yd_face *face, int cell_start);
void yd_merger_end_row(yd_merger *merger);

/* Writes `merged` as quads facing `side`, and empties the merger. */
void yd_merger_take(yd_merger *merger, int side, yd_unit *quads);

#endif
