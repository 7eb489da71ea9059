/* relief.h: lights spots from the north-west, as maps are by custom. Open, level ground keeps its
 * colour. A spot's light depends only on those near it, so rectangles join without a seam. */
#ifndef YD_RELIEF_H
#define YD_RELIEF_H

#include "map/spotter.h"

enum { YD_RELIEF_MARGIN = 12 };

/* Changes the colours of all but those within the margin of an edge. */
void yd_relief_light(yd_spots *spots);

#endif
