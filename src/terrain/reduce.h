/* reduce.h: makes a section from its eight children.
 * Threads: a reducer serves one thread at a time, so give each worker its own. */
#ifndef YD_REDUCE_H
#define YD_REDUCE_H

#include "terrain/stain.h"

typedef struct yd_reducer yd_reducer;

yd_reducer *yd_reducer_create(void);
void yd_reducer_destroy(yd_reducer *reducer);

/* A new section of `level`, or null if all of its children are. */
const yd_section *yd_reducer_run(yd_reducer *reducer, const yd_section *const children[YD_OCTANTS],
                                 int level);

/* How to bring a section up to date when only some of its children's cells have changed. */
typedef struct yd_mending {
    const yd_section *before;
    yd_stain rewritten; /* a ledge settles or not by the cells beside it, so this is wider */
    yd_stain reduced;   /* and this is wider again */
    uint32_t children;  /* a bit for each that is needed */
} yd_mending;

/* False if it has to be made afresh. `before` may be null, and `stain` is that of its children. */
bool yd_plan_mending(const yd_section *before, const yd_stain *stain, yd_mending *plan);

/* Gives what yd_reducer_run would. The children that are not needed may be null. */
const yd_section *yd_reducer_mend(yd_reducer *reducer, const yd_section *const children[YD_OCTANTS],
                                  int level, const yd_mending *plan);

#endif
