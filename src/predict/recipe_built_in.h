/* recipe_built_in.h: biomes and trees of our own, which need no game. Each recipe is the caller's.
 */
#ifndef YD_RECIPE_BUILT_IN_H
#define YD_RECIPE_BUILT_IN_H

#include "predict/recipe.h"

/* Mapgen v7, with lakes and mountain ranges. Its woods give way to conifers and then snow as they
 * climb. */
yd_recipe *yd_recipe_of_demo(void);

/* Its biomes go by climate alone, since a bake's heights may be at any scale. */
yd_recipe *yd_recipe_for_bakes(void);

#endif
