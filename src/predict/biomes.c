/* The engine goes down each column of a mapchunk node by node. Here each run of one node is laid at
 * once, and the outcome is the same. */
#include "predict/biomes.h"

#include "base/numbers.h"
#include "predict/biome_choice.h"
#include "predict/chunks.h"
#include "predict/strata.h"

enum { BURIED = 1 << 20 }; /* deeper than any filler */

/* The way down one column. */
typedef struct descent {
    const yd_recipe *recipe;
    yd_chooser *chooser;
    int lane;
    float extra_filler;
    yd_patch *patch;
    /* The engine forgets the rest of these at the top of each mapchunk. */
    int chunk_bottom;
    size_t chunk_start; /* its first stratum */
    const yd_biome *biome;
    yd_biome_id biome_id, of_ground, of_water;
    int next_choice_y;
    int depth; /* nodes of top and filler, so far */
    bool is_under_river;
} descent;

static void add_noises(const yd_noise noises[2], int32_t seed, yd_columns columns, float *values) {
    int count = yd_columns_count(columns);
    float *blend = YD_NEW(float, (size_t)count);
    yd_noise_map(&noises[0], seed, columns, values);
    yd_noise_map(&noises[1], seed, columns, blend);
    for (int i = 0; i < count; i++) {
        values[i] += blend[i];
    }
    free(blend);
}

void yd_biomes_climate(const yd_biomes *biomes, yd_columns columns, const yd_climate *climate) {
    int32_t seed = (int32_t)biomes->recipe->seed;
    add_noises(biomes->heat, seed, columns, climate->heat);
    add_noises(biomes->humidity, seed, columns, climate->humidity);
}

/* A column has one biome on record in each mapchunk: its first ground's, or else its water's. */
static void leave_chunk(const descent *down) {
    for (size_t i = down->chunk_start; i < down->patch->strata.count; i++) {
        down->patch->strata.items[i].biome = down->of_ground ? down->of_ground : down->of_water;
    }
}

static void enter_chunk(descent *down, int y) {
    if (y < down->chunk_bottom || y >= down->chunk_bottom + down->recipe->chunk_nodes) {
        down->chunk_bottom = yd_chunk_start(down->recipe, y); /* a division, so worth sparing */
    }
    down->chunk_start = down->patch->strata.count;
    down->next_choice_y = y;
    down->of_ground = 0;
    down->of_water = 0;
}

static inline void lay(descent *down, int y, yd_node_id node) {
    yd_patch *patch = down->patch;
    if (patch->strata.count == down->chunk_start ||
        patch->strata.items[patch->strata.count - 1].node != node) {
        YD_PUSH(patch->strata, (yd_stratum){.top = (int16_t)y, .node = node});
    }
}

/* Each of these lays one node from `y` down, and returns the height under it, or `end`. */
static int lay_water(descent *down, int y, int end) {
    int water_top_end = down->recipe->water_level - down->biome->depth_water_top;
    lay(down, y, y > water_top_end ? down->biome->water_top : down->biome->water);
    return y > water_top_end ? yd_max(end, water_top_end) : end;
}

static int lay_cover(descent *down, int y, int end, yd_node_id node, int full_depth) {
    int count = yd_min(full_depth - down->depth, y - end);
    lay(down, y, node);
    down->depth += count;
    return y - count;
}

/* The node at `ceiling` has nothing under it, so it stays stone to hold up the rest. */
static int lay_ground(descent *down, int y, int end, int ceiling) {
    const yd_biome *biome = down->biome;
    int cover_end = yd_max(end, ceiling);
    int filler_depth = (int)((float)(biome->depth_top + biome->depth_filler) + down->extra_filler);
    if (y > cover_end && down->is_under_river && down->depth < biome->depth_riverbed) {
        return lay_cover(down, y, cover_end, biome->riverbed, biome->depth_riverbed);
    }
    if (y > cover_end && !down->is_under_river && down->depth < biome->depth_top) {
        return lay_cover(down, y, cover_end, biome->top, biome->depth_top);
    }
    if (y > cover_end && !down->is_under_river && down->depth < filler_depth) {
        return lay_cover(down, y, cover_end, biome->filler, filler_depth);
    }
    lay(down, y, biome->stone);
    down->depth = BURIED;
    down->is_under_river = false;
    return end;
}

/* Covers a bare stratum, which ends above `end`. */
static void clothe_stratum(descent *down, const yd_stratum *bare, int end, bool is_last) {
    const yd_recipe *recipe = down->recipe;
    bool is_ground = is_last || bare->node == recipe->stone;
    down->depth = 0;
    if (recipe->engine_version < YD_ALL_LIMITS_SINCE) {
        down->next_choice_y = bare->top;
    }
    for (int y = bare->top; y > end && !(is_last && down->depth == BURIED);) {
        if (y < down->chunk_bottom) {
            leave_chunk(down);
            enter_chunk(down, y);
            down->depth = y == bare->top ? 0 : BURIED;
            down->is_under_river &= y == bare->top;
        }
        if (!is_ground && bare->node == YD_NODE_AIR) {
            lay(down, y, YD_NODE_AIR);
            return;
        }
        if (y <= down->next_choice_y) {
            down->biome_id = yd_chooser_choose(down->chooser, down->lane, y, &down->next_choice_y);
            down->biome = &recipe->biomes.items[down->biome_id];
        }
        int run_end = yd_max(end, yd_max(down->next_choice_y, down->chunk_bottom - 1));
        yd_biome_id *record = is_ground ? &down->of_ground : &down->of_water;
        *record = *record ? *record : down->biome_id;
        if (is_ground) {
            y = lay_ground(down, y, run_end, end + 1);
        } else if (bare->node == recipe->water) {
            y = lay_water(down, y, run_end);
        } else {
            lay(down, y, down->biome->river_water);
            down->is_under_river = true;
            y = run_end;
        }
    }
}

void yd_biomes_clothe(const yd_biomes *biomes, yd_columns columns, const yd_climate *climate,
                      const yd_patch *bare, yd_patch *patch) {
    yd_strata_begin(patch);
    patch->lowest = bare->lowest;
    patch->highest = bare->highest;
    yd_chooser chooser;
    descent down = {
        .recipe = biomes->recipe,
        .chooser = &chooser,
        .patch = patch,
        .chunk_bottom = yd_chunk_start(biomes->recipe, 0),
        .biome = &biomes->recipe->biomes.items[0],
    };
    for (int column = 0; column < yd_columns_count(columns); column++) {
        down.lane = column % YD_LANES;
        if (down.lane == 0) {
            yd_chooser_begin(&chooser, biomes, columns, climate, column);
        }
        down.extra_filler = climate->extra_filler ? climate->extra_filler[column] : 0;
        down.is_under_river = false;
        const yd_stratum *first = yd_patch_first(bare, column);
        const yd_stratum *last = yd_patch_last(bare, column);
        enter_chunk(&down, first->top);
        for (const yd_stratum *at = first; at <= last; at++) {
            clothe_stratum(&down, at, at == last ? INT16_MIN - 1 : at[1].top, at == last);
        }
        leave_chunk(&down);
        yd_strata_end_column(patch);
    }
}
