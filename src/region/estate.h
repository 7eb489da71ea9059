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
    YD_ARRAY(yd_region) regions; /* at least one; none overlap, and the least x and z are 0 */
    struct yd_estate_assets *assets;
} yd_estate;

/* True of what is to be opened as one, by its name, size and first bytes. */
bool yd_is_estate(const char *path);

/* An archive, its unpacked folder or the archive.xml in that, or a bare terrain. docs/regions.md
 * has the limits. */
[[nodiscard]] yd_estate *yd_estate_open(const char *path, yd_error *error);
void yd_estate_close(yd_estate *estate); /* accepts null */

/* Here x and z are the estate's, in whole metres. Each names a grid point, which is where the
 * middle of that node would be. */

/* Null outside the estate, and in its gaps. */
const yd_region *yd_estate_region_at(const yd_estate *estate, int x, int z);

/* Beyond the region's edge, it is the height of the nearest point within. */
float yd_region_height(const yd_region *region, int x, int z);

void yd_estate_size(const yd_estate *estate, int size[2]); /* from (0, 0) */

typedef struct yd_estate_bounds {
    int size[2];           /* from (0, 0) */
    float lowest, highest; /* of the ground */
} yd_estate_bounds;

yd_estate_bounds yd_estate_measure(const yd_estate *estate); /* reads every height */

typedef enum yd_asset_kind { YD_TEXTURE_ASSET, YD_MATERIAL_ASSET } yd_asset_kind;

/* A texture of 2,048² pixels takes under 17 MiB even as a TGA, and a material under a kilobyte. */
enum { YD_TEXTURE_MAX_MIB = 32, YD_MATERIAL_MAX_MIB = 1 };

static inline int yd_asset_max_mib(yd_asset_kind kind) {
    return kind == YD_MATERIAL_ASSET ? YD_MATERIAL_MAX_MIB : YD_TEXTURE_MAX_MIB;
}

/* Appends the asset, or returns false if the archive has none of that kind. It may be slow. */
bool yd_estate_asset(const yd_estate *estate, yd_uuid id, yd_asset_kind kind, yd_bytes *bytes);

#endif
