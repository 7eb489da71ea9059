/* Nodes are named so that sources/guess.c gives each its class and colour. */
#include "predict/recipe_built_in.h"

#include "predict/chunks.h"
#include "predict/recipe_making.h"
#include "predict/recipe_trees.h"

enum { EDGE = YD_WORLD_EDGE, ENGINE_VERSION = 51300, DEMO_SEED = 1 };

/* Nodes */

enum {
    STONE = YD_NODE_IGNORE + 1,
    WATER,
    RIVER_WATER,
    SAND,
    DIRT,
    GRASS,
    MOSS,
    SNOW,
    TRUNK,
    BIRCH_TRUNK,
    LEAVES,
    LUSH_LEAVES,
    BIRCH_LEAVES,
    AUTUMN_LEAVES,
    GOLDEN_LEAVES,
    NEEDLES,
    NODE_COUNT
};

static const char *const node_names[] = {
    [STONE] = "stone",
    [WATER] = "water_source",
    [RIVER_WATER] = "river_water_source",
    [SAND] = "sand",
    [DIRT] = "dirt",
    [GRASS] = "dirt_with_grass",
    [MOSS] = "dirt_with_moss",
    [SNOW] = "snowblock",
    [TRUNK] = "tree",
    [BIRCH_TRUNK] = "birch_tree",
    [LEAVES] = "leaves",
    [LUSH_LEAVES] = "jungle_leaves",
    [BIRCH_LEAVES] = "birch_leaves",
    [AUTUMN_LEAVES] = "autumn_leaves",
    [GOLDEN_LEAVES] = "yellow_leaves",
    [NEEDLES] = "needles",
};

static void add_nodes(yd_recipe *recipe) {
    for (int id = STONE; id < NODE_COUNT; id++) {
        bool is_liquid = id == WATER || id == RIVER_WATER;
        int drawtype = id >= LEAVES ? YD_DRAW_ALLFACES_OPTIONAL : YD_DRAW_NORMAL;
        yd_recipe_add_node(recipe, (yd_recipe_node){
                                       .name = yd_format("yonder:%s", node_names[id]),
                                       .drawtype = is_liquid ? YD_DRAW_LIQUID : drawtype,
                                       .walkable = !is_liquid,
                                       .is_liquid = is_liquid,
                                       .is_ground_content = !is_liquid && id < TRUNK,
                                       .is_of_tree = id >= TRUNK,
                                   });
    }
    recipe->stone = STONE;
    recipe->water = WATER;
    recipe->river_water = RIVER_WATER;
}

/* Biomes */

enum { BARE, BEACH, MEADOW, BROADLEAF, BIRCHWOOD, CONIFERS, PASTURE, CRAGS, SNOWS, KIND_COUNT };

static const struct {
    const char *name;
    yd_node_id top, filler;
} kinds[] = {
    [BARE] = {"default", STONE, STONE},       [BEACH] = {"beach", SAND, SAND},
    [MEADOW] = {"meadow", GRASS, DIRT},       [BROADLEAF] = {"broadleaf", GRASS, DIRT},
    [BIRCHWOOD] = {"birchwood", GRASS, DIRT}, [CONIFERS] = {"conifers", MOSS, DIRT},
    [PASTURE] = {"pasture", GRASS, STONE},    [CRAGS] = {"crags", STONE, STONE},
    [SNOWS] = {"snows", SNOW, SNOW},
};

/* Where a kind of biome is found. */
typedef struct habitat {
    int y_min, y_max, blend;
    float heat, humidity;
} habitat;

static const habitat by_height[KIND_COUNT] = {
    [BARE] = {-EDGE, EDGE, 0, 0, 0},    [BEACH] = {-EDGE, 3, 1, 50, 50},
    [MEADOW] = {4, 130, 30, 55, 20},    [BROADLEAF] = {4, 130, 30, 65, 55},
    [BIRCHWOOD] = {4, 130, 30, 35, 45}, [CONIFERS] = {50, 270, 60, 35, 70},
    [PASTURE] = {131, 320, 50, 60, 5},  [CRAGS] = {321, 380, 110, 50, 50},
    [SNOWS] = {381, EDGE, 0, 50, 50},
};

/* On the scale of bake/survey.c. */
static const habitat by_climate[KIND_COUNT] = {
    [BARE] = {-EDGE, EDGE, 0, 0, 0},    [BEACH] = {-EDGE, 3, 0, 50, 50},
    [MEADOW] = {4, EDGE, 0, 60, 30},    [BROADLEAF] = {4, EDGE, 0, 62, 66},
    [BIRCHWOOD] = {4, EDGE, 0, 56, 54}, [CONIFERS] = {4, EDGE, 0, 44, 66},
    [PASTURE] = {4, EDGE, 0, 44, 32},   [CRAGS] = {4, EDGE, 0, 28, 34},
    [SNOWS] = {4, EDGE, 0, 18, 70},
};

static void add_biomes(yd_recipe *recipe, const habitat *habitats) {
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        const habitat *where = &habitats[kind];
        yd_biome biome = {
            .name = yd_format("%s", kinds[kind].name),
            .top = kinds[kind].top,
            .filler = kinds[kind].filler,
            .stone = STONE,
            .water_top = WATER,
            .water = WATER,
            .river_water = RIVER_WATER,
            .riverbed = SAND,
            .dust = YD_NODE_IGNORE,
            .depth_top = 1,
            .depth_filler = kind == SNOWS ? 12 : 2, /* or steep snow would be striped */
            .depth_riverbed = 2,
            .low = {-EDGE, where->y_min, -EDGE},
            .high = {EDGE, where->y_max, EDGE},
            .vertical_blend = where->blend,
            .heat = where->heat,
            .humidity = where->humidity,
            .weight = 1,
        };
        YD_PUSH(recipe->biomes, biome);
    }
}

