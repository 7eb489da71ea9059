/* caves.h: tells caves from other air that has no light.
 * Meshes leave out air with no light, and close it off with a dark face. That is right for a cave,
 * but would hang a black box under a floating island, or over land whose light was never
 * calculated. Such air is given the least light there is, so that it is meshed like any other. */
#ifndef YD_CAVES_H
#define YD_CAVES_H

#include "terrain/draft.h"

/* `key` is that of the level 0 section in the draft. */
void yd_open_false_caves(yd_draft *draft, yd_key key);

#endif
