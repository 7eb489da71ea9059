/* Biomes laid run by run, against a twin that goes node by node, on random biomes and columns. */
#include "predict/biomes.h"
#include "predict/chunks.h"
#include "predict/recipe_making.h"
#include "predict/strata.h"
#include "support/testing.h"

enum { STONE = 2, WATER, RIVER_WATER, FIRST_OF_BIOMES };
enum { TOP = 60, BOTTOM = -90, WIDTH = 11, COLUMNS = WIDTH * WIDTH };
enum { OLD_ENGINE = 50601, NEW_ENGINE = 51400 };

/* Each has nodes of its own, which need no definitions. */
static yd_biome any_biome(int number) {
    yd_node_id first = (yd_node_id)(FIRST_OF_BIOMES + 8 * number);
    int low = chance(3) ? chance(70) - 50 : -31000;
    return (yd_biome){
        .top = first,
        .filler = first + 1,
        .stone = first + 2,
        .water_top = first + 3,
        .water = first + 4,
        .river_water = first + 5,
        .riverbed = first + 6,
        .depth_top = chance(3),
        .depth_filler = chance(5),
        .depth_water_top = chance(4),
        .depth_riverbed = chance(3),
        .low = {chance(8) ? -31000 : chance(WIDTH), low, -31000},
        .high = {31000, chance(3) ? yd_max(low, -20) + chance(40) : 31000, chance(8) ? 31000 : 5},
        .vertical_blend = chance(2) * chance(8),
        .heat = (float)chance(100),
        .humidity = (float)chance(100),
        .weight = chance(3) ? 1 : (float)(1 + chance(8)) / 4,
    };
}

static yd_recipe *any_recipe(int engine_version) {
    yd_recipe *recipe = yd_recipe_create(0);
    recipe->engine_version = engine_version;
    recipe->water_level = chance(20) - 10;
    recipe->chunk_nodes = 16 * (1 + chance(5));
    recipe->stone = STONE;
    recipe->water = WATER;
    recipe->river_water = RIVER_WATER;
    YD_PUSH(recipe->biomes, (yd_biome){.top = STONE,
                                       .filler = STONE,
                                       .stone = STONE,
                                       .water_top = WATER,
                                       .water = WATER,
                                       .river_water = RIVER_WATER,
                                       .riverbed = STONE,
                                       .low = {-31000, -31000, -31000},
                                       .high = {31000, 31000, 31000}});
    for (int i = chance(20); i >= 0; i--) {
        YD_PUSH(recipe->biomes, any_biome(i));
    }
    return recipe;
}

static void add_any_column(yd_patch *bare) {
    static const yd_node_id gaps[] = {YD_NODE_AIR, WATER, RIVER_WATER};
    int y = TOP - chance(60);
    for (int floors = 1 + chance(3); floors > 0; floors--) {
        yd_strata_lay(bare, (yd_stratum){.top = (int16_t)y, .node = gaps[chance(3)]});
        y -= 1 + chance(12);
        yd_strata_lay(bare, (yd_stratum){.top = (int16_t)y, .node = STONE});
        y -= 1 + chance(8);
    }
    yd_strata_end_column(bare);
}

static yd_stratum stratum_at(const yd_patch *patch, int column, int y) {
    yd_stratum found = {};
    for (uint32_t i = patch->starts.items[column]; i < patch->starts.items[column + 1]; i++) {
        found = patch->strata.items[i].top >= y ? patch->strata.items[i] : found;
    }
    return found;
}

typedef struct twin {
    const yd_recipe *recipe;
    const yd_patch *bare;
    int column;
    float heat, humidity, extra_filler;
    const yd_biome *biome; /* null at the top of a mapchunk */
    int chosen_at;
} twin;

static yd_node_id bare_at(const twin *slow, int y) {
    return stratum_at(slow->bare, slow->column, y).node;
}

