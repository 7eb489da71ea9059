/* A bake's columns, in a game's nodes. mod/yonder_mapgen/strata.lua does the same. */
#include "bake/parts.h"
#include "base/numbers.h"
#include "predict/biome_choice.h"
#include "predict/chunks.h"
#include "predict/recipe_making.h"
#include "predict/strata.h"

enum { ALGORITHM = 1 };
enum { GRAVEL_DEPTH = 2, SUBSOIL_DEPTH = 3, BIOME_STONE_DEPTH = 96 };
enum { GLACIER_HEAT = 25 }; /* below it a biome's stone may be ice, which would turn crags blue */

typedef struct baked_land {
    const yd_bake *bake;
    yd_recipe recipe; /* shares all but its biomes, in which none blends upward */
    yd_biomes *biomes;
    yd_node_id tops[YD_LAYERS], subsoils[YD_LAYERS]; /* if it is layered */
} baked_land;

/* Strata */

typedef struct descent {
    yd_patch *patch;
    yd_biome_id biome;
    int y;
} descent;

static void lay(descent *down, yd_node_id node, int depth) {
    if (depth > 0) {
        yd_strata_lay(down->patch, (yd_stratum){(int16_t)down->y, node, down->biome, false});
        down->y -= depth;
    }
}

static void lay_water(descent *down, const yd_biome *biome, yd_bake_column column, int sea_y) {
    if (column.water > sea_y) {
        lay(down, biome->river_water, column.water - column.ground);
    } else {
        lay(down, biome->water_top, yd_min(biome->depth_water_top, column.water - column.ground));
        lay(down, biome->water, down->y - column.ground);
    }
}

static void lay_column(const baked_land *land, yd_bake_column column, yd_biome_id id,
                       yd_patch *patch) {
    enum { DEEPEST = 32 };
    const yd_biome *biome = &land->recipe.biomes.items[id];
    descent down = {patch, id, yd_max(column.water, column.ground)};
    lay_water(&down, biome, column, land->bake->layout.sea_y);
    if (column.cover == YD_SOIL) {
        lay(&down, biome->top, yd_min(biome->depth_top, DEEPEST));
        lay(&down, biome->filler, yd_min(biome->depth_filler, DEEPEST));
    } else if (column.cover == YD_RIVERBED) {
        lay(&down, biome->riverbed, yd_clamp(biome->depth_riverbed, 1, DEEPEST));
    } else if (column.cover == YD_GRAVEL && land->recipe.gravel != YD_NODE_AIR) {
        lay(&down, land->recipe.gravel, GRAVEL_DEPTH);
    }
    if (column.cover == YD_SOIL || column.heat >= GLACIER_HEAT) {
        lay(&down, biome->stone, BIOME_STONE_DEPTH);
    }
    lay(&down, land->recipe.stone, 1);
    yd_strata_end_column(patch);
}

/* A region has no climate, so all of it is in the engine's own biome. */
static void lay_layered_column(const baked_land *land, yd_bake_column column, yd_patch *patch) {
    descent down = {patch, 0, yd_max(column.water, column.ground)};
    lay_water(&down, &land->recipe.biomes.items[0], column, land->bake->layout.sea_y);
    lay(&down, land->tops[column.layer], 1);
    lay(&down, land->subsoils[column.layer], SUBSOIL_DEPTH);
    lay(&down, land->recipe.stone, 1);
    yd_strata_end_column(patch);
}

/* Bounds */

static yd_heights enclose(yd_bake_cursor *cursor, yd_columns columns) {
    enum { WORTH_LOOKING = YD_TILE_CELLS * YD_TILE_CELLS / 8 }; /* at cells, and not the whole */
    const yd_bake_layout *layout = &cursor->bake->layout;
    yd_bake_place first[2];
    yd_bake_place last[2];
    for (int axis = 0; axis < 2; axis++) {
        int start = axis ? columns.z : columns.x;
        first[axis] = yd_bake_place_of(layout, axis, start - columns.step);
        last[axis] = yd_bake_place_of(layout, axis, start + columns.width * columns.step);
    }
    yd_heights all = {INT32_MAX, INT32_MIN};
    for (int z = first[1].tile; z <= last[1].tile; z++) {
        for (int x = first[0].tile; x <= last[0].tile; x++) {
            const yd_bake_tile *tile = yd_bake_cursor_tile(cursor, x, z);
            int low[2] = {x > first[0].tile ? 0 : first[0].cell,
                          z > first[1].tile ? 0 : first[1].cell};
            int high[2] = {x < last[0].tile ? YD_TILE_CELLS - 1 : last[0].cell,
                           z < last[1].tile ? YD_TILE_CELLS - 1 : last[1].cell};
            yd_heights heights = (high[0] - low[0] + 1) * (high[1] - low[1] + 1) < WORTH_LOOKING
                                     ? yd_bake_tile_heights(tile, low, high)
                                     : tile->heights;
            all.lowest = yd_min(all.lowest, heights.lowest);
            all.highest = yd_max(all.highest, heights.highest);
        }
    }
    return all;
}

