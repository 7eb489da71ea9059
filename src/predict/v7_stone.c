#include "predict/v7_stone.h"

#include "base/numbers.h"
#include "predict/chunks.h"

enum { KNOTS_IN_TAPER = 32, ANY_GAP = INT16_MAX };

static float taper_at(const yd_v7_settings *v7, float y) {
    constexpr float THINNEST = 4;
    constexpr float NOTHING = 1e6F;
    float taper = (float)v7->floatland_taper;
    float above = y - ((float)v7->floatland_ymax - taper);
    float into = above > 0 ? above : (float)v7->floatland_ymin + taper - y;
    return into > 0 ? fminf(powf(into / taper, v7->float_taper_exp) * THINNEST, NOTHING) : 0;
}

yd_v7_stone yd_v7_stone_create(const yd_v7_settings *settings) {
    const yd_recipe *recipe = settings->recipe;
    yd_v7_stone stone = {.settings = settings};
    if (settings->has_mountains) {
        stone.mountain = yd_profile_create(&settings->mountain, settings->seed, ANY_GAP);
        stone.densest = settings->mountain.offset + yd_noise_amplitude(&settings->mountain);
    }
    if (settings->has_rivers) {
        stone.ridge = yd_profile_create(&settings->ridge, settings->seed, ANY_GAP);
    }
    if (settings->has_floatlands) {
        int gap = yd_max(settings->floatland_taper / KNOTS_IN_TAPER, 1);
        stone.floatland = yd_profile_create(&settings->floatland, settings->seed, gap);
        for (size_t i = 0; i < stone.floatland.knots.count; i++) {
            yd_knot *knot = &stone.floatland.knots.items[i];
            knot->bias = settings->floatland_density - taper_at(settings, knot->y);
        }
        int top = yd_chunk_start(recipe, settings->floatland_ymax) + recipe->chunk_nodes - 1;
        stone.floatland_top = yd_min(top, settings->high);
        stone.floatland_bottom =
            yd_max(yd_chunk_start(recipe, settings->floatland_ymin), settings->low);
    }
    return stone;
}

void yd_v7_stone_destroy(yd_v7_stone *stone) {
    yd_profile_destroy(&stone->mountain);
    yd_profile_destroy(&stone->ridge);
    yd_profile_destroy(&stone->floatland);
}

void yd_quarry_destroy(yd_quarry *quarry) {
    for (int lane = 0; lane < YD_LANES; lane++) {
        free(quarry->stone[lane].items);
    }
    free(quarry->shafts.values.items);
    free(quarry->other.items);
    free(quarry->combined.items);
}

/* Says whether the part goes on from `y` down. */
static inline void set_from(yd_edges *edges, int y, bool is_inside) {
    if (is_inside == (edges->count & 1)) {
        return;
    }
    if (edges->count > 0 && edges->items[edges->count - 1] <= y) {
        edges->count--; /* what began there holds no node */
    } else {
        YD_PUSH(*edges, y);
    }
}

/* Adds the quarry's other part to a column's stone, or else cuts it out. */
static void combine(yd_quarry *quarry, int lane, bool adds) {
    yd_edges stone = quarry->stone[lane];
    const yd_edges *other = &quarry->other;
    quarry->combined.count = 0;
    for (size_t i = 0, j = 0; i < stone.count || j < other->count;) {
        bool is_stones = j == other->count || (i < stone.count && stone.items[i] > other->items[j]);
        int y = is_stones ? stone.items[i++] : other->items[j++];
        set_from(&quarry->combined, y, j & 1 ? adds : i & 1);
    }
    quarry->stone[lane] = quarry->combined;
    quarry->combined = stone;
}

/* Where one of the shafts is not negative, from their top down to `bottom`. Its end is left open.
 */
static void find_dense(const yd_shafts *shafts, int lane, int bottom, yd_edges *edges) {
    if (shafts->count == 0) {
        return;
    }
    float upper = shafts->values.items[shafts->count - 1][lane];
    set_from(edges, yd_max(shafts->top, bottom - 1), upper >= 0);
    for (int i = shafts->count - 2; i >= 0; i--) {
        float lower = shafts->values.items[i][lane];
        if ((lower >= 0) != (upper >= 0)) {
            const yd_knot *knots = &shafts->knots[i];
            float y = knots[0].y + (knots[1].y - knots[0].y) * (lower / (lower - upper));
            int node = (int)(y - INT16_MIN) + INT16_MIN;
            node -= (float)node > y;
            set_from(edges, yd_clamp(node, bottom - 1, yd_max(shafts->top, bottom - 1)),
                     lower >= 0);
        }
        upper = lower;
    }
}

