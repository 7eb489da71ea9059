#include "predict/v7_relief.h"

#include "base/numbers.h"
#include "predict/strata.h"

/* Between columns, a noise is taken to stay within this many standard deviations of its drift. */
constexpr float DEVIATIONS = 4;

/* From this step a section is taller than the land, so the noises' own limits serve as well. */
enum { UNBOUNDED_STEP = 32 };

/* The noises in two dimensions, each padded to whole lanes. */
typedef struct maps {
    float *persistence, *base, *alt, *select, *mount_height, *river;
} maps;

typedef struct extent {
    float lowest, highest;
} extent;

static maps make_maps(const yd_v7_settings *v7, yd_columns columns) {
    size_t count = (size_t)yd_columns_count(columns);
    size_t padded = count + YD_LANES;
    float *all = YD_NEW(float, 6 * padded);
    maps made = {
        all, all + padded, all + 2 * padded, all + 3 * padded, all + 4 * padded, all + 5 * padded};
    yd_noise_map(&v7->terrain_persist, v7->seed, columns, made.persistence);
    yd_noise_map_persisting(&v7->terrain_base, v7->seed, columns, made.persistence, made.base);
    yd_noise_map_persisting(&v7->terrain_alt, v7->seed, columns, made.persistence, made.alt);
    yd_noise_map(&v7->height_select, v7->seed, columns, made.select);
    if (v7->has_mountains) {
        yd_noise_map(&v7->mount_height, v7->seed, columns, made.mount_height);
    }
    if (v7->has_rivers) {
        yd_noise_map(&v7->ridge_uwater, v7->seed, columns, made.river);
    }
    for (float *map = all; map < all + 6 * padded; map += padded) {
        for (size_t i = count; i < padded; i++) {
            map[i] = map[count - 1];
        }
    }
    return made;
}

YD_INLINE void clamp_lanes(yd_f32x8 *lanes, float low, float high) {
    *lanes = YD_SELECT(*lanes > low, *lanes, (yd_f32x8){} + low);
    *lanes = YD_SELECT(*lanes < high, *lanes, (yd_f32x8){} + high);
}

/* The alternative terrain, raised towards the base terrain where that is selected. */
YD_INLINE void mix_terrains(const maps *noises, int first, float more_select, yd_f32x8 *heights) {
    yd_f32x8 base = *(const yd_f32x8 *)&noises->base[first];
    yd_f32x8 alt = *(const yd_f32x8 *)&noises->alt[first];
    yd_f32x8 select = *(const yd_f32x8 *)&noises->select[first] + more_select;
    clamp_lanes(&select, 0, 1);
    *heights = YD_SELECT(alt > base, alt, base * select + alt * (1 - select));
}

YD_VECTORISED
static void load_quarry(const yd_v7_settings *v7, const maps *noises, yd_columns columns, int first,
                        yd_quarry *quarry) {
    yd_f32x8 heights;
    mix_terrains(noises, first, 0, &heights);
    clamp_lanes(&heights, (float)v7->low, (float)v7->high);
    quarry->base_heights = __builtin_convertvector(heights, yd_i32x8);
    quarry->mount_heights = *(const yd_f32x8 *)&noises->mount_height[first];
    quarry->river_noises = *(const yd_f32x8 *)&noises->river[first];
    yd_i32x8 numbers = (yd_i32x8){0, 1, 2, 3, 4, 5, 6, 7} + first;
    int last = yd_columns_count(columns) - 1;
    numbers = YD_SELECT(numbers < last, numbers, (yd_i32x8){} + last);
    yd_f32x8 rows = (__builtin_convertvector(numbers, yd_f32x8) + 0.5F) / (float)columns.width;
    yd_i32x8 z = __builtin_convertvector(rows, yd_i32x8);
    yd_i32x8 x = numbers - z * columns.width;
    quarry->x = __builtin_convertvector(columns.x + x * columns.step, yd_f32x8);
    quarry->z = __builtin_convertvector(columns.z + z * columns.step, yd_f32x8);
}

static inline void lay(yd_patch *patch, int top, yd_node_id node) {
    YD_PUSH(patch->strata, (yd_stratum){.top = (int16_t)top, .node = node});
}

/* The highest water of the floatlands, which fills all gaps down to where they taper. */
static int high_water(const yd_v7_stone *stone) {
    const yd_v7_settings *v7 = stone->settings;
    int level = yd_min(v7->floatland_ywater, stone->floatland_top);
    bool has_any = v7->has_floatlands && level >= v7->floatland_ymax - v7->floatland_taper;
    return has_any ? level : INT16_MIN;
}

/* Fills the space from `top` down to the stone at `floor`. */
static void lay_gap(const yd_v7_stone *stone, int top, int floor, yd_patch *patch) {
    const yd_v7_settings *v7 = stone->settings;
    const yd_recipe *recipe = v7->recipe;
    int sea = yd_min(recipe->water_level, v7->high);
    int lake = high_water(stone);
    int lake_bed = v7->floatland_ymax - v7->floatland_taper - 1;
    const int levels[] = {lake, lake_bed, sea}; /* at which the filling may change */
    for (int y = top; y > floor;) {
        bool is_water = y <= sea || (y <= lake && y > lake_bed);
        yd_strata_lay(
            patch, (yd_stratum){.top = (int16_t)y, .node = is_water ? recipe->water : YD_NODE_AIR});
        int next = floor;
        for (size_t i = 0; i < YD_COUNT(levels); i++) {
            next = levels[i] < y ? yd_max(next, levels[i]) : next;
        }
        y = next;
    }
}

