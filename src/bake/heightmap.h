/* heightmap.h: heights on a grid, from a PNG, a GeoTIFF, an SRTM tile or a file of floats.
 * Threads: a heightmap never changes once read, so any number may share it. */
#ifndef YD_HEIGHTMAP_H
#define YD_HEIGHTMAP_H

#include "base/error.h"

#include <stddef.h>

/* What the user says of a heightmap. Each 0 leaves it to the file, or else to a default. */
typedef struct yd_heightmap_desc {
    double pixel_metres;    /* from one pixel to the next */
    double range_metres[2]; /* the heights of black and white, in a picture */
} yd_heightmap_desc;

typedef struct yd_heightmap {
    int width, height;
    float *metres;          /* rows from west to east, and from south to north; with no voids */
    double pixel_metres[2]; /* eastward and northward */
    bool has_latitude;
    double latitude; /* of its middle, in degrees north */
} yd_heightmap;

static inline size_t yd_heightmap_area(const yd_heightmap *map) {
    return (size_t)map->width * (size_t)map->height;
}

/* By its name alone. */
bool yd_is_heightmap(const char *path);

[[nodiscard]] bool yd_heightmap_read(const char *path, const yd_heightmap_desc *desc,
                                     yd_heightmap *map, yd_error *error);
void yd_heightmap_destroy(yd_heightmap *map);

#endif
