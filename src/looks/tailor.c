#include "looks/tailor.h"

#include "base/numbers.h"
#include "looks/drawtypes.h"
#include "terrain/key.h"

constexpr float SHEET_TOP = -0.2F; /* snow, carpets and plates reach no higher */

/* A definition's tiles are in another order than our sides. */
static const int tile_of_side[YD_SIDES] = {[YD_UP] = 0,   [YD_DOWN] = 1,  [YD_EAST] = 2,
                                           [YD_WEST] = 3, [YD_NORTH] = 4, [YD_SOUTH] = 5};

static bool is_liquid(const yd_node_def *def) {
    return def->drawtype == YD_DRAW_LIQUID || def->drawtype == YD_DRAW_FLOWING_LIQUID;
}

static bool is_leaves(const yd_node_def *def) {
    return def->drawtype == YD_DRAW_ALLFACES || def->drawtype == YD_DRAW_ALLFACES_OPTIONAL;
}

/* Paints */

static yd_pixel colour_of(yd_mixer *mixer, const yd_skin *skin) {
    const yd_node_def *def = skin->def;
    int kind = def->param2_kind;
    bool coloured = kind == YD_PARAM2_COLOUR || kind == YD_PARAM2_COLOUR_FACEDIR ||
                    kind == YD_PARAM2_COLOUR_WALLMOUNTED || kind == YD_PARAM2_COLOUR_DEGROTATE ||
                    kind == YD_PARAM2_COLOUR_FOURDIR;
    return coloured && def->palette.length > 0
               ? yd_palette_colour(mixer, def->palette, skin->param2)
               : (yd_pixel){def->rgb[0], def->rgb[1], def->rgb[2], 255};
}

static yd_paint_recipe recipe_of_slot(const yd_node_def *def, int slot, yd_pixel colour) {
    yd_paint_recipe recipe = {.colour = colour, .is_foliage = is_leaves(def)};
    if (slot < YD_FIRST_SPECIAL_SLOT) {
        recipe.tile = def->tiles[slot];
        recipe.overlay = def->overlays[slot];
    } else {
        recipe.tile = def->special_tiles[slot - YD_FIRST_SPECIAL_SLOT];
    }
    if (recipe.tile.texture.length == 0) {
        recipe.tile.texture = yd_string_of("no_texture.png");
    }
    return recipe;
}

static yd_paint_recipe recipe_of_side(const yd_skin *skin, int side, yd_pixel colour) {
    const yd_node_def *def = skin->def;
    switch (def->drawtype) {
    case YD_DRAW_FLOWING_LIQUID:
        return recipe_of_slot(def, YD_FIRST_SPECIAL_SLOT + (yd_side_axis(side) != YD_Y), colour);
    case YD_DRAW_NORMAL:
    case YD_DRAW_LIQUID:
    case YD_DRAW_ALLFACES:
    case YD_DRAW_ALLFACES_OPTIONAL:
    case YD_DRAW_NODEBOX:
    case YD_DRAW_ROOTED_PLANT:
        break;
    default:
        return recipe_of_slot(def, 0, colour);
    }
    yd_turned_tile turned = yd_tile_toward(def, skin->param2, tile_of_side[side]);
    yd_paint_recipe recipe = recipe_of_slot(def, turned.tile, colour);
    recipe.quarters = recipe.tile.world_nodes ? 0 : turned.quarters;
    return recipe;
}

static yd_alpha_use use_on_cube(const yd_node_def *def) {
    if (def->drawtype == YD_DRAW_MESH || def->drawtype == YD_DRAW_AIRLIKE) {
        return YD_MEAN_ONLY;
    }
    if (def->alpha_mode == YD_ALPHA_OPAQUE || is_liquid(def)) {
        return YD_IGNORE_ALPHA;
    }
    if (is_leaves(def) || def->drawtype == YD_DRAW_PLANTLIKE) {
        return YD_FILL_CROWN;
    }
    return def->alpha_mode == YD_ALPHA_BLEND ? YD_FILL_VEIL : YD_FILL_WINDOW;
}

/* Returns whether any side can be seen through. */
static bool paint_cube(yd_mixer *mixer, const yd_skin *skin, yd_pixel colour, yd_row *cube) {
    bool has_holes = false;
    for (int slot = 0; slot < YD_SLOTS; slot++) {
        yd_paint_recipe recipe = recipe_of_side(skin, slot % YD_SIDES, colour);
        recipe.use = use_on_cube(skin->def);
        cube->paints[slot] = yd_mix_paint(mixer, &recipe);
        has_holes |= cube->paints[slot]->has_holes;
    }
    return has_holes && skin->def->alpha_mode != YD_ALPHA_OPAQUE;
}

