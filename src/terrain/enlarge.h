/* enlarge.h: the reverse of reduction, which adds no detail: what a section's child would be if it
 * looked just like that part of the section. */
#ifndef YD_ENLARGE_H
#define YD_ENLARGE_H

#include "terrain/draft.h"

/* Overwrites the draft. `level` is the parent's. */
void yd_enlarge(const yd_section *parent, int level, int octant, yd_draft *draft);

#endif
