/* coverage.h: what a map covers, and at what scale, where the user has not said. */
#ifndef YD_MAP_COVERAGE_H
#define YD_MAP_COVERAGE_H

#include "map/tile.h"

/* The mapblocks that a terrain knows, in sections that hold matter. If there are none, `low` is
 * above `high`. */
[[nodiscard]] bool yd_map_measure(yd_terrain *terrain, yd_map_area *area, yd_error *error);

/* The least power of two at which the picture has no more pixels than a square of that side. */
int yd_map_scale_to_fit(const yd_map_area *area, int side_pixels);

/* Grows it about its middle, within the world, until it is at least that wide and long. */
void yd_map_widen(yd_map_area *area, int nodes);

/* Grows its area to whole cells, so that pixels lie square on them and are sharp. */
void yd_map_align(yd_map_frame *frame);

#endif
