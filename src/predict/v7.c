#include "predict/v7.h"

#include "base/numbers.h"
#include "predict/biomes.h"
#include "predict/v7_relief.h"
#include "predict/v7_tunnels.h"

/* Raise this with any change to what is predicted. */
enum { ALGORITHM = 2 };

typedef struct v7 {
    yd_v7_settings settings;
    yd_v7_stone stone;
    yd_biomes *biomes;
} v7;

static void swap_patches(yd_patch *a, yd_patch *b) {
    yd_patch was_a = *a;
    *a = *b;
    *b = was_a;
}

static void sample(const void *context, yd_columns columns, yd_patch *patch) {
    const v7 *mapgen = context;
    const yd_v7_settings *settings = &mapgen->settings;
    size_t count = (size_t)yd_columns_count(columns);
    float *maps = YD_NEW(float, 3 * count);
    yd_climate climate = {maps, maps + count, maps + 2 * count};
    yd_patch earlier = {};
    yd_v7_relief(&mapgen->stone, columns, patch);
    int lowest = patch->lowest;
    int highest = patch->highest;
    if (settings->has_biomes) {
        yd_biomes_climate(mapgen->biomes, columns, &climate);
        yd_noise_map(&settings->filler_depth, settings->seed, columns, climate.extra_filler);
        swap_patches(patch, &earlier);
        yd_biomes_clothe(mapgen->biomes, columns, &climate, &earlier, patch);
    }
    if (settings->has_tunnels && columns.step == 1) {
        swap_patches(patch, &earlier);
        yd_v7_cut_tunnels(settings, mapgen->biomes, columns, &climate, &earlier, patch);
    }
    patch->lowest = yd_max(lowest - (settings->has_tunnels ? YD_DEEPEST_TUNNEL : 0), settings->low);
    patch->highest = highest;
    yd_patch_destroy(&earlier);
    free(maps);
}

static void destroy(void *context) {
    v7 *mapgen = context;
    yd_biomes_destroy(mapgen->biomes);
    yd_v7_stone_destroy(&mapgen->stone);
    free(mapgen);
}

bool yd_v7_create(const yd_recipe *recipe, yd_land *land, yd_error *error) {
    yd_v7_settings settings;
    if (!yd_v7_settings_read(recipe, &settings, error)) {
        return false;
    }
    v7 *mapgen = YD_NEW(v7, 1);
    mapgen->settings = settings;
    mapgen->stone = yd_v7_stone_create(&mapgen->settings);
    mapgen->biomes = yd_biomes_create(recipe);
    *land = (yd_land){
        .context = mapgen,
        .sample = sample,
        .destroy = destroy,
        .low = {settings.low, settings.low},
        .high = {settings.high, settings.high},
        .is_overhung = true,
        .digest = yd_scatter(ALGORITHM),
    };
    return true;
}
