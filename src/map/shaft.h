/* shaft.h: the sections over one square of a map that may have something to draw. */
#ifndef YD_SHAFT_H
#define YD_SHAFT_H

#include "map/spot.h"
#include "terrain/terrain.h"

typedef struct yd_shaft {
    yd_key square; /* its y is 0 */
    /* From the top down. One with no children is in the shafts of all the squares under it. */
    yd_keys keys;
} yd_shaft;

/* Sets `*spots` to one for each of the square's columns, to be freed, or to null if none shows
 * anything. The sections under the surface are never read. */
[[nodiscard]] bool yd_shaft_sound(const yd_shaft *shaft, yd_terrain_reader *reader, yd_slice slice,
                                  yd_skins *skins, yd_spot **spots, yd_error *error);

#endif
