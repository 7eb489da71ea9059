/* estate.h: the regions of Second Life or OpenSimulator that one file holds. Units are metres, and
 * a region's (east, north, up) is our (X, Z, Y).
 * Threads: an estate never changes once opened, so any number may share it. */
#ifndef YD_ESTATE_H
#define YD_ESTATE_H

#include "base/memory.h"

enum { YD_LAYERS = 4 };

/* All zeroes is null. */
typedef struct yd_uuid {
    uint8_t bytes[16];
} yd_uuid;

enum { YD_SW, YD_NW, YD_SE, YD_NE, YD_REGION_CORNERS };

typedef struct yd_region {
    char *name;
    int first[2], size[2]; /* along x and z; each is a multiple of 256 */
    float *heights;        /* finite, one for each metre, in rows from the south */
    float water_height;
    float start[YD_REGION_CORNERS], range[YD_REGION_CORNERS];
    yd_uuid layers[YD_LAYERS]; /* the lowest first; a null in the file is that layer's default */
} yd_region;

typedef struct yd_estate {
    YD_ARRAY(yd_region) regions; /* at least one; none overlap, and the first corner is (0, 0) */
    struct yd_estate_assets *assets;
} yd_estate;

typedef enum yd_asset_kind { YD_TEXTURE_ASSET, YD_MATERIAL_ASSET } yd_asset_kind;

/* Appends the asset, or returns false if the archive has none of that kind. It may be slow. */
bool yd_estate_asset(const yd_estate *estate, yd_uuid id, yd_asset_kind kind, yd_bytes *bytes);

#endif
