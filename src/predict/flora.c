#include "predict/flora.h"

#include "base/numbers.h"
#include "luanti/facing.h"
#include "predict/crown.h"
#include "terrain/key.h"

/* Fewer than a section's palette can hold. Past it, a node loses its param2. */
enum { MAX_STUFFS = 60000 };

typedef struct builder {
    yd_flora *flora;
    uint16_t **by_param2; /* for each node, null or the stuff of each of its param2 */
} builder;

static yd_medium medium_of(yd_class kind, int drawtype) {
    if (kind == YD_EMPTY || kind == YD_PLANT) {
        return YD_CLEAR;
    }
    if (kind == YD_LIQUID) {
        return YD_MURKY;
    }
    return kind == YD_SOLID && drawtype == YD_DRAW_NORMAL ? YD_OPAQUE : YD_SHADY;
}

static bool is_cube(int drawtype) {
    return drawtype == YD_DRAW_NORMAL || drawtype == YD_DRAW_ALLFACES ||
           drawtype == YD_DRAW_ALLFACES_OPTIONAL || drawtype == YD_DRAW_GLASSLIKE ||
           drawtype == YD_DRAW_FRAMED_GLASS || drawtype == YD_DRAW_FRAMED_GLASS_OPTIONAL;
}

static void add_nodes(yd_flora *flora, yd_names *names, const yd_class *classes) {
    for (size_t id = 0; id < flora->recipe->nodes.count; id++) {
        const yd_recipe_node *node = &flora->recipe->nodes.items[id];
        uint16_t name = yd_names_intern(names, yd_string_of(node->name));
        yd_stuff stuff = {
            .node = (yd_node_id)id,
            .material = name ? yd_material_of(name, 0) : YD_FILLER,
            .kind = id <= YD_NODE_IGNORE ? YD_EMPTY : classes[id],
            .takes_dust = node->walkable && is_cube(node->drawtype),
        };
        stuff.medium = medium_of(stuff.kind, node->drawtype);
        YD_PUSH(flora->stuffs, stuff);
    }
}

static uint16_t stuff_of(builder *build, yd_node_id node, uint8_t param2) {
    yd_flora *flora = build->flora;
    if (param2 == 0 || flora->stuffs.count >= MAX_STUFFS) {
        return node;
    }
    uint16_t **known = &build->by_param2[node];
    *known = *known ? *known : YD_NEW(uint16_t, 256);
    if ((*known)[param2] == 0) {
        yd_stuff stuff = flora->stuffs.items[node];
        stuff.material |= param2;
        (*known)[param2] = (uint16_t)flora->stuffs.count;
        YD_PUSH(flora->stuffs, stuff);
    }
    return (*known)[param2];
}

static bool *set_of(const uint16_t *members, size_t count, size_t size) {
    bool *set = YD_NEW(bool, size);
    for (size_t i = 0; i < count; i++) {
        set[members[i]] = true;
    }
    return set;
}

static void add_simple(builder *build, yd_species *species) {
    const yd_decoration *decoration = species->decoration;
    size_t choices = (size_t)yd_param2_choices(decoration);
    size_t count = decoration->simple.nodes.count * choices;
    species->stuffs = YD_NEW(uint16_t, count);
    for (size_t i = 0; i < count; i++) {
        species->stuffs[i] = stuff_of(build, decoration->simple.nodes.items[i / choices],
                                      (uint8_t)((size_t)decoration->simple.param2 + i % choices));
    }
}

/* Where the schematic's column (x, z) comes to lie. It is turned within its box, and the box is
 * then centred along the axes that were the schematic's own before the turn. */
static yd_dab place_of(const yd_decoration *decoration, int rotation, int x, int z) {
    const int *size = decoration->schematic.size;
    bool x_flips = rotation == 1 || rotation == 2;
    int along_x = x_flips ? size[YD_X] - 1 - x : x;
    int along_z = rotation >= 2 ? size[YD_Z] - 1 - z : z;
    along_x -= decoration->flags & YD_PLACE_CENTER_X ? (size[YD_X] - 1) / 2 : 0;
    along_z -= decoration->flags & YD_PLACE_CENTER_Z ? (size[YD_Z] - 1) / 2 : 0;
    return rotation % 2 ? (yd_dab){.x = (int8_t)along_z, .z = (int8_t)along_x}
                        : (yd_dab){.x = (int8_t)along_x, .z = (int8_t)along_z};
}

static void add_dab(builder *build, yd_stencil *stencil, yd_dab dab, yd_schematic_node from,
                    int rotation) {
    if (from.node == YD_NODE_IGNORE || from.chance == YD_NEVER ||
        (from.node == YD_NODE_AIR && !from.forced)) {
        return;
    }
    int param2_kind = build->flora->recipe->nodes.items[from.node].param2_kind;
    for (int quarter = 0; quarter < rotation; quarter++) {
        from.param2 = yd_param2_turned(param2_kind, from.param2);
    }
    dab.chance = from.chance;
    dab.forced = from.forced;
    dab.stuff = stuff_of(build, from.node, from.param2);
    YD_PUSH(stencil->dabs, dab);
    const int at[2] = {dab.x, dab.z};
    for (int i = 0; i < 2; i++) {
        stencil->low[i] = yd_min(stencil->low[i], at[i]);
        stencil->high[i] = yd_max(stencil->high[i], at[i]);
        build->flora->reach = yd_max(abs(at[i]), build->flora->reach);
    }
}

