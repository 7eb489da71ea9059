/* recipe_trees.h: the shapes of the built-in recipe's trees. */
#ifndef YD_RECIPE_TREES_H
#define YD_RECIPE_TREES_H

#include "predict/recipe.h"

typedef enum yd_tree_shape {
    YD_TREE_SPREADING, /* a wide crown of several boughs */
    YD_TREE_ROUND,
    YD_TREE_SLENDER,
    YD_TREE_SPIRE, /* in tiers, like a fir */
    YD_TREE_SMALL_SPIRE,
    YD_TREE_BUSH,
} yd_tree_shape;

/* Its trunk stands in the middle, from the lowest slice. The caller owns its arrays. */
yd_schematic yd_tree_schematic(yd_tree_shape shape, yd_node_id trunk, yd_node_id leaves);

#endif
