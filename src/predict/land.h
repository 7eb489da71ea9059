/* land.h: the bare land that a mapgen would make: ground, water and biomes, with no decorations or
 * dust. Mapgen v7 is one kind and a bake another, and all else in a prediction is common to both.
 * Threads: any number may sample at once, each into a patch of its own. */
#ifndef YD_LAND_H
#define YD_LAND_H

#include "predict/recipe.h"

/* Part of a column that is all one node. It reaches from `top` down to the next. */
typedef struct yd_stratum {
    int16_t top;
    yd_node_id node;
    yd_biome_id biome; /* that the mapgen records for this column, in the mapchunk of `top` */
    bool was_ground;   /* air that a cave has cut, after the mapgen took its heights */
} yd_stratum;

/* Columns, each as strata from the top down. Above the first is air, and the last is solid and has
 * no bottom. Each has at least one. What cannot be seen from outside may be left out. */
typedef struct yd_patch {
    YD_ARRAY(yd_stratum) strata;
    YD_ARRAY(uint32_t) starts; /* each column's first stratum, and then their count */
    /* No surface is outside these heights, even between the columns or within a step of them. */
    int lowest, highest;
} yd_patch;

/* A column's highest stratum, and its lowest. */
static inline const yd_stratum *yd_patch_first(const yd_patch *patch, int column) {
    return &patch->strata.items[patch->starts.items[column]];
}

static inline const yd_stratum *yd_patch_last(const yd_patch *patch, int column) {
    return &patch->strata.items[patch->starts.items[column + 1] - 1];
}

typedef struct yd_land {
    void *context;
    /* Replaces what is in the patch. A column is the same whichever others are asked for with it,
     * but for rounding; with a step above 1 it need have no caves. */
    void (*sample)(const void *context, yd_columns columns, yd_patch *patch);
    void (*destroy)(void *context);
    int low[2], high[2]; /* there is none outside these x and z, which are inclusive */
    bool is_overhung;    /* its mapgen takes the crowns from the mapchunk next door for ground */
    uint64_t digest;     /* of all that it depends on besides the recipe, its algorithm too */
} yd_land;

static inline void yd_patch_destroy(yd_patch *patch) {
    free(patch->strata.items);
    free(patch->starts.items);
    *patch = (yd_patch){};
}

#endif