static yd_stencil cut_stencil(builder *build, const yd_decoration *decoration, int rotation) {
    const int *size = decoration->schematic.size;
    yd_stencil stencil = {.slices = YD_NEW(uint32_t, (size_t)size[YD_Y] + 1)};
    for (int y = 0; y < size[YD_Y]; y++) {
        for (int z = 0; z < size[YD_Z]; z++) {
            for (int x = 0; x < size[YD_X]; x++) {
                yd_schematic_node from =
                    decoration->schematic.nodes[(z * size[YD_Y] + y) * size[YD_X] + x];
                from.forced |= (decoration->flags & YD_PLACE_BY_FORCE) != 0;
                add_dab(build, &stencil, place_of(decoration, rotation, x, z), from, rotation);
            }
        }
        stencil.slices[y + 1] = (uint32_t)stencil.dabs.count;
    }
    return stencil;
}

static void add_schematic(builder *build, yd_species *species) {
    const yd_decoration *decoration = species->decoration;
    bool is_random = decoration->rotation == YD_RANDOM_ROTATION;
    for (int rotation = 0; rotation < YD_ROTATIONS; rotation++) {
        if (is_random || rotation == decoration->rotation) {
            species->stencils[rotation] = cut_stencil(build, decoration, rotation);
        }
    }
    const yd_stencil *any = &species->stencils[is_random ? 0 : decoration->rotation];
    species->crown = yd_crown_of(build->flora, species, any);
}

static int lift_of(const yd_decoration *decoration) {
    if (decoration->kind == YD_DECORATION_SIMPLE) {
        return decoration->place_offset_y + 1;
    }
    bool is_centred = decoration->flags & YD_PLACE_CENTER_Y;
    return is_centred ? -((decoration->schematic.size[YD_Y] - 1) / 2) : decoration->place_offset_y;
}

static int height_of(const yd_decoration *decoration) {
    return decoration->kind == YD_DECORATION_SIMPLE
               ? yd_max(decoration->simple.height, decoration->simple.height_max)
               : decoration->schematic.size[YD_Y];
}

static void add_species(builder *build, const yd_decoration *decoration) {
    const yd_recipe *recipe = build->flora->recipe;
    size_t nodes = recipe->nodes.count;
    yd_species species = {
        .decoration = decoration,
        .lift = lift_of(decoration),
        .height = height_of(decoration),
        .grows_on = set_of(decoration->place_on.items, decoration->place_on.count, nodes),
        .grows_by = set_of(decoration->spawn_by.items, decoration->spawn_by.count, nodes),
        .grows_in =
            set_of(decoration->biomes.items, decoration->biomes.count, recipe->biomes.count),
    };
    if (decoration->biomes.count == 0) {
        memset(species.grows_in, true, recipe->biomes.count);
    }
    if (decoration->kind == YD_DECORATION_SIMPLE) {
        add_simple(build, &species);
    } else {
        add_schematic(build, &species);
    }
    int top = yd_min(species.lift + species.height, recipe->chunk_nodes + YD_CHUNK_MARGIN);
    build->flora->tallest = yd_max(build->flora->tallest, top);
    YD_PUSH(build->flora->species, species);
}

static bool *waters_of(const yd_recipe *recipe) {
    bool *is_water = YD_NEW(bool, recipe->nodes.count);
    for (size_t i = 0; i < recipe->biomes.count; i++) {
        const yd_biome *biome = &recipe->biomes.items[i];
        is_water[biome->water_top] = is_water[biome->water] = is_water[biome->river_water] = true;
    }
    return is_water;
}

yd_flora *yd_flora_create(const yd_recipe *recipe, yd_names *names, const yd_class *classes) {
    builder build = {.flora = YD_NEW(yd_flora, 1)};
    build.flora->recipe = recipe;
    build.flora->is_water = waters_of(recipe);
    build.by_param2 = YD_NEW(uint16_t *, recipe->nodes.count);
    add_nodes(build.flora, names, classes);
    bool is_decorated = yd_recipe_flag(recipe, "mg_flags", "decorations", true);
    for (size_t i = 0; is_decorated && i < recipe->decorations.count; i++) {
        const yd_decoration *decoration = &recipe->decorations.items[i];
        unsigned surfaces = decoration->flags & (YD_PLACE_ON_FLOORS | YD_PLACE_ON_CEILINGS);
        if (surfaces != YD_PLACE_ON_CEILINGS) {
            add_species(&build, decoration);
        }
    }
    for (size_t i = 0; i < recipe->nodes.count; i++) {
        free(build.by_param2[i]);
    }
    free((void *)build.by_param2);
    return build.flora;
}

void yd_flora_destroy(yd_flora *flora) {
    if (!flora) {
        return;
    }
    for (size_t i = 0; i < flora->species.count; i++) {
        yd_species *species = &flora->species.items[i];
        for (int rotation = 0; rotation < YD_ROTATIONS; rotation++) {
            free(species->stencils[rotation].dabs.items);
            free(species->stencils[rotation].slices);
        }
        free(species->grows_on);
        free(species->grows_by);
        free(species->grows_in);
        free(species->stuffs);
    }
    free(flora->species.items);
    free(flora->stuffs.items);
    free(flora->is_water);
    free(flora);
}
