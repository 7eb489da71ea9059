/* slopes.h: the land between the samples of surface tiles.
 *
 * The ground is bilinear, across the edges of tiles too. A sample that is unknown, or whose tile
 * has not come, is taken from the land of the next coarser step. So where two steps meet, one
 * slopes into the other. */
#ifndef YD_GOANNA_SLOPES_H
#define YD_GOANNA_SLOPES_H

#include "goanna/tiles.h"

/* Writes one for each column of cells in that column of sections. */
void yd_goanna_slopes(const yd_goanna_tiles *tiles, yd_key pillar,
                      yd_glimpse glimpses[YD_SECTION_ROWS]);

/* Heights that hold all of that land, and the land just around it. */
yd_goanna_heights yd_goanna_slope_heights(const yd_goanna_tiles *tiles, yd_key pillar);

#endif
