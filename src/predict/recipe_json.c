/* Reads what mod/yonder/recipe.lua gathers. */
#include "base/files.h"
#include "base/writer.h"
#include "predict/recipe_fields.h"
#include "predict/recipe_making.h"

#include <nettle/base16.h>
#include <xxhash.h>

enum {
    FORMAT = 1,
    MAX_MIB = 64,
    MAX_LISTED = UINT16_MAX, /* of nodes, and of a decoration's biomes */
    MAX_BIOMES = 4096,       /* their bands take memory by the square of this */
    MAX_DECORATIONS = 8192,  /* each has a table of all the nodes and biomes */
    MAX_NUMBER = 1 << 18,    /* of a decoration, in the engine */
    DIGITS_PER_NODE = 8,
    FORCED = 128,
    MAPBLOCK_NODES = 16,
};

/* In the order of yd_drawtype, of yd_param2_kind, and of the YD_PLACE_ bits. */
static const char *const drawtypes[] = {"normal",
                                        "airlike",
                                        "liquid",
                                        "flowingliquid",
                                        "glasslike",
                                        "allfaces",
                                        "allfaces_optional",
                                        "torchlike",
                                        "signlike",
                                        "plantlike",
                                        "fencelike",
                                        "raillike",
                                        "nodebox",
                                        "glasslike_framed",
                                        "firelike",
                                        "glasslike_framed_optional",
                                        "mesh",
                                        "plantlike_rooted",
                                        nullptr};
static const char *const param2_kinds[] = {
    "none",           "full",         "flowingliquid",    "facedir",
    "wallmounted",    "leveled",      "degrotate",        "meshoptions",
    "color",          "colorfacedir", "colorwallmounted", "glasslikeliquidlevel",
    "colordegrotate", "4dir",         "color4dir",        nullptr};
static const char *const placements[] = {
    "place_center_x", "place_center_y", "place_center_z", "",     "force_placement",
    "liquid_surface", "all_floors",     "all_ceilings",   nullptr};

/* As in the engine, a word that is not among them means the first. */
static int choice_of(const json_t *object, const char *key, const char *const *words) {
    const char *word = json_string_value(json_object_get(object, key));
    for (int i = 0; word && words[i]; i++) {
        if (strcmp(word, words[i]) == 0) {
            return i;
        }
    }
    return 0;
}

static void read_nodes(yd_fields *fields, json_t *nodes, yd_recipe *recipe) {
    if (!yd_field_check(fields, "nodes", json_object_size(nodes) < MAX_LISTED - 1)) {
        return;
    }
    const char *name;
    const json_t *json;
    json_object_foreach(nodes, name, json) {
        if (json_object_get(fields->ids, name)) {
            continue;
        }
        yd_recipe_node node = {
            .name = yd_format("%s", name),
            .drawtype = choice_of(json, "drawtype", drawtypes),
            .param2_kind = choice_of(json, "paramtype2", param2_kinds),
            .walkable = json_is_true(json_object_get(json, "walkable")),
            .is_liquid = json_is_true(json_object_get(json, "is_liquid")),
            .is_ground_content = json_is_true(json_object_get(json, "is_ground_content")),
            .is_of_tree = json_is_true(json_object_get(json, "is_of_tree")),
        };
        json_object_set_new(fields->ids, name, json_integer(yd_recipe_add_node(recipe, node)));
    }
}

static void read_settings(yd_fields *fields, const json_t *settings, yd_recipe *recipe) {
    json_t *numbers = json_object_get(settings, "numbers");
    json_t *noises = json_object_get(settings, "noises");
    const char *name;
    json_t *value;
    json_object_foreach(numbers, name, value) {
        yd_recipe_set_number(recipe, name, yd_field_float(fields, numbers, name));
    }
    json_object_foreach(noises, name, value) {
        yd_recipe_set_noise(recipe, name, yd_field_noise(fields, noises, name));
    }
    json_t *flags = json_object_get(settings, "flags");
    json_object_foreach(flags, name, value) {
        const char *flag;
        const json_t *is_set;
        json_object_foreach(value, flag, is_set) {
            yd_recipe_set_flag(recipe, name, flag, json_is_true(is_set));
        }
    }
}

static yd_biome biome_of(yd_fields *fields, const json_t *json) {
    yd_biome biome = {
        .name = yd_field_text(fields, json, "name"),
        .top = yd_field_node(fields, json, "top"),
        .filler = yd_field_node(fields, json, "filler"),
        .stone = yd_field_node(fields, json, "stone"),
        .water_top = yd_field_node(fields, json, "water_top"),
        .water = yd_field_node(fields, json, "water"),
        .river_water = yd_field_node(fields, json, "river_water"),
        .riverbed = yd_field_node(fields, json, "riverbed"),
        .dust = yd_field_node(fields, json, "dust"),
        .depth_top = yd_field_short(fields, json, "depth_top"),
        .depth_filler = yd_field_short(fields, json, "depth_filler"),
        .depth_water_top = yd_field_short(fields, json, "depth_water_top"),
        .depth_riverbed = yd_field_short(fields, json, "depth_riverbed"),
        .vertical_blend = yd_field_short(fields, json, "vertical_blend"),
        .heat = yd_field_float(fields, json, "heat"),
        .humidity = yd_field_float(fields, json, "humidity"),
        .weight = yd_field_float(fields, json, "weight"),
    };
    yd_field_triple(fields, json, "low", INT16_MIN, INT16_MAX, biome.low);
    yd_field_triple(fields, json, "high", INT16_MIN, INT16_MAX, biome.high);
    return biome;
}

