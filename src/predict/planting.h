/* planting.h: replays the engine's placing of decorations, draw for draw. */
#ifndef YD_PLANTING_H
#define YD_PLANTING_H

#include "predict/plot.h"

enum { YD_EARLIER_PLOTS = 2 };

/* The engine plants nothing under a crown that reaches in from a mapchunk made earlier, and each
 * try that fails so shifts the draws after it. The order is not known. To take the west and south
 * as earlier is right where an area was emerged in one go, and no worse than to take neither where
 * players explored. On the bench world it raises the trunks in the right place from 93% to 98%. */
typedef struct yd_planting_desc {
    const yd_plot *earlier[YD_EARLIER_PLOTS]; /* each may be null */
    bool only_schematics;
} yd_planting_desc;

/* Reads the plot's land, and not its own plantings. */
yd_plantings yd_plant(const yd_flora *flora, const yd_plot *plot, const yd_planting_desc *desc);

/* The side of the squares that a decoration is counted out in. */
int yd_planting_side(const yd_recipe *recipe, const yd_decoration *decoration);

/* The engine never gives a decoration's noise the world's seed. */
enum { YD_DECORATION_NOISE_SEED = 0 };

#endif
