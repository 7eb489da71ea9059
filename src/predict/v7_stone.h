/* v7_stone.h: where mapgen v7's noises in three dimensions leave stone: mountains, less the canyons
 * of rivers, and floatlands.
 * Threads: any number may share a yd_v7_stone, each with a quarry of its own. */
#ifndef YD_V7_STONE_H
#define YD_V7_STONE_H

#include "predict/noise_volume.h"
#include "predict/v7_settings.h"

/* A river is cut where its noise is this near 0, and to less than this depth under the sea. */
constexpr float YD_RIVER_REACH = 0.1F;
enum { YD_RIVER_DEPTH = 10 };

typedef struct yd_v7_stone {
    const yd_v7_settings *settings;
    yd_profile mountain, ridge, floatland;
    float densest;                       /* the most that the mountains' noise can be */
    int floatland_bottom, floatland_top; /* of their mapchunks */
} yd_v7_stone;

yd_v7_stone yd_v7_stone_create(const yd_v7_settings *settings);
void yd_v7_stone_destroy(yd_v7_stone *stone);

/* Part of a column, as the heights at which it begins and ends in turn, from the top down. Each is
 * the highest node of what follows. */
typedef YD_ARRAY(int) yd_edges;

/* Work on eight columns. All zeroes is ready for use. */
typedef struct yd_quarry {
    yd_f32x8 x, z;
    yd_i32x8 base_heights;
    yd_f32x8 mount_heights, river_noises;
    float slack;   /* how much denser a mountain may be, near the columns */
    int near_peak; /* rises to the highest that a mountain may then reach */
    yd_edges stone[YD_LANES];
    /* Scratch. */
    yd_shafts shafts;
    yd_edges other, combined;
} yd_quarry;

/* Fills in the quarry's stone, which has no bottom. */
void yd_v7_stone_find(const yd_v7_stone *stone, yd_quarry *quarry);
void yd_quarry_destroy(yd_quarry *quarry);

#endif
