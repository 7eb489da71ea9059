/* regions.h: tells regions from other sources. */
#ifndef YD_REGIONS_H
#define YD_REGIONS_H

#include "bake/bake.h"

/* A square of floats is also a heightmap. It is taken for one by whoever speaks of it so, and if
 * all its values are from 0 to 1. */
bool yd_path_means_regions(const char *path, const yd_bake_desc *bake, bool predicts);

/* As yd_estate_open, but it refuses what is only for heightmaps. */
[[nodiscard]] yd_estate *yd_open_regions(const char *path, const yd_bake_desc *bake,
                                         yd_error *error);

#endif
