/* biomes.h: which biome the engine would choose at a place, and what that makes of bare land.
 * Threads: any number may share a yd_biomes. */
#ifndef YD_BIOMES_H
#define YD_BIOMES_H

#include "predict/land.h"

typedef struct yd_biomes yd_biomes;

/* Borrows the recipe. */
yd_biomes *yd_biomes_create(const yd_recipe *recipe);
void yd_biomes_destroy(yd_biomes *biomes);

/* The choice at one node. For many columns, yd_biomes_clothe is far quicker. */
yd_biome_id yd_biome_at(const yd_recipe *recipe, float heat, float humidity, const int at[3]);

/* The biome that covers a tunnel's floor, in a column whose biome on record is `recorded`. */
yd_biome_id yd_biome_in_tunnel(const yd_biomes *biomes, float heat, float humidity, const int at[3],
                               yd_biome_id recorded);

/* Each has a value for each column. */
typedef struct yd_climate {
    float *heat, *humidity;
    float *extra_filler; /* added to the depth of a biome's filler; null for none */
} yd_climate;

/* Writes the heat and humidity that the engine's own noises give. */
void yd_biomes_climate(const yd_biomes *biomes, yd_columns columns, const yd_climate *climate);

/* Replaces what is in `patch` with `bare`, as the engine's biomes cover it. The strata of `bare`
 * are air and the recipe's stone, water and river water; their biomes are not read. Below a
 * column's lowest filler, one biome's stone stands for all. The lowest and highest are copied. */
void yd_biomes_clothe(const yd_biomes *biomes, yd_columns columns, const yd_climate *climate,
                      const yd_patch *bare, yd_patch *patch);

#endif
