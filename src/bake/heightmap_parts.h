/* heightmap_parts.h: what the readers of each kind of heightmap share. */
#ifndef YD_HEIGHTMAP_PARTS_H
#define YD_HEIGHTMAP_PARTS_H

#include "bake/heightmap.h"
#include "base/memory.h"

#include <math.h>

/* A heightmap as its file has it: a void is NaN, and a pixel size that is not known is 0. */
typedef struct yd_raster {
    yd_heightmap map;
    const char *path;
    double white; /* a picture's values run from 0 to this. 0 if they are metres */
} yd_raster;

/* The white of every picture with whole numbers, to which fewer bits are stretched. */
enum { YD_RASTER_WHITE = 65535 };

/* A pixel that is less opaque than this is void. */
constexpr double YD_RASTER_LEAST_OPACITY = 1.0 / 16;

static inline float *yd_heightmap_row(const yd_heightmap *map, int row) {
    return map->metres + (size_t)row * (size_t)map->width;
}

/* Makes room for the values, unless there are too many or too few. */
[[nodiscard]] bool yd_raster_allocate(yd_raster *raster, uint32_t width, uint32_t height,
                                      yd_error *error);

/* The level of a pixel that is grey, or close to it. Fails for any other. */
[[nodiscard]] bool yd_raster_grey(const yd_raster *raster, const double rgb[3], double white,
                                  float *level, yd_error *error);

/* If all its values are from 0 to 1, makes it a picture whose white is 1, and returns true. */
bool yd_raster_take_fractions(yd_raster *raster);

/* For a grid of meridians and parallels, whose pixels are this many degrees wide and long. */
void yd_raster_place(yd_raster *raster, double latitude, double east_degrees, double north_degrees);

[[nodiscard]] bool yd_raster_read_png(yd_raster *raster, yd_error *error);
[[nodiscard]] bool yd_raster_read_tiff(yd_raster *raster, yd_error *error);
[[nodiscard]] bool yd_raster_read_hgt(yd_raster *raster, yd_error *error);
[[nodiscard]] bool yd_raster_read_r32(yd_raster *raster, yd_error *error);

/* Replaces each NaN with a value from `low` to `high`. There must be one that is not NaN. */
void yd_heightmap_fill_voids(yd_heightmap *map, float low, float high);

/* Turns terraces into slopes. No value moves by as much as half a `step`. */
void yd_heightmap_smooth_steps(yd_heightmap *map, float step);

#endif
