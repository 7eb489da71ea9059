/* v7.h: the land of Luanti's mapgen v7, from a seed and a world's settings. */
#ifndef YD_V7_H
#define YD_V7_H

#include "predict/land.h"

/* Borrows the recipe until the land is destroyed. Fails if it has another mapgen, or a setting that
 * cannot be predicted, and names which. */
[[nodiscard]] bool yd_v7_create(const yd_recipe *recipe, yd_land *land, yd_error *error);

#endif