static void paint_facets(yd_mixer *mixer, yd_skin *skin, yd_pixel colour, yd_row *facets) {
    const yd_node_def *def = skin->def;
    bool solid = def->alpha_mode == YD_ALPHA_OPAQUE || is_liquid(def);
    for (int slot = 0; slot < YD_SLOTS; slot++) {
        yd_paint_recipe recipe = recipe_of_slot(def, slot, colour);
        recipe.use = solid ? YD_IGNORE_ALPHA : YD_CUT_OUT;
        facets->paints[slot] = yd_mix_paint(mixer, &recipe);
        /* Blending costs far more than cutting out, and many tiles that ask for it do not need it.
         */
        if (!solid && def->alpha_mode == YD_ALPHA_BLEND && facets->paints[slot]->has_veils) {
            recipe.use = YD_BLEND;
            facets->paints[slot] = yd_mix_paint(mixer, &recipe);
            skin->blended_slots |= (uint8_t)(1 << slot);
        }
    }
}

/* Shapes */

static yd_shaping shaping_of(const yd_skin *skin, bool see_through) {
    const yd_node_def *def = skin->def;
    if (def->drawtype == YD_DRAW_AIRLIKE || def->drawtype == YD_DRAW_LIQUID) {
        return YD_NEVER_SHAPED;
    }
    if (def->drawtype == YD_DRAW_NORMAL) {
        return see_through ? YD_SHAPED_NEARBY : YD_NEVER_SHAPED;
    }
    /* Leaves are by far the most of what has a shape, and the last to need it. */
    bool lesser = is_leaves(def) && def->alpha_mode != YD_ALPHA_BLEND;
    return lesser ? YD_SHAPED_CLOSE_UP : YD_SHAPED_NEARBY;
}

static uint8_t extent_around(float low, float high) {
    int first = yd_clamp((int)lroundf((low + 0.5F) * YD_QUARTERS), 0, YD_QUARTERS - 1);
    int last = yd_clamp((int)lroundf((high + 0.5F) * YD_QUARTERS), first + 1, YD_QUARTERS);
    return yd_extent(first, last);
}

/* From its shape when it stands alone, so that a post or a door stays thin. */
static void measure_box(const yd_nodes *nodes, yd_skin *skin) {
    yd_surroundings alone = {.nodes = nodes, .model = skin->model};
    for (int i = 0; i < 27; i++) {
        alone.around[i / 9][i / 3 % 3][i % 3].def = yd_nodes_get(nodes, YD_AIR_ID);
    }
    alone.around[1][1][1] = (yd_placed_node){skin->def, skin->param2};
    yd_facets facets = {};
    yd_draw_node(&alone, &facets);
    float low[3] = {INFINITY, INFINITY, INFINITY};
    float high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < 4 * facets.count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = fminf(low[axis], facets.items[i / 4].corners[i % 4].at[axis]);
            high[axis] = fmaxf(high[axis], facets.items[i / 4].corners[i % 4].at[axis]);
        }
    }
    if (facets.count > 0) {
        skin->footprint[0] = extent_around(low[YD_X], high[YD_X]);
        skin->footprint[1] = extent_around(low[YD_Z], high[YD_Z]);
        skin->is_sheet = high[YD_Y] < SHEET_TOP;
    }
    free(facets.items);
}

void yd_tailor_skin(yd_mixer *mixer, const yd_nodes *nodes, yd_skin *skin, yd_row *cube,
                    yd_row *facets) {
    const yd_node_def *def = skin->def;
    yd_pixel colour = colour_of(mixer, skin);
    bool see_through = paint_cube(mixer, skin, colour, cube);
    memcpy(skin->colour, cube->paints[YD_UP]->mean, sizeof skin->colour);
    skin->shaping = shaping_of(skin, see_through);
    skin->keeps_cube = def->drawtype == YD_DRAW_ROOTED_PLANT;
    skin->clear = is_liquid(def) && see_through;
    skin->casts_ambient_shade = !def->stores_light || def->drawtype == YD_DRAW_NORMAL;
    skin->glow = def->light_source;
    skin->footprint[0] = skin->footprint[1] = YD_WHOLE_EXTENT;
    if (skin->shaping != YD_NEVER_SHAPED) {
        paint_facets(mixer, skin, colour, facets);
    }
    if (def->drawtype == YD_DRAW_NODEBOX || def->drawtype == YD_DRAW_MESH ||
        def->drawtype == YD_DRAW_FENCELIKE) {
        measure_box(nodes, skin);
    }
}