static yd_schematic_node schematic_node_of(yd_fields *fields, const char *digits,
                                           const yd_node_ids *palette) {
    struct base16_decode_ctx decoder;
    uint8_t bytes[DIGITS_PER_NODE / 2] = {};
    size_t size = sizeof bytes;
    base16_decode_init(&decoder);
    bool ok = base16_decode_update(&decoder, &size, bytes, DIGITS_PER_NODE, digits);
    size_t place = (size_t)bytes[0] << 8 | bytes[1];
    if (!yd_field_check(fields, "nodes", ok && size == sizeof bytes && place < palette->count)) {
        return (yd_schematic_node){};
    }
    return (yd_schematic_node){palette->items[place], bytes[3], bytes[2] % FORCED,
                               bytes[2] >= FORCED};
}

static yd_schematic schematic_of(yd_fields *fields, const json_t *json) {
    yd_schematic schematic = {};
    const int *size = schematic.size;
    yd_field_triple(fields, json, "size", 1, YD_MAX_SCHEMATIC_WIDTH, schematic.size);
    size_t count = (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
    const json_t *digits = json_object_get(json, "nodes");
    if (!yd_field_check(fields, "nodes", json_string_length(digits) == count * DIGITS_PER_NODE)) {
        return schematic;
    }
    const json_t *slices = yd_field_list(fields, json, "slice_chances", (size_t)size[1]);
    schematic.slice_chances = YD_NEW(uint8_t, (size_t)size[1]);
    for (size_t y = 0; y < (size_t)size[1]; y++) {
        schematic.slice_chances[y] = (uint8_t)yd_item_integer(fields, json_array_get(slices, y),
                                                              "slice_chances", YD_NEVER, YD_ALWAYS);
    }
    yd_node_ids palette = yd_field_nodes(fields, json, "names");
    schematic.nodes = YD_NEW(yd_schematic_node, count);
    for (size_t i = 0; i < count; i++) {
        schematic.nodes[i] =
            schematic_node_of(fields, json_string_value(digits) + i * DIGITS_PER_NODE, &palette);
    }
    free(palette.items);
    return schematic;
}

static void read_simple(yd_fields *fields, const json_t *json, yd_decoration *decoration) {
    decoration->simple.nodes = yd_field_nodes(fields, json, "nodes");
    decoration->simple.height = yd_field_integer(fields, json, "height", 1, INT16_MAX);
    decoration->simple.height_max = yd_field_short(fields, json, "height_max");
    decoration->simple.param2 = yd_field_integer(fields, json, "param2", 0, UINT8_MAX);
    decoration->simple.param2_max = yd_field_integer(fields, json, "param2_max", 0, UINT8_MAX);
    yd_field_check(fields, "nodes", decoration->simple.nodes.count > 0);
}

static yd_decoration decoration_of(yd_fields *fields, const json_t *json, size_t biome_count) {
    yd_decoration decoration = {
        .name = yd_field_text(fields, json, "name"),
        .number = yd_field_integer(fields, json, "number", 0, MAX_NUMBER),
        .flags = yd_field_flags(json, placements),
        .place_on = yd_field_nodes(fields, json, "place_on"),
        .spawn_by = yd_field_nodes(fields, json, "spawn_by"),
        .num_spawn_by = yd_field_short(fields, json, "num_spawn_by"),
        .check_offset = yd_field_integer(fields, json, "check_offset", -1, 1),
        .sidelen = yd_field_integer(fields, json, "sidelen", 1, INT16_MAX),
        .fill_ratio = yd_field_float(fields, json, "fill_ratio"),
        .y_min = yd_field_short(fields, json, "y_min"),
        .y_max = yd_field_short(fields, json, "y_max"),
        .place_offset_y = yd_field_short(fields, json, "place_offset_y"),
        .rotation = yd_field_integer(fields, json, "rotation", 0, YD_RANDOM_ROTATION),
    };
    decoration.flags &= ~(unsigned)YD_PLACE_BY_NOISE;
    if (json_object_get(json, "noise")) {
        decoration.flags |= YD_PLACE_BY_NOISE;
        decoration.noise = yd_field_noise(fields, json, "noise");
    }
    const json_t *biomes = yd_field_list(fields, json, "biomes", MAX_LISTED);
    for (size_t i = 0; i < json_array_size(biomes); i++) {
        int id =
            yd_item_integer(fields, json_array_get(biomes, i), "biomes", 0, (int)biome_count - 1);
        YD_PUSH(decoration.biomes, (yd_biome_id)id);
    }
    if (json_object_get(json, "schematic")) {
        decoration.kind = YD_DECORATION_SCHEMATIC;
        decoration.schematic = schematic_of(fields, json_object_get(json, "schematic"));
    } else {
        read_simple(fields, json_object_get(json, "simple"), &decoration);
    }
    return decoration;
}

static void read_lists(yd_fields *fields, const json_t *root, yd_recipe *recipe) {
    const json_t *biomes = yd_field_list(fields, root, "biomes", MAX_BIOMES);
    yd_field_check(fields, "biomes", json_array_size(biomes) > 0);
    for (size_t i = 0; !fields->bad && i < json_array_size(biomes); i++) {
        YD_PUSH(recipe->biomes, biome_of(fields, json_array_get(biomes, i)));
    }
    const json_t *decorations = yd_field_list(fields, root, "decorations", MAX_DECORATIONS);
    for (size_t i = 0; !fields->bad && i < json_array_size(decorations); i++) {
        YD_PUSH(recipe->decorations,
                decoration_of(fields, json_array_get(decorations, i), recipe->biomes.count));
    }
}

static void read_world(yd_fields *fields, const json_t *root, yd_recipe *recipe) {
    recipe->game = yd_field_text(fields, root, "game");
    recipe->mapgen = yd_field_text(fields, root, "mapgen");
    if (json_object_get(root, "obstacle")) {
        recipe->obstacle = yd_field_text(fields, root, "obstacle");
    }
    recipe->engine_version = yd_field_integer(fields, root, "engine_version", 0, INT32_MAX);
    recipe->water_level = yd_field_short(fields, root, "water_level");
    recipe->limit_nodes = yd_field_short(fields, root, "limit_nodes");
    recipe->chunk_nodes = MAPBLOCK_NODES * yd_field_integer(fields, root, "chunksize", 1,
                                                            YD_MAX_COLUMNS_WIDE / MAPBLOCK_NODES);
    recipe->stone = yd_field_node(fields, root, "stone");
    recipe->water = yd_field_node(fields, root, "water");
    recipe->river_water = yd_field_node(fields, root, "river_water");
    if (json_object_get(root, "gravel")) {
        recipe->gravel = yd_field_node(fields, root, "gravel");
    }
    recipe->is_decorated_by_script = json_is_true(json_object_get(root, "is_decorated_by_script"));
    char *text = yd_field_text(fields, root, "seed");
    uint64_t seed = 0;
    yd_field_check(fields, "seed", yd_parse_seed(text, &seed));
    yd_recipe_set_seed(recipe, seed);
    free(text);
}

static bool read_recipe(json_t *root, const char *name, yd_recipe *recipe, yd_error *error) {
    const char *failure = json_string_value(json_object_get(root, "failure"));
    if (failure) {
        return yd_fail(error, "%s: the game's definitions could not be gathered: %s", name,
                       failure);
    }
    if (json_number_value(json_object_get(root, "format")) != FORMAT) {
        return yd_fail(error,
                       "%s: not a recipe of format %d; use the mod that came with this Yonder",
                       name, FORMAT);
    }
    yd_fields fields = {.ids = json_pack("{si si}", "air", YD_NODE_AIR, "ignore", YD_NODE_IGNORE)};
    read_nodes(&fields, json_object_get(root, "nodes"), recipe);
    read_world(&fields, root, recipe);
    read_settings(&fields, json_object_get(root, "settings"), recipe);
    read_lists(&fields, root, recipe);
    json_decref(fields.ids);
    return !fields.bad ||
           yd_fail(error, "%s: its \"%s\" is missing, or is not one that Yonder can predict with",
                   name, fields.bad);
}

yd_recipe *yd_recipe_parse(yd_string text, const char *name, yd_error *error) {
    json_error_t trouble;
    json_t *root = json_loadb(text.length ? text.text : "", text.length, 0, &trouble);
    if (!root) {
        yd_error_set(error, "%s: damaged at byte %d: %s", name, trouble.position, trouble.text);
        return nullptr;
    }
    yd_recipe *recipe = yd_recipe_create(XXH3_64bits(text.text, text.length));
    if (!read_recipe(root, name, recipe, error)) {
        yd_recipe_destroy(recipe);
        recipe = nullptr;
    }
    json_decref(root);
    return recipe;
}

yd_recipe *yd_recipe_load(const char *path, yd_error *error) {
    yd_bytes text = {};
    yd_recipe *recipe = yd_read_file(path, MAX_MIB, &text, error)
                            ? yd_recipe_parse(yd_string_of_bytes(&text), path, error)
                            : nullptr;
    free(text.items);
    return recipe;
}