static bool chooses_again(const twin *slow, int y) {
    if (slow->recipe->engine_version == OLD_ENGINE) {
        return bare_at(slow, y) != bare_at(slow, y + 1) || y < slow->biome->low[1];
    }
    bool has_passed_limit = false;
    for (size_t i = 0; i < slow->recipe->biomes.count; i++) {
        const yd_biome *biome = &slow->recipe->biomes.items[i];
        has_passed_limit |= (y <= biome->high[1] && biome->high[1] < slow->chosen_at) ||
                            (y < biome->low[1] && biome->low[1] <= slow->chosen_at);
    }
    return has_passed_limit;
}

/* `depth` counts the ground above, and is negative once the cover has ended. */
static yd_node_id ground_at(const twin *slow, int y, int surface, int *depth) {
    const yd_biome *biome = slow->biome;
    int filler = (int)((float)(biome->depth_top + biome->depth_filler) + slow->extra_filler);
    bool is_river = bare_at(slow, surface + 1) == RIVER_WATER;
    int cover = is_river ? biome->depth_riverbed : yd_max(biome->depth_top, filler);
    if (*depth < 0 || *depth >= cover || bare_at(slow, y - 1) != STONE) {
        *depth = -1;
        return biome->stone;
    }
    ++*depth;
    yd_node_id soil = *depth <= biome->depth_top ? biome->top : biome->filler;
    return is_river ? biome->riverbed : soil;
}

static yd_node_id liquid_at(const twin *slow, int y) {
    if (bare_at(slow, y) == RIVER_WATER) {
        return slow->biome->river_water;
    }
    bool is_top = y > slow->recipe->water_level - slow->biome->depth_water_top;
    return is_top ? slow->biome->water_top : slow->biome->water;
}

static void check_column(twin *slow, const yd_patch *patch) {
    int last_floor = slow->bare->strata.items[slow->bare->starts.items[slow->column + 1] - 1].top;
    int surface = 0;
    int depth = 0;
    for (int y = TOP; y >= BOTTOM && (y >= last_floor || depth >= 0); y--) {
        yd_node_id node = bare_at(slow, y);
        if (yd_chunk_start(slow->recipe, y + 1) == y + 1) {
            slow->biome = nullptr;
            depth = -1;
        }
        if (node != YD_NODE_AIR && (!slow->biome || chooses_again(slow, y))) {
            int at[3] = {slow->column % WIDTH, y, slow->column / WIDTH};
            yd_biome_id id = yd_biome_at(slow->recipe, slow->heat, slow->humidity, at);
            slow->biome = &slow->recipe->biomes.items[id];
            slow->chosen_at = y;
        }
        if (node == STONE && bare_at(slow, y + 1) != STONE) {
            surface = y;
            depth = 0;
        }
        if (node != YD_NODE_AIR) {
            node = node == STONE ? ground_at(slow, y, surface, &depth) : liquid_at(slow, y);
        }
        assert_int_equal(stratum_at(patch, slow->column, y).node, node);
    }
}

TEST(strata_are_what_the_twin_makes_node_by_node) {
    for (uint64_t round = 0; round < 40; round++) {
        seed_chance(round);
        yd_recipe *recipe = any_recipe(round % 2 ? NEW_ENGINE : OLD_ENGINE);
        float maps[3][COLUMNS];
        yd_patch bare = {};
        yd_strata_begin(&bare);
        for (int column = 0; column < COLUMNS; column++) {
            maps[0][column] = (float)chance(1400) / 10 - 20;
            maps[1][column] = (float)chance(1400) / 10 - 20;
            maps[2][column] = (float)chance(50) / 10 - 2.5F;
            add_any_column(&bare);
        }
        yd_biomes *biomes = yd_biomes_create(recipe);
        yd_patch patch = {};
        yd_biomes_clothe(biomes, (yd_columns){0, 0, 1, WIDTH},
                         &(yd_climate){maps[0], maps[1], maps[2]}, &bare, &patch);
        for (int i = 0; i < COLUMNS; i++) {
            check_column(
                &(twin){recipe, &bare, i, maps[0][i], maps[1][i], .extra_filler = maps[2][i]},
                &patch);
        }
        yd_patch_destroy(&patch);
        yd_patch_destroy(&bare);
        yd_biomes_destroy(biomes);
        yd_recipe_destroy(recipe);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strata_are_what_the_twin_makes_node_by_node),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
