/* enlarge.h: the reverse of reduction, which adds no detail: what a section's child would be if it
 * looked just like that part of the section. */
#ifndef YD_ENLARGE_H
#define YD_ENLARGE_H

#include "terrain/draft.h"

/* Overwrites the draft. `level` is the parent's. */
void yd_enlarge(const yd_section *parent, int level, int octant, yd_draft *draft);

/* The same for that child, but only as much of it as lies over `goal`, which is within it. The rest
 * is left unknown. */
void yd_enlarge_toward(const yd_section *parent, yd_key child, yd_key goal, yd_draft *draft);

#endif
