/* bake_diffusion.h: the files of a Terrain Diffusion bake, of format 4. Its tiles are mapped into
 * memory, so only what is looked at is read. Its i runs along z, and its j along x.
 * Threads: any number may share one. */
#ifndef YD_BAKE_DIFFUSION_H
#define YD_BAKE_DIFFUSION_H

#include "base/error.h"

#include <stdint.h>

enum { YD_MAX_DIFFUSION_TILES = 128 }; /* along each side */

/* In the order of a tile's file. The first three have a value for each pixel, and the others one
 * for each cell. The ninth, the height above drainage, is not used. */
typedef enum yd_plane {
    YD_ELEVATION,
    YD_WATER_LEVEL,
    YD_WATER_DISTANCE,
    YD_TEMPERATURE,
    YD_SEASONALITY,
    YD_PRECIPITATION,
    YD_VARIABILITY,
    YD_CATCHMENT,
    YD_PLANE_COUNT = YD_CATCHMENT + 2,
} yd_plane;

typedef struct yd_diffusion {
    int tile_pixels, tile_cells, tiles; /* along a side */
    double pixel_metres;
    double spawn[2]; /* along x and z, in pixels from the first */
    double divisors[YD_PLANE_COUNT];
    double least_catchment, no_water;
    uint8_t **files; /* in rows along x; null where one is missing */
    uint64_t digest;
    struct {
        double nodes_per_pixel, sea_level, climate_stretch, detail_metres;
    } settings;
} yd_diffusion;

/* Whatever the result, close it afterwards. */
[[nodiscard]] bool yd_diffusion_open(const char *folder, yd_diffusion *bake, yd_error *error);
void yd_diffusion_close(yd_diffusion *bake);

/* The file that holds a pixel, or null. */
const uint8_t *yd_diffusion_file(const yd_diffusion *bake, int x, int z);

/* As it is stored. `x` and `z` count that plane's pixels or cells, within the file. */
int yd_diffusion_value(const yd_diffusion *bake, const uint8_t *file, yd_plane plane, int x, int z);

#endif
