/* demo_feed.h: fills a layer with the built-in scene: an island with mountains and forests. */
#ifndef YD_DEMO_FEED_H
#define YD_DEMO_FEED_H

#include "terrain/pyramid.h"

[[nodiscard]] bool yd_demo_feed_update(yd_cache *layer, yd_names *names,
                                       const yd_pyramid_desc *desc, yd_error *error);

#endif
