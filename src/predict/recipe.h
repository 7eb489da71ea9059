/* recipe.h: all that decides what a world will generate, but for a bake: its seed, its mapgen's
 * settings, and its game's biomes and decorations. Luanti's defaults are filled in, and aliases and
 * groups are resolved. Every index is within its list.
 * Threads: a recipe never changes once made, so any number may share it. */
#ifndef YD_RECIPE_H
#define YD_RECIPE_H

#include "base/memory.h"
#include "luanti/nodes.h"
#include "predict/noise.h"

/* An index into the recipe's nodes. The first two are always these. */
typedef uint16_t yd_node_id;
enum { YD_NODE_AIR, YD_NODE_IGNORE };

typedef struct yd_recipe_node {
    char *name;
    int drawtype;
    int param2_kind; /* as in yd_node_def */
    bool walkable;
    bool is_liquid;
    bool is_ground_content; /* caves may cut it */
    bool is_of_tree;        /* in the group tree or leaves */
} yd_recipe_node;

typedef YD_ARRAY(yd_node_id) yd_node_ids;

/* An index into the recipe's biomes. The first is the engine's own, for where no other fits. */
typedef uint16_t yd_biome_id;

typedef struct yd_biome {
    char *name;
    yd_node_id top, filler, stone, water_top, water, river_water, riverbed;
    yd_node_id dust; /* YD_NODE_IGNORE if it has none */
    int depth_top, depth_filler, depth_water_top, depth_riverbed;
    int low[3], high[3]; /* inclusive */
    int vertical_blend;
    float heat, humidity, weight;
} yd_biome;

enum { YD_NEVER = 0, YD_ALWAYS = 127 }; /* the ends of a chance */
enum { YD_MAX_SCHEMATIC_WIDTH = 128 };  /* along each axis */

typedef struct yd_schematic_node {
    yd_node_id node;
    uint8_t param2;
    uint8_t chance;
    bool forced;
} yd_schematic_node;

typedef struct yd_schematic {
    int size[3];
    uint8_t *slice_chances;   /* for each y */
    yd_schematic_node *nodes; /* along x, then y, then z; with the replacements made */
} yd_schematic;

typedef enum yd_decoration_kind {
    YD_DECORATION_SIMPLE,
    YD_DECORATION_SCHEMATIC,
} yd_decoration_kind;

enum {
    YD_PLACE_CENTER_X = 1,
    YD_PLACE_CENTER_Y = 2,
    YD_PLACE_CENTER_Z = 4,
    YD_PLACE_BY_NOISE = 8,
    YD_PLACE_BY_FORCE = 16,
    YD_PLACE_ON_LIQUID = 32,
    YD_PLACE_ON_FLOORS = 64,
    YD_PLACE_ON_CEILINGS = 128,
};

enum { YD_RANDOM_ROTATION = 4 }; /* after the four quarter turns */

typedef struct yd_decoration {
    char *name; /* may be empty */
    yd_decoration_kind kind;
    int number; /* how many the engine places before it, which goes into its seed */
    unsigned flags;
    yd_node_ids place_on, spawn_by;
    int num_spawn_by, check_offset;
    YD_ARRAY(yd_biome_id) biomes; /* empty for all of them */
    int sidelen;                  /* at least 1 */
    float fill_ratio;
    yd_noise noise;
    int y_min, y_max, place_offset_y;
    struct {
        yd_node_ids nodes; /* at least one */
        int height, height_max, param2, param2_max;
    } simple;
    yd_schematic schematic;
    int rotation;
} yd_decoration;

typedef struct yd_recipe {
    char *game, *mapgen;
    char *obstacle;     /* why the game's terrain is not the mapgen's, or null */
    int engine_version; /* 50601 is 5.6.1 */
    uint64_t seed;
    int water_level;
    int chunk_nodes; /* the width of a mapchunk: a multiple of 16, at most YD_MAX_COLUMNS_WIDE */
    int limit_nodes; /* mapgen_limit */
    yd_node_id stone, water, river_water; /* the mapgen's own */
    yd_node_id gravel;                    /* for a bake's screes; air if the game names none */
    YD_ARRAY(yd_recipe_node) nodes;       /* those that the rest name */
    YD_ARRAY(yd_biome) biomes;
    YD_ARRAY(yd_decoration) decorations; /* in the order of placing, and only of those kinds */
    bool is_decorated_by_script; /* by generate_decorations, which seeds a mapchunk otherwise */
    struct yd_recipe_settings *settings;
    uint64_t digest; /* differs whenever any of this does */
} yd_recipe;

/* The JSON that mod/yonder/recipe_file.lua writes. Messages call the text `name`. */
[[nodiscard]] yd_recipe *yd_recipe_parse(yd_string text, const char *name, yd_error *error);
[[nodiscard]] yd_recipe *yd_recipe_load(const char *path, yd_error *error);

/* Accepts null. */
void yd_recipe_destroy(yd_recipe *recipe);

/* For its owner, before it is shared. */
void yd_recipe_set_seed(yd_recipe *recipe, uint64_t seed);

/* As Luanti reads a number: in decimal, perhaps negative, or in hexadecimal after "0x". */
[[nodiscard]] bool yd_parse_seed(const char *text, uint64_t *seed);

/* The mapgen's settings, by their names in map_meta.txt. Each has `otherwise` if it is absent. */
float yd_recipe_number(const yd_recipe *recipe, const char *name, float otherwise);
yd_noise yd_recipe_noise(const yd_recipe *recipe, const char *name, yd_noise otherwise);

/* As if a setting, whose flags are the settings of minetest.conf that mods with biomes or
 * decorations looked for, and did not find. Only a scratch server's recipe has it. */
#define YD_SETTINGS_SOUGHT "settings_sought"

/* One flag of a setting such as mg_flags. */
bool yd_recipe_flag(const yd_recipe *recipe, const char *name, const char *flag, bool otherwise);

#endif