static void lay_column(const yd_v7_stone *stone, const yd_edges *edges, yd_patch *patch) {
    int highest_water = yd_max(stone->settings->recipe->water_level, high_water(stone));
    for (size_t i = 0; i < edges->count; i += 2) {
        lay_gap(stone, i > 0 ? edges->items[i - 1] : highest_water, edges->items[i], patch);
        lay(patch, edges->items[i], stone->settings->recipe->stone);
    }
    yd_strata_end_column(patch);
}

static float margin(const yd_noise *noise, int step) {
    return DEVIATIONS * yd_noise_drift(noise, (float)step);
}

/* One of the two terrains, as rough as it is anywhere. */
static yd_noise roughest(const yd_v7_settings *v7, yd_noise terrain) {
    terrain.persistence =
        fabsf(v7->terrain_persist.offset) + yd_noise_amplitude(&v7->terrain_persist);
    return terrain;
}

static extent limits_of_land(const yd_v7_stone *stone) {
    const yd_v7_settings *v7 = stone->settings;
    yd_noise base = roughest(v7, v7->terrain_base);
    yd_noise alt = roughest(v7, v7->terrain_alt);
    extent all = {
        alt.offset - yd_noise_amplitude(&alt),
        fmaxf(alt.offset + yd_noise_amplitude(&alt), base.offset + yd_noise_amplitude(&base)),
    };
    if (v7->has_mountains) {
        float height = fmaxf(v7->mount_height.offset + yd_noise_amplitude(&v7->mount_height), 1);
        float peak = (float)v7->mount_zero_level + height * fmaxf(stone->densest, 0);
        all.highest = fmaxf(all.highest, peak);
    }
    if (v7->has_rivers) {
        all.lowest = fminf(all.lowest, (float)(v7->recipe->water_level - YD_RIVER_DEPTH));
    }
    return all;
}

/* How far the terrain and rivers may reach near the columns. */
YD_VECTORISED
static extent extent_of_terrain(const yd_v7_settings *v7, const maps *noises, yd_columns columns) {
    float more_select = margin(&v7->height_select, columns.step);
    float river_reach =
        v7->has_rivers ? YD_RIVER_REACH + margin(&v7->ridge_uwater, columns.step) : -1;
    yd_f32x8 lowest = (yd_f32x8){} + INFINITY;
    yd_f32x8 highest = -lowest;
    yd_i32x8 near_river = {};
    for (int first = 0; first < yd_columns_count(columns); first += YD_LANES) {
        yd_f32x8 heights;
        mix_terrains(noises, first, -more_select, &heights);
        lowest = YD_SELECT(heights < lowest, heights, lowest);
        mix_terrains(noises, first, more_select, &heights);
        highest = YD_SELECT(heights > highest, heights, highest);
        near_river |= YD_MAGNITUDES(*(const yd_f32x8 *)&noises->river[first]) <= river_reach;
    }
    yd_noise base = roughest(v7, v7->terrain_base);
    yd_noise alt = roughest(v7, v7->terrain_alt);
    float spare = fmaxf(margin(&base, columns.step), margin(&alt, columns.step));
    extent near = {INFINITY, -INFINITY};
    for (int lane = 0; lane < YD_LANES; lane++) {
        near.lowest = fminf(near.lowest, lowest[lane] - spare);
        near.highest = fmaxf(near.highest, highest[lane] + spare);
    }
    if (yd_any_lane(&near_river)) {
        near.lowest = fminf(near.lowest, (float)(v7->recipe->water_level - YD_RIVER_DEPTH));
    }
    return near;
}

static void bound_patch(const yd_v7_stone *stone, const maps *noises, yd_columns columns,
                        int near_peak, yd_patch *patch) {
    const yd_v7_settings *v7 = stone->settings;
    extent bounds = limits_of_land(stone);
    if (columns.step < UNBOUNDED_STEP) {
        extent near = extent_of_terrain(v7, noises, columns);
        if (v7->has_mountains) {
            near.highest =
                fmaxf(near.highest, (float)near_peak + margin(&v7->mount_height, columns.step));
        }
        bounds = (extent){fmaxf(bounds.lowest, near.lowest), fminf(bounds.highest, near.highest)};
    }
    bounds.highest = fmaxf(bounds.highest, (float)v7->recipe->water_level);
    if (v7->has_floatlands) {
        bounds.highest = fmaxf(bounds.highest, (float)stone->floatland_top);
    }
    patch->lowest = (int)yd_within(floorf(bounds.lowest), v7->low, v7->high);
    patch->highest = (int)yd_within(ceilf(bounds.highest), v7->low, v7->high);
}

void yd_v7_relief(const yd_v7_stone *stone, yd_columns columns, yd_patch *patch) {
    const yd_v7_settings *v7 = stone->settings;
    int count = yd_columns_count(columns);
    maps noises = make_maps(v7, columns);
    yd_quarry quarry = {.near_peak = INT16_MIN};
    if (v7->has_mountains && columns.step < UNBOUNDED_STEP) {
        quarry.slack = margin(&v7->mountain, columns.step);
    }
    yd_strata_begin(patch);
    for (int first = 0; first < count; first += YD_LANES) {
        load_quarry(v7, &noises, columns, first, &quarry);
        yd_v7_stone_find(stone, &quarry);
        for (int lane = 0; lane < yd_min(YD_LANES, count - first); lane++) {
            lay_column(stone, &quarry.stone[lane], patch);
        }
    }
    bound_patch(stone, &noises, columns, quarry.near_peak, patch);
    yd_quarry_destroy(&quarry);
    free(noises.persistence);
}
