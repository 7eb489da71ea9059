/* weights.h: how much of each layer shows at a point of a region. The ground, its map and its bake
 * all go by this.
 * Threads: any number at once. */
#ifndef YD_WEIGHTS_H
#define YD_WEIGHTS_H

#include "region/estate.h"

/* How far apart a layer repeats. Textures start at the estate's origin, and materials at their
 * region's south-western corner. */
enum { YD_TEXTURE_REPEAT_METRES = 12, YD_MATERIAL_REPEAT_METRES = 8 };

/* Between grid points, interpolate these two, and find the weights from the result. */
typedef struct yd_composition {
    float value; /* from 0, which is all the lowest layer, to 3, which is all the highest */
    float drift; /* from 0 to 1: slow noise that moves where one layer gives way to the next */
} yd_composition;

/* x and z are the estate's, and may be beyond the region's edge. */
yd_composition yd_composition_at(const yd_region *region, int x, int z, float height);

/* They sum to 1, and at most two are above 0: those of layers floor(value) and the next. With
 * `u` the fraction of the value, the lower of the two has
 *
 *     middle = 0.32 + drift * (0.51 - 0.14 * drift)
 *     weight = 1 - smoothstep(0, 1, u * (1 - middle) / (u * (1 - middle) + (1 - u) * middle))
 *
 * Materials then lose 0.1 each, down to no less than 0, and are scaled to sum to 1 again. */
void yd_layer_weights(yd_composition composition, bool uses_materials, float weights[YD_LAYERS]);

/* Perlin's noise of 1985, in two dimensions. It is 0 at whole numbers, and within ±0.71. */
float yd_region_noise(float x, float z);

#endif
