/* world_feed.h: fills a layer from a Luanti world's map. */
#ifndef YD_WORLD_FEED_H
#define YD_WORLD_FEED_H

#include "luanti/map.h"
#include "sources/cluster.h"
#include "terrain/skim.h"

/* Brings the layer of `target` up to date with the map, and adds to `counts`.
 * If `skim` is not null, it updates and describes that, and leaves the pyramid. */
[[nodiscard]] bool yd_world_feed_update(yd_map *map, const yd_converter_desc *target,
                                        const yd_pyramid_desc *desc, yd_skim *skim,
                                        yd_block_counts *counts, yd_error *error);

#endif
