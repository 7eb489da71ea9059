/* reduce.h: makes a section from its eight children.
 * Threads: a reducer serves one thread at a time, so give each worker its own. */
#ifndef YD_REDUCE_H
#define YD_REDUCE_H

#include "terrain/section.h"

typedef struct yd_reducer yd_reducer;

yd_reducer *yd_reducer_create(void);
void yd_reducer_destroy(yd_reducer *reducer);

/* A new section of `level`, or null if all of its children are. */
const yd_section *yd_reducer_run(yd_reducer *reducer, const yd_section *const children[YD_OCTANTS],
                                 int level);

#endif
