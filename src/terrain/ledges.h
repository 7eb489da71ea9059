/* ledges.h: settles the ledges of a draft that lean on a neighbour: see reduce_cell.h. Part of the
 * reducer. */
#ifndef YD_LEDGES_H
#define YD_LEDGES_H

#include "terrain/draft.h"

/* All zeroes is empty. */
typedef struct yd_ledges {
    int count;
    struct yd_ledge {
        uint16_t cell, index;
    } list[YD_SECTION_CELLS];
    bool has_ledge[YD_DRAFT_MAX_PALETTE];   /* for each entry in the draft's palette */
    uint16_t settled[YD_DRAFT_MAX_PALETTE]; /* likewise: what it settles into, or 0 if not known */
} yd_ledges;

/* For each entry of the palette, before any cell of it is noted. */
void yd_ledges_meet(yd_ledges *ledges, uint16_t index, const yd_cell *entry);

/* For each cell that may be a ledge, once. True if it is. */
static inline bool yd_ledges_note(yd_ledges *ledges, uint16_t cell, uint16_t index) {
    ledges->list[ledges->count] = (struct yd_ledge){cell, index};
    ledges->count += ledges->has_ledge[index]; /* so it is kept only if it is one */
    return ledges->has_ledge[index];
}

/* Leaves the list empty. */
void yd_ledges_settle(yd_ledges *ledges, yd_draft *draft);

#endif
