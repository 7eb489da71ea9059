/* planting.h: replays the engine's placing of decorations, draw for draw. */
#ifndef YD_PLANTING_H
#define YD_PLANTING_H

#include "predict/plot.h"

/* Adds the plantings to a plot that has its land. */
void yd_plant(const yd_flora *flora, yd_plot *plot);

/* The side of the squares that a decoration is counted out in. */
int yd_planting_side(const yd_recipe *recipe, const yd_decoration *decoration);

/* The engine never gives a decoration's noise the world's seed. */
enum { YD_DECORATION_NOISE_SEED = 0 };

#endif