/* Trees */

typedef struct stand {
    yd_biome_id biome;
    yd_tree_shape shape;
    yd_node_id trunk, leaves;
    float density,
        swing; /* trees for each column, and by how much that varies from place to place */
} stand;

static const stand stands[] = {
    {BROADLEAF, YD_TREE_SPREADING, TRUNK, LEAVES, 0.004F, 0.004F},
    {BROADLEAF, YD_TREE_ROUND, TRUNK, LUSH_LEAVES, 0.005F, 0.006F},
    {BROADLEAF, YD_TREE_ROUND, TRUNK, AUTUMN_LEAVES, -0.002F, 0.005F},
    {BROADLEAF, YD_TREE_SLENDER, BIRCH_TRUNK, BIRCH_LEAVES, 0.001F, 0.003F},
    {BIRCHWOOD, YD_TREE_SLENDER, BIRCH_TRUNK, BIRCH_LEAVES, 0.012F, 0.012F},
    {BIRCHWOOD, YD_TREE_SLENDER, BIRCH_TRUNK, GOLDEN_LEAVES, -0.001F, 0.007F},
    {BIRCHWOOD, YD_TREE_ROUND, TRUNK, LEAVES, 0.003F, 0.003F},
    {CONIFERS, YD_TREE_SPIRE, TRUNK, NEEDLES, 0.009F, 0.007F},
    {CONIFERS, YD_TREE_SMALL_SPIRE, TRUNK, NEEDLES, 0.007F, 0.004F},
    {PASTURE, YD_TREE_SMALL_SPIRE, TRUNK, NEEDLES, 0.0005F, 0.004F},
    {MEADOW, YD_TREE_SPREADING, TRUNK, LEAVES, 0.0001F, 0.001F},
    {MEADOW, YD_TREE_SLENDER, TRUNK, LUSH_LEAVES, -0.0003F, 0.002F},
    {MEADOW, YD_TREE_BUSH, TRUNK, LEAVES, 0.0005F, 0.001F},
};

static yd_noise noise_of(float offset, float scale, float spread, int32_t seed, int octaves) {
    return (yd_noise){
        offset,          scale,        {spread, spread, spread}, .persistence = 0.5F,
        .lacunarity = 2, .seed = seed, .octaves = octaves,       .flags = YD_NOISE_DEFAULTS};
}

static void add_trees(yd_recipe *recipe) {
    for (int number = 0; number < (int)YD_COUNT(stands); number++) {
        const stand *trees = &stands[number];
        yd_decoration decoration = {
            .name = yd_format("%s", node_names[trees->leaves]),
            .kind = YD_DECORATION_SCHEMATIC,
            .number = number,
            .flags = YD_PLACE_CENTER_X | YD_PLACE_CENTER_Z | YD_PLACE_BY_NOISE,
            .num_spawn_by = -1,
            .sidelen = 16,
            .noise = noise_of(trees->density, trees->swing, 220, 100 * number, 2),
            .y_min = 4,
            .y_max = EDGE,
            .schematic = yd_tree_schematic(trees->shape, trees->trunk, trees->leaves),
            .rotation = YD_RANDOM_ROTATION,
        };
        YD_PUSH(decoration.place_on, kinds[trees->biome].top);
        YD_PUSH(decoration.biomes, trees->biome);
        YD_PUSH(recipe->decorations, decoration);
    }
}

/* Recipes */

/* Nothing that is predicted from these outlives the program, so a digest need only tell them apart.
 */
static yd_recipe *create(const habitat *habitats) {
    yd_recipe *recipe = yd_recipe_create(habitats == by_height);
    recipe->game = yd_format("Yonder's own");
    recipe->mapgen = yd_format("v7");
    recipe->engine_version = ENGINE_VERSION;
    recipe->water_level = 1;
    recipe->chunk_nodes = 80;
    recipe->limit_nodes = EDGE;
    add_nodes(recipe);
    add_biomes(recipe, habitats);
    add_trees(recipe);
    yd_recipe_set_seed(recipe, DEMO_SEED);
    return recipe;
}

yd_recipe *yd_recipe_of_demo(void) {
    yd_recipe *recipe = create(by_height);
    yd_recipe_set_flag(recipe, "mg_flags", "caves", false);
    yd_recipe_set_flag(recipe, "mgv7_spflags", "mountains", false);
    yd_recipe_set_flag(recipe, "mgv7_spflags", "ridges", false);
    yd_noise ranges = noise_of(960, -640, 900, 1, 8);
    ranges.flags |= YD_NOISE_ABSOLUTE; /* whose creases, turned over, are ridges */
    yd_recipe_set_noise(recipe, "mgv7_np_terrain_base", ranges);
    yd_recipe_set_noise(recipe, "mgv7_np_terrain_alt", noise_of(8, 42, 700, 2, 6));
    yd_recipe_set_noise(recipe, "mgv7_np_terrain_persist", noise_of(0.47F, 0.02F, 2000, 3, 1));
    yd_recipe_set_noise(recipe, "mgv7_np_height_select", noise_of(0.15F, 1, 2200, 4, 3));
    yd_recipe_set_noise(recipe, "mg_biome_np_heat", noise_of(50, 30, 500, 5, 3));
    yd_recipe_set_noise(recipe, "mg_biome_np_humidity", noise_of(52, 35, 400, 6, 4));
    return recipe;
}

yd_recipe *yd_recipe_for_bakes(void) { return create(by_climate); }
