/* Of the biomes that reach a place, the nearest in heat and humidity wins. One that ends a little
 * lower may win by chance, if it is nearer still. */
#include "predict/biome_choice.h"

#include "base/numbers.h"
#include "predict/chunks.h"
#include "predict/random.h"

#include <float.h>

static yd_noise climate_noise(const yd_recipe *recipe, const char *name, int32_t seed) {
    yd_noise noise = {50, 50, {1000, 1000, 1000}, 0.5F, 2, seed, 3, YD_NOISE_DEFAULTS};
    return yd_recipe_noise(recipe, name, noise);
}

static yd_noise blend_noise(const yd_recipe *recipe, const char *name, int32_t seed) {
    yd_noise noise = {0, 1.5F, {8, 8, 8}, 1, 2, seed, 2, YD_NOISE_DEFAULTS};
    return yd_recipe_noise(recipe, name, noise);
}

/* The greater of `highest` and `height`, if that is under `top`. */
static int highest_under(int top, int highest, int height) {
    return height < top ? yd_max(highest, height) : highest;
}

static yd_band band_from(const yd_recipe *recipe, int top) {
    yd_band band = {.bottom = INT16_MIN, .next_limit = INT16_MIN - 1};
    for (size_t i = 0; i < recipe->biomes.count; i++) {
        const yd_biome *biome = &recipe->biomes.items[i];
        int blend_top = biome->high[1] + biome->vertical_blend;
        band.next_limit = highest_under(top, band.next_limit, biome->high[1]);
        band.next_limit = highest_under(top, band.next_limit, biome->low[1] - 1);
        band.bottom = highest_under(top + 1, band.bottom, blend_top + 1);
        if (i == 0 || top < biome->low[1] || top > blend_top) {
            continue;
        }
        if (top <= biome->high[1]) {
            YD_PUSH(band.within, (yd_biome_id)i);
        } else {
            YD_PUSH(band.blending, (yd_biome_id)i);
        }
    }
    band.bottom = yd_max(band.bottom, band.next_limit + 1);
    return band;
}

yd_biomes *yd_biomes_create(const yd_recipe *recipe) {
    constexpr int FAR_ENOUGH = 31000;
    yd_biomes *biomes = YD_NEW(yd_biomes, 1);
    biomes->recipe = recipe;
    biomes->heat[0] = climate_noise(recipe, "mg_biome_np_heat", 5349);
    biomes->heat[1] = blend_noise(recipe, "mg_biome_np_heat_blend", 13);
    biomes->humidity[0] = climate_noise(recipe, "mg_biome_np_humidity", 842);
    biomes->humidity[1] = blend_noise(recipe, "mg_biome_np_humidity_blend", 90003);
    for (size_t i = 1; i < recipe->biomes.count; i++) {
        const yd_biome *biome = &recipe->biomes.items[i];
        biomes->has_borders |= yd_max(biome->low[0], biome->low[2]) > -FAR_ENOUGH ||
                               yd_min(biome->high[0], biome->high[2]) < FAR_ENOUGH;
    }
    biomes->band_at = YD_NEW(uint16_t, UINT16_MAX + 1);
    for (int top = INT16_MAX; top >= INT16_MIN;) {
        yd_band band = band_from(recipe, top);
        for (; top >= band.bottom; top--) {
            biomes->band_at[top - INT16_MIN] = (uint16_t)biomes->bands.count;
        }
        YD_PUSH(biomes->bands, band);
    }
    return biomes;
}

void yd_biomes_destroy(yd_biomes *biomes) {
    if (!biomes) {
        return;
    }
    for (size_t i = 0; i < biomes->bands.count; i++) {
        free(biomes->bands.items[i].within.items);
        free(biomes->bands.items[i].blending.items);
    }
    free(biomes->bands.items);
    free(biomes->band_at);
    free(biomes);
}

/* The chance falls with the height above the biome, and is drawn so that it forms patches. */
static bool blends_up(const yd_biome *biome, float heat, float humidity, int y) {
    float seed = (float)y + (heat + humidity) * 0.9F;
    yd_random random = yd_random_from(fabsf(seed) < 0x1p62F ? (uint64_t)(int64_t)seed : 0);
    return (int)yd_random_below(&random, (uint32_t)biome->vertical_blend + 1) >= y - biome->high[1];
}

static bool reaches(const yd_biome *biome, const int at[3]) {
    return at[0] >= biome->low[0] && at[0] <= biome->high[0] && at[2] >= biome->low[2] &&
           at[2] <= biome->high[2] && at[1] >= biome->low[1] &&
           at[1] <= biome->high[1] + biome->vertical_blend;
}