static void set_bounds(yd_bake_cursor *cursor, yd_columns columns, yd_patch *patch) {
    const yd_bake *bake = cursor->bake;
    yd_heights heights =
        cursor->glances ? yd_survey_heights(&bake->survey) : enclose(cursor, columns);
    patch->lowest = yd_clamp(heights.lowest, -YD_WORLD_EDGE, YD_WORLD_EDGE);
    patch->highest = yd_clamp(heights.highest, bake->layout.sea_y, YD_WORLD_EDGE);
}

/* Sampling */

static void find_columns(yd_bake_cursor *cursor, yd_columns columns, yd_bake_column *found) {
    const yd_bake_layout *layout = &cursor->bake->layout;
    yd_bake_place along_x[YD_MAX_COLUMNS_WIDE];
    for (int i = 0; i < columns.width; i++) {
        along_x[i] = yd_bake_place_of(layout, 0, columns.x + i * columns.step);
    }
    for (int row = 0; row < columns.width; row++) {
        yd_bake_spot spot = {.z = columns.z + row * columns.step};
        spot.along_z = yd_bake_place_of(layout, 1, spot.z);
        for (int i = 0; i < columns.width; i++) {
            spot.x = columns.x + i * columns.step;
            spot.along_x = along_x[i];
            *found++ = yd_bake_cursor_column(cursor, &spot);
        }
    }
}

static void lay_by_climate(const baked_land *land, yd_columns columns, const yd_bake_column *found,
                           yd_patch *patch) {
    int count = yd_columns_count(columns);
    yd_climate climate = {YD_NEW(float, (size_t)count), YD_NEW(float, (size_t)count), nullptr};
    for (int i = 0; i < count; i++) {
        climate.heat[i] = (float)found[i].heat;
        climate.humidity[i] = (float)found[i].humidity;
    }
    yd_chooser chooser;
    for (int i = 0; i < count; i++) {
        if (i % YD_LANES == 0) {
            yd_chooser_begin(&chooser, land->biomes, columns, &climate, i);
        }
        int unused;
        lay_column(land, found[i],
                   yd_chooser_choose(&chooser, i % YD_LANES, found[i].ground, &unused), patch);
    }
    free(climate.heat);
    free(climate.humidity);
}

static void sample(const void *context, yd_columns columns, yd_patch *patch) {
    const baked_land *land = context;
    int count = yd_columns_count(columns);
    yd_bake_column *found = YD_NEW(yd_bake_column, (size_t)count);
    yd_bake_cursor cursor = {.bake = land->bake,
                             .glances = yd_bake_is_for_glancing(land->bake, columns.step)};
    find_columns(&cursor, columns, found);
    set_bounds(&cursor, columns, patch);
    yd_bake_cursor_end(&cursor);

    yd_strata_begin(patch);
    if (land->bake->is_layered) {
        for (int i = 0; i < count; i++) {
            lay_layered_column(land, found[i], patch);
        }
    } else {
        lay_by_climate(land, columns, found, patch);
    }
    free(found);
}

static void destroy(void *context) {
    baked_land *land = context;
    yd_biomes_destroy(land->biomes);
    free(land->recipe.biomes.items);
    free(land);
}

static yd_node_id find_or_add_cube(yd_recipe *recipe, const char *name) {
    for (size_t id = 0; id < recipe->nodes.count; id++) {
        if (strcmp(recipe->nodes.items[id].name, name) == 0) {
            return (yd_node_id)id;
        }
    }
    return yd_recipe_add_node(
        recipe, (yd_recipe_node){yd_format("%s", name), YD_DRAW_NORMAL, .walkable = true});
}

/* What the first biome with that top has under it, as dirt is under grass. */
static yd_node_id subsoil_of(const yd_recipe *recipe, yd_node_id top) {
    for (size_t i = 0; i < recipe->biomes.count; i++) {
        if (recipe->biomes.items[i].top == top) {
            return recipe->biomes.items[i].filler;
        }
    }
    return top;
}

yd_land yd_bake_land(const yd_bake *bake, yd_recipe *recipe) {
    baked_land *land = YD_NEW(baked_land, 1);
    for (int layer = 0; bake->is_layered && layer < YD_LAYERS; layer++) {
        land->tops[layer] = find_or_add_cube(recipe, bake->layers.names[layer]);
        land->subsoils[layer] = subsoil_of(recipe, land->tops[layer]);
    }
    land->bake = bake;
    land->recipe = *recipe;
    land->recipe.biomes = (typeof(recipe->biomes)){};
    for (size_t i = 0; i < recipe->biomes.count; i++) {
        YD_PUSH(land->recipe.biomes, recipe->biomes.items[i]);
        land->recipe.biomes.items[i].vertical_blend = 0;
    }
    land->biomes = yd_biomes_create(&land->recipe);
    yd_land whole = {land, sample, destroy, .digest = yd_scatter(bake->digest + ALGORITHM)};
    for (int axis = 0; axis < 2; axis++) {
        yd_chunk_limits(recipe, &whole.low[axis], &whole.high[axis]);
    }
    return whole;
}
