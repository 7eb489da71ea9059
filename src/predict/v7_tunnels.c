#include "predict/v7_tunnels.h"

#include "base/numbers.h"
#include "predict/noise_volume.h"
#include "predict/strata.h"

/* The top of some ground with air or water on it. */
typedef struct floor_node {
    int column;
    int at[3];
    float hope; /* the most that the noises tried so far can give, here or a node lower */
} floor_node;

typedef YD_ARRAY(floor_node) floor_nodes;

/* The way down one column. */
typedef struct digging {
    const yd_v7_settings *v7;
    const yd_biomes *biomes;
    float heat, humidity;
    yd_patch *patch;
    yd_f32x8 at[3];
    yd_i32x8 in_tunnel;       /* at those places */
    const yd_stratum *source; /* the lowest that has been reached */
    const yd_stratum *last;
} digging;

static bool is_open(const yd_recipe *recipe, const yd_stratum *stratum) {
    const yd_biome *biome = &recipe->biomes.items[stratum->biome];
    return stratum->node == YD_NODE_AIR || recipe->nodes.items[stratum->node].is_liquid ||
           stratum->node == biome->water_top || stratum->node == biome->water;
}

static floor_nodes find_floors(const yd_recipe *recipe, yd_columns columns, const yd_patch *whole) {
    floor_nodes floors = {};
    YD_RESERVE(floors, (size_t)yd_columns_count(columns));
    const yd_stratum *strata = whole->strata.items;
    const uint32_t *starts = whole->starts.items;
    int column = 0;
    for (int z = columns.z; z < columns.z + columns.width; z++) {
        for (int x = columns.x; x < columns.x + columns.width; x++, column++) {
            bool was_open = true;
            for (uint32_t i = starts[column]; i < starts[column + 1]; i++) {
                bool open = is_open(recipe, &strata[i]);
                if (was_open && !open) {
                    YD_PUSH(floors, (floor_node){column, {x, strata[i].top, z}, 1});
                }
                was_open = open;
            }
        }
    }
    return floors;
}

/* Keeps the floors at which, or a node under which, one of the noises allows a tunnel. */
static void sift_floors(const yd_v7_settings *v7, const yd_noise *noise, floor_nodes *floors) {
    float reach = 1 + yd_noise_steepest(noise) / 2;
    size_t kept = 0;
    for (size_t first = 0; first < floors->count; first += YD_LANES) {
        int count = yd_min(YD_LANES, (int)(floors->count - first));
        const floor_node *some = &floors->items[first];
        yd_f32x8 at[3] = {};
        for (int lane = 0; lane < count; lane++) {
            at[0][lane] = (float)some[lane].at[0];
            at[1][lane] = (float)some[lane].at[1] - 0.5F;
            at[2][lane] = (float)some[lane].at[2];
        }
        yd_f32x8 values;
        yd_noise_points(noise, v7->seed, at, &values);
        for (int lane = 0; lane < count; lane++) {
            floor_node floor = some[lane];
            float nearness = reach - fabsf(values[lane]);
            floor.hope *= nearness < 1 ? nearness : 1;
            floors->items[kept] = floor;
            kept += floor.hope > v7->cave_width;
        }
    }
    floors->count = kept;
}

static bool is_in_tunnel(digging *dig, int y) {
    int lane = (int)dig->at[1][0] - y;
    if (lane < 0 || lane >= YD_LANES) {
        lane = 0;
        dig->at[1] = (float)y - (yd_f32x8){0, 1, 2, 3, 4, 5, 6, 7};
        yd_f32x8 values[2];
        yd_noise_points(&dig->v7->caves[0], dig->v7->seed, dig->at, &values[0]);
        yd_noise_points(&dig->v7->caves[1], dig->v7->seed, dig->at, &values[1]);
        yd_f32x8 first = 1 - YD_MAGNITUDES(values[0]);
        yd_f32x8 second = 1 - YD_MAGNITUDES(values[1]);
        dig->in_tunnel = (first > 0) & (first * second > dig->v7->cave_width);
    }
    return dig->in_tunnel[lane];
}

/* What was at a height, which is no higher than the last asked about. */
static yd_stratum original_at(digging *dig, int y) {
    while (dig->source < dig->last && dig->source[1].top >= y) {
        dig->source++;
    }
    return (yd_stratum){(int16_t)y, dig->source->node, dig->source->biome, false};
}

/* Copies what was there, from `y` down to the height above `end`. */
static void copy_down(digging *dig, int y, int end) {
    while (y > end) {
        yd_strata_lay(dig->patch, original_at(dig, y));
        y = dig->source < dig->last ? dig->source[1].top : end;
    }
}

static bool is_cut(digging *dig, const yd_stratum *node) {
    return dig->v7->recipe->nodes.items[node->node].is_ground_content &&
           is_in_tunnel(dig, node->top);
}

