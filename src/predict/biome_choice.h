/* biome_choice.h: the choice of biome, made for eight columns at a time.
 * Threads: any number at once, each with a chooser of its own. */
#ifndef YD_BIOME_CHOICE_H
#define YD_BIOME_CHOICE_H

#include "base/simd.h"
#include "predict/biomes.h"

/* From this release the engine, going down a column, chooses again wherever any biome begins or
 * ends. Before it, it did so at each surface and under the chosen biome, and never in tunnels.
 * 5.8 to 5.10 choose one node too low at a biome's top, unless another begins just over it. That is
 * not followed. */
enum { YD_ALL_LIMITS_SINCE = 50800 };

/* Heights at which the same biomes compete. */
typedef struct yd_band {
    int bottom;
    int next_limit; /* the highest under the band at which a biome begins or ends */
    YD_ARRAY(yd_biome_id) within, blending;
} yd_band;

struct yd_biomes {
    const yd_recipe *recipe;
    yd_noise heat[2], humidity[2]; /* each with its blend */
    bool has_borders;              /* some biome is limited along x or z */
    uint16_t *band_at;             /* for each height, from INT16_MIN */
    YD_ARRAY(yd_band) bands;       /* from the top down */
};

typedef struct yd_nearest {
    yd_i32x8 biomes;
    yd_f32x8 distances;
} yd_nearest;

enum { YD_BANDS_REMEMBERED = 8 };

/* Columns, and the nearest biomes in the bands that they have asked about. */
typedef struct yd_chooser {
    const yd_biomes *biomes;
    yd_f32x8 heat, humidity;
    yd_i32x8 x, z;
    const yd_band *bands[YD_BANDS_REMEMBERED];
    yd_nearest within[YD_BANDS_REMEMBERED], blending[YD_BANDS_REMEMBERED];
} yd_chooser;

/* Turns to the columns from `first`. */
void yd_chooser_begin(yd_chooser *chooser, const yd_biomes *biomes, yd_columns columns,
                      const yd_climate *climate, int first);

/* The biome at a height in one of them, and the height at which the engine would choose again. */
yd_biome_id yd_chooser_choose(yd_chooser *chooser, int lane, int y, int *next_y);

#endif
