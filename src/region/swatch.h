/* swatch.h: the colour of a layer from far above, as an open, level metre of it looks in full
 * light. Threads: it never changes once made. */
#ifndef YD_SWATCH_H
#define YD_SWATCH_H

#include "region/layers.h"

enum { YD_SWATCH_MAX_SIDE = 32 };

/* In linear light. The last is how much of it a mask leaves. */
typedef struct yd_tint {
    float parts[4];
} yd_tint;

typedef struct yd_swatch {
    yd_tint mean;
    int side;
    yd_tint texels[YD_SWATCH_MAX_SIDE * YD_SWATCH_MAX_SIDE]; /* each half a metre wide, or more */
    float to_texels[2][3];                                   /* from the estate's x, z and 1 */
} yd_swatch;

void yd_swatch_make(const yd_region *region, const yd_layers *layers, int layer, yd_swatch *swatch);

/* The mean of the square metre around a grid point. */
yd_tint yd_swatch_at(const yd_swatch *swatch, int x, int z);

static inline void yd_tint_add(yd_tint *sum, yd_tint more, float share) {
    for (int i = 0; i < 4; i++) {
        sum->parts[i] += share * more.parts[i];
    }
}

#endif