yd_biome_id yd_biome_at(const yd_recipe *recipe, float heat, float humidity, const int at[3]) {
    yd_biome_id nearest[2] = {}; /* within its limits, and blending above them */
    float distances[2] = {FLT_MAX, FLT_MAX};
    for (size_t i = 1; i < recipe->biomes.count; i++) {
        const yd_biome *biome = &recipe->biomes.items[i];
        float hotter = heat - biome->heat;
        float wetter = humidity - biome->humidity;
        float distance = hotter * hotter + wetter * wetter;
        distance /= biome->weight > 0 ? biome->weight : 1;
        bool is_above = at[1] > biome->high[1];
        if (reaches(biome, at) && distance < distances[is_above]) {
            distances[is_above] = distance;
            nearest[is_above] = (yd_biome_id)i;
        }
    }
    return nearest[nearest[1] && distances[1] <= distances[0] &&
                   blends_up(&recipe->biomes.items[nearest[1]], heat, humidity, at[1])];
}

yd_biome_id yd_biome_in_tunnel(const yd_biomes *biomes, float heat, float humidity, const int at[3],
                               yd_biome_id recorded) {
    const yd_recipe *recipe = biomes->recipe;
    int chunk_top = yd_chunk_start(recipe, at[1]) + recipe->chunk_nodes - 1;
    int limit = chunk_top; /* the lowest that is not under the place */
    for (const yd_band *band = biomes->bands.items; band->next_limit >= at[1]; band++) {
        limit = band->next_limit;
    }
    if (recipe->engine_version < YD_ALL_LIMITS_SINCE || limit >= chunk_top) {
        return recorded;
    }
    return yd_biome_at(recipe, heat, humidity, (int[]){at[0], limit, at[2]});
}

void yd_chooser_begin(yd_chooser *chooser, const yd_biomes *biomes, yd_columns columns,
                      const yd_climate *climate, int first) {
    chooser->biomes = biomes;
    memset((void *)chooser->bands, 0, sizeof chooser->bands);
    int last = yd_columns_count(columns) - 1;
    for (int lane = 0; lane < YD_LANES; lane++) {
        int column = yd_min(first + lane, last);
        chooser->heat[lane] = climate->heat[column];
        chooser->humidity[lane] = climate->humidity[column];
        if (biomes->has_borders) {
            chooser->x[lane] = yd_column_x(columns, column);
            chooser->z[lane] = yd_column_z(columns, column);
        }
    }
}

YD_VECTORISED
static void find_nearest(const yd_chooser *chooser, const yd_biome_id *rivals, size_t count,
                         yd_nearest *nearest) {
    const yd_biome *all = chooser->biomes->recipe->biomes.items;
    yd_i32x8 winners = {};
    yd_f32x8 least = (yd_f32x8){} + FLT_MAX;
    for (size_t i = 0; i < count; i++) {
        const yd_biome *biome = &all[rivals[i]];
        yd_f32x8 hotter = chooser->heat - biome->heat;
        yd_f32x8 wetter = chooser->humidity - biome->humidity;
        yd_f32x8 distances = hotter * hotter + wetter * wetter;
        if (biome->weight > 0 && biome->weight != 1) {
            distances /= biome->weight;
        }
        yd_i32x8 wins = distances < least;
        if (chooser->biomes->has_borders) {
            wins &= (chooser->x >= biome->low[0]) & (chooser->x <= biome->high[0]) &
                    (chooser->z >= biome->low[2]) & (chooser->z <= biome->high[2]);
        }
        least = YD_SELECT(wins, distances, least);
        winners = YD_SELECT(wins, (yd_i32x8){} + rivals[i], winners);
    }
    *nearest = (yd_nearest){winners, least};
}

yd_biome_id yd_chooser_choose(yd_chooser *chooser, int lane, int y, int *next_y) {
    const yd_recipe *recipe = chooser->biomes->recipe;
    size_t number = chooser->biomes->band_at[y - INT16_MIN];
    const yd_band *band = &chooser->biomes->bands.items[number];
    size_t slot = number % YD_BANDS_REMEMBERED;
    yd_nearest *within = &chooser->within[slot];
    yd_nearest *blending = &chooser->blending[slot];
    if (chooser->bands[slot] != band) {
        chooser->bands[slot] = band;
        find_nearest(chooser, band->within.items, band->within.count, within);
        find_nearest(chooser, band->blending.items, band->blending.count, blending);
    }
    int chosen = blending->biomes[lane];
    if (!chosen || blending->distances[lane] > within->distances[lane] ||
        !blends_up(&recipe->biomes.items[chosen], chooser->heat[lane], chooser->humidity[lane],
                   y)) {
        chosen = within->biomes[lane];
    }
    *next_y = recipe->engine_version >= YD_ALL_LIMITS_SINCE
                  ? band->next_limit
                  : yd_min(recipe->biomes.items[chosen].low[1], y) - 1;
    return (yd_biome_id)chosen;
}
