/* strips.h: greedy merging of faces that are a whole side of their cell, eight at a time. Faces in
 * a row that look the same join into a strip, and equal strips stack into a quad. */
#ifndef YD_STRIPS_H
#define YD_STRIPS_H

#include "mesh/quad.h"
#include "mesh/sieve.h"
#include "terrain/section.h"

typedef YD_ARRAY(yd_unit) yd_units;

/* A place is a cell, as x : 8 | y : 8 | z : 8, so that no step along one axis reaches the next row.
 * It is a macro to serve vectors too. */
#define YD_PLACE_OF(cell) ((((cell) | (cell) << 11) & 0x1F001F) | ((cell) >> 2 & 0x1F00))

static inline uint32_t yd_place_step(int axis) { return 1U << 8 * axis; }

/* A column of a table with a line for each face or strip. Lines are numbered from 1. */
typedef uint32_t yd_column[1 + YD_SECTION_CELLS + 4 * YD_LANES];

/* These tables are in order of plane, then of stack, then of run. `looks` and `lights` are the two
 * words of a yd_surface. */
typedef struct yd_face_table {
    size_t count;
    yd_column places, looks, lights;
} yd_face_table;

typedef struct yd_strips {
    size_t count;
    yd_column firsts, lasts; /* the places at its ends */
    yd_column looks, lights;
    yd_column bases; /* the strip at the bottom of its stack, which may be itself */
    uint8_t picks[YD_SECTION_CELLS / YD_LANES + 1]; /* a bit for each line that is to be kept */
} yd_strips;

void yd_strips_join(yd_strips *strips, const yd_sieve *sieve, const yd_face_table *faces, int side);

/* Finds the bases, and has each end where the top of its stack does. */
void yd_strips_stack(yd_strips *strips, int side);

typedef struct yd_stacking {
    int side, level;
    int depth; /* of the faces in their cells: 0 or 1 */
} yd_stacking;

/* Appends a quad for each base. */
void yd_strips_write(yd_strips *strips, const yd_sieve *sieve, yd_stacking how, yd_units *units);

#endif
