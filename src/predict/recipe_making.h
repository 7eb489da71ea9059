/* recipe_making.h: for the code that makes a recipe. */
#ifndef YD_RECIPE_MAKING_H
#define YD_RECIPE_MAKING_H

#include "predict/recipe.h"

/* It has only air and ignore. `digest` is to stand for all that will be put in it but the seed,
 * which must be set before it is used. */
yd_recipe *yd_recipe_create(uint64_t digest);

/* Takes over the node's name. */
yd_node_id yd_recipe_add_node(yd_recipe *recipe, yd_recipe_node node);

void yd_recipe_set_number(yd_recipe *recipe, const char *name, float number);
void yd_recipe_set_noise(yd_recipe *recipe, const char *name, yd_noise noise);
void yd_recipe_set_flag(yd_recipe *recipe, const char *name, const char *flag, bool is_set);

#endif
