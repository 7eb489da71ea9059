/* reduce_cell.h: what eight cells look like from twice as far away. */
#ifndef YD_REDUCE_CELL_H
#define YD_REDUCE_CELL_H

#include "terrain/cell.h"
#include "terrain/key.h"

typedef struct yd_group {
    const yd_cell *cells[YD_OCTANTS];
    unsigned dark; /* bit x + 2z: no light reaches the lower cell of that column */
    int size;      /* of one cell, in nodes */
} yd_group;

yd_cell yd_reduce_cell(const yd_group *group);

/* Ground that stands out above the rest of its cell comes out of yd_reduce_cell as a narrow span,
 * a "ledge". Eight cells cannot tell a wall, which should stay thin, from the edge of a slope,
 * which is cheaper as plain ground. Only the neighbours can, so that is settled afterwards. */
bool yd_cell_has_ledge(const yd_cell *cell);

/* True if the ledge rests against `neighbour`, the cell on that side of it. */
bool yd_ledge_leans_on(const yd_cell *cell, int side, const yd_cell *neighbour);

/* The cell with its ground raised to the top of the ledge. */
yd_cell yd_ledge_settle(const yd_cell *cell);

#endif