/* A mountain is where the noise outweighs the height, as a share of the mountains' height. */
static void raise_mountains(const yd_v7_stone *stone, yd_quarry *quarry) {
    const yd_v7_settings *v7 = stone->settings;
    yd_shafts *shafts = &quarry->shafts;
    float reach = stone->densest + quarry->slack;
    float peak = -INFINITY;
    shafts->bottom = v7->high;
    for (int lane = 0; lane < YD_LANES; lane++) {
        float height = quarry->mount_heights[lane] > 1 ? quarry->mount_heights[lane] : 1;
        shafts->slopes[lane] = -1 / height;
        peak = height * reach > peak ? height * reach : peak;
        shafts->bottom = yd_min(shafts->bottom, quarry->base_heights[lane]);
    }
    int rise = fabsf(peak) < UINT16_MAX ? (int)peak : (int)copysignf(UINT16_MAX, peak);
    shafts->top = yd_clamp(v7->mount_zero_level + rise + 1, v7->low, v7->high);
    shafts->level = v7->mount_zero_level;
    shafts->threshold = -quarry->slack;
    yd_profile_sample(&stone->mountain, shafts);
    if (shafts->count > 0) {
        quarry->near_peak = yd_max(quarry->near_peak, (int)shafts->knots[shafts->count - 1].y + 1);
    }
    for (int lane = 0; shafts->count > 0 && lane < YD_LANES; lane++) {
        find_dense(shafts, lane, quarry->base_heights[lane] + 1, &quarry->stone[lane]);
    }
}

/* A river's channel is where this is not negative. `width` is 0.2 midstream and 0 at the bank. */
static inline float channel(float width, float ridge, int altitude) {
    return ridge * (float)yd_max(altitude, 0) * (1 / 7.0F) +
           width * (float)(altitude + 17) * (1 / 2.5F) - 0.6F;
}

/* Between two knots the channel lies within its values at the four corners, so most stretches are
 * wholly in it or wholly out. */
static void find_channel(const yd_shafts *shafts, int lane, float width, int top, yd_edges *edges) {
    int y = top;
    for (int i = shafts->count - 2; i >= 0 && y >= shafts->bottom; i--) {
        const yd_knot *knots = &shafts->knots[i];
        if ((float)y < knots[0].y) {
            continue;
        }
        int end = yd_max((int)ceilf(knots[0].y), shafts->bottom);
        float lower = shafts->values.items[i][lane];
        float upper = shafts->values.items[i + 1][lane];
        int corners = (channel(width, lower, y - shafts->level) >= 0) +
                      (channel(width, upper, y - shafts->level) >= 0) +
                      (channel(width, lower, end - shafts->level) >= 0) +
                      (channel(width, upper, end - shafts->level) >= 0);
        if (corners % 4 == 0 && (end >= shafts->level || y <= shafts->level)) {
            set_from(edges, y, corners > 0);
            y = end - 1;
        }
        float slope = (upper - lower) / (knots[1].y - knots[0].y);
        for (; y >= end; y--) {
            float ridge = lower + slope * ((float)y - knots[0].y);
            set_from(edges, y, channel(width, ridge, y - shafts->level) >= 0);
        }
    }
    set_from(edges, y, false);
}

static void cut_rivers(const yd_v7_stone *stone, yd_quarry *quarry) {
    const yd_v7_settings *v7 = stone->settings;
    yd_shafts *shafts = &quarry->shafts;
    yd_f32x8 widths = 2 * YD_RIVER_REACH - 2 * YD_MAGNITUDES(quarry->river_noises);
    shafts->level = v7->recipe->water_level;
    shafts->bottom = yd_max(shafts->level - YD_RIVER_DEPTH + 1, v7->low);
    shafts->top = INT16_MIN;
    for (int lane = 0; lane < YD_LANES; lane++) {
        if (widths[lane] >= 0) {
            shafts->top = yd_max(shafts->top, quarry->stone[lane].items[0]);
        }
    }
    if (v7->has_floatlands && stone->floatland_top >= shafts->bottom) {
        shafts->top = yd_min(shafts->top, stone->floatland_bottom - 1);
    }
    if (shafts->top < shafts->bottom) {
        return;
    }
    shafts->slopes = (yd_f32x8){};
    shafts->threshold = -INFINITY;
    yd_profile_sample(&stone->ridge, shafts);
    for (int lane = 0; lane < YD_LANES; lane++) {
        if (widths[lane] >= 0) {
            int top = yd_min(quarry->stone[lane].items[0], shafts->top);
            quarry->other.count = 0;
            find_channel(shafts, lane, widths[lane], top, &quarry->other);
            combine(quarry, lane, false);
        }
    }
}

static void add_floatlands(const yd_v7_stone *stone, yd_quarry *quarry) {
    yd_shafts *shafts = &quarry->shafts;
    shafts->bottom = stone->floatland_bottom;
    shafts->top = stone->floatland_top;
    shafts->slopes = (yd_f32x8){};
    shafts->threshold = 0;
    yd_profile_sample(&stone->floatland, shafts);
    for (int lane = 0; lane < YD_LANES; lane++) {
        quarry->other.count = 0;
        find_dense(shafts, lane, shafts->bottom, &quarry->other);
        set_from(&quarry->other, shafts->bottom - 1, false);
        combine(quarry, lane, true);
    }
}

void yd_v7_stone_find(const yd_v7_stone *stone, yd_quarry *quarry) {
    quarry->shafts.x = quarry->x;
    quarry->shafts.z = quarry->z;
    for (int lane = 0; lane < YD_LANES; lane++) {
        quarry->stone[lane].count = 0;
    }
    if (stone->settings->has_mountains) {
        raise_mountains(stone, quarry);
    }
    for (int lane = 0; lane < YD_LANES; lane++) {
        set_from(&quarry->stone[lane], quarry->base_heights[lane], true);
    }
    if (stone->settings->has_rivers) {
        cut_rivers(stone, quarry);
    }
    if (stone->settings->has_floatlands) {
        add_floatlands(stone, quarry);
    }
}