static const yd_biome *biome_of(const digging *dig, const yd_stratum *node) {
    int at[3] = {(int)dig->at[0][0], node->top, (int)dig->at[2][0]};
    yd_biome_id id = dig->v7->has_biomes ? yd_biome_in_tunnel(dig->biomes, dig->heat, dig->humidity,
                                                              at, node->biome)
                                         : 0;
    return &dig->v7->recipe->biomes.items[id];
}

/* A tunnel's floor is covered afresh. `depth` counts that cover. False once it is complete. */
static bool cover_floor(const yd_biome *biome, yd_stratum *node, int *depth) {
    int full_depth = biome->depth_top + yd_max(biome->depth_filler, 0);
    if (*depth >= full_depth || (node->node != biome->stone && node->node != biome->filler)) {
        return false;
    }
    node->node = *depth < biome->depth_top ? biome->top : biome->filler;
    ++*depth;
    return true;
}

/* Lays a node that is not cut, and says whether the sky still reaches. Loose ground that is left as
 * a roof turns to stone. */
static bool lay_uncut(digging *dig, yd_stratum node, bool is_under_tunnel, int *depth) {
    yd_stratum under = original_at(dig, node.top - 1);
    bool is_roof = !is_open(dig->v7->recipe, &under) && is_cut(dig, &under);
    bool is_cover = false;
    if (is_under_tunnel || is_roof) {
        const yd_biome *biome = biome_of(dig, &node);
        is_cover = is_under_tunnel && cover_floor(biome, &node, depth);
        if (is_roof && (node.node == biome->top || node.node == biome->filler)) {
            node.node = biome->stone;
        }
    }
    yd_strata_lay(dig->patch, node);
    return is_cover;
}

/* Goes down from a floor for as long as the sky reaches, and returns the height that is next. */
static int dig_from(digging *dig, int y) {
    const yd_recipe *recipe = dig->v7->recipe;
    const yd_stratum *above = yd_strata_last(dig->patch);
    bool is_flooded = above && above->node != YD_NODE_AIR;
    int deepest = yd_max(y - YD_DEEPEST_TUNNEL, dig->v7->low);
    bool is_under_tunnel = false;
    int depth = 0;
    for (bool goes_on = true; goes_on && y > deepest; y--) {
        yd_stratum node = original_at(dig, y);
        if (is_open(recipe, &node)) {
            break;
        }
        if (!is_cut(dig, &node)) {
            goes_on = lay_uncut(dig, node, is_under_tunnel, &depth);
            continue;
        }
        node.node = is_flooded && depth == 0 ? recipe->biomes.items[node.biome].water : YD_NODE_AIR;
        node.was_ground = true;
        is_under_tunnel = true;
        yd_strata_lay(dig->patch, node);
    }
    return y;
}

static void copy_columns(const yd_patch *whole, int first, int end, yd_patch *patch) {
    const uint32_t *starts = whole->starts.items;
    size_t count = starts[end] - starts[first];
    YD_RESERVE(patch->strata, patch->strata.count + count);
    memcpy(&patch->strata.items[patch->strata.count], &whole->strata.items[starts[first]],
           count * sizeof(yd_stratum));
    for (int column = first; column < end; column++) {
        YD_PUSH(patch->starts, (uint32_t)patch->strata.count + starts[column + 1] - starts[first]);
    }
    patch->strata.count += count;
}

void yd_v7_cut_tunnels(const yd_v7_settings *settings, const yd_biomes *biomes, yd_columns columns,
                       const yd_climate *climate, const yd_patch *whole, yd_patch *patch) {
    floor_nodes floors = find_floors(settings->recipe, columns, whole);
    sift_floors(settings, &settings->caves[0], &floors);
    sift_floors(settings, &settings->caves[1], &floors);
    yd_strata_begin(patch);
    int done = 0;
    for (size_t i = 0; i < floors.count; done++) {
        int column = floors.items[i].column;
        copy_columns(whole, done, column, patch);
        done = column;
        digging dig = {
            .v7 = settings,
            .biomes = biomes,
            .heat = climate->heat[column],
            .humidity = climate->humidity[column],
            .patch = patch,
            .at = {(yd_f32x8){} + (float)yd_column_x(columns, column),
                   {2 * INT16_MAX},
                   (yd_f32x8){} + (float)yd_column_z(columns, column)},
            .source = yd_patch_first(whole, column),
            .last = yd_patch_last(whole, column),
        };
        int y = dig.source->top;
        for (; i < floors.count && floors.items[i].column == column; i++) {
            copy_down(&dig, y, floors.items[i].at[1]);
            y = dig_from(&dig, floors.items[i].at[1]);
        }
        copy_down(&dig, y, INT16_MIN);
        yd_strata_end_column(patch);
    }
    copy_columns(whole, done, yd_columns_count(columns), patch);
    free(floors.items);
}
