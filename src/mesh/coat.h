/* coat.h: a region's four layers, made ready to draw: factors are worked in, four maps are packed
 * into three, and each has its smaller copies. No GL.
 * Threads: any number at once. */
#ifndef YD_COAT_H
#define YD_COAT_H

#include "region/layers.h"

/* Colours are the square roots of linear light. */
typedef enum yd_coat_map {
    YD_COLOUR_OF_COAT, /* base colour, and alpha */
    YD_FINISH_OF_COAT, /* a normal's x and y, roughness and metalness */
    YD_GLOW_OF_COAT,   /* emission, and occlusion */
    YD_COAT_MAPS,
} yd_coat_map;

enum { YD_COAT_MOST_SIDE = 1024 };

/* As the shaders read it. A point (u, v) of a layer, with v downward, is at `matrix`, by rows,
 * times that plus `offset` in its maps. */
typedef struct yd_coat_fit {
    float matrix[4], offset[2];
    float cutoff;  /* the least alpha that is drawn */
    float stretch; /* the larger of its two scales */
} yd_coat_fit;

typedef struct yd_coat_style {
    bool uses_materials, has_holes;
    int sides[YD_COAT_MAPS]; /* powers of two, which the layers share */
    yd_coat_fit fits[YD_LAYERS];
} yd_coat_style;

typedef struct yd_coat {
    yd_coat_style style;
    size_t count;
    yd_pixel texels[]; /* by map, then by layer, then from the largest copy down to one texel */
} yd_coat;

/* No map gets wider than `most_side`, a power of two. Release it with free(). */
yd_coat *yd_coat_make(const yd_layers *layers, int most_side);

/* Of one map, for all layers and with its copies. */
static inline size_t yd_coat_map_texels(int side) {
    return YD_LAYERS * ((4 * (size_t)side * (size_t)side - 1) / 3);
}

#endif
