/* frames.h: the square frames that gates are in the map. Their class is that of a plant, so they
 * are in no coarse cell, and one cache serves whether or not rings are drawn in their place. */
#ifndef YD_FRAMES_H
#define YD_FRAMES_H

#include "terrain/names.h"
#include "terrain/section.h"

/* Gives a reference to that level 0 section, with its frames made solid, or else made air or the
 * liquid that they stand in. Accepts null. */
const yd_section *yd_resolve_frames(const yd_section *section, const yd_names *names, bool solid);

#endif
