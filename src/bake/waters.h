/* waters.h: the lakes and seas of a heightmap, which it has only as flat ground. */
#ifndef YD_BAKE_WATERS_H
#define YD_BAKE_WATERS_H

#include "bake/heightmap.h"
#include "base/memory.h"

enum { YD_BESIDE_LAKE = 0x8000, YD_DEEPEST_BED_NODES = 24 };

typedef struct yd_lakes {
    /* For each pixel, 0 or a lake's number from 1, with YD_BESIDE_LAKE if it only touches that
     * lake. Null if the map was not searched. */
    uint16_t *numbers;
    YD_ARRAY(float) levels; /* in metres */
} yd_lakes;

/* Only surveyed maps have lakes: flat ground in one that was drawn is meant to be built on. */
yd_lakes yd_find_lakes(const yd_heightmap *map, double sea_metres);
void yd_lakes_destroy(yd_lakes *lakes);

/* Gives each lake a bed, and the sea too where the map has only its surface. */
void yd_deepen_waters(yd_heightmap *map, const yd_lakes *lakes, double sea_metres,
                      double node_metres);

#endif
