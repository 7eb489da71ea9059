/* Mapgen v7's land, against a twin that asks the noises at every node. test_v7_worlds.sh holds it
 * against the engine. */
#include "base/numbers.h"
#include "predict/noise_volume.h"
#include "predict/recipe_built_in.h"
#include "predict/recipe_making.h"
#include "predict/v7.h"
#include "predict/v7_settings.h"
#include "support/testing.h"

/* The usual terrain, with no biomes but the engine's own. */
static yd_recipe *plain_recipe(uint64_t seed) {
    yd_recipe *recipe = yd_recipe_create(0);
    recipe->mapgen = yd_format("v7");
    recipe->water_level = 1;
    recipe->chunk_nodes = 80;
    recipe->limit_nodes = 31007;
    recipe->stone = yd_recipe_add_node(
        recipe, (yd_recipe_node){yd_format("stone"), .walkable = true, .is_ground_content = true});
    recipe->water =
        yd_recipe_add_node(recipe, (yd_recipe_node){yd_format("water"), .is_liquid = true});
    YD_PUSH(recipe->biomes,
            (yd_biome){.stone = recipe->stone, .water_top = recipe->water, .water = recipe->water});
    yd_recipe_set_flag(recipe, "mg_flags", "biomes", false);
    yd_recipe_set_seed(recipe, seed);
    return recipe;
}

typedef struct world {
    yd_recipe *recipe;
    yd_v7_settings v7;
    yd_land land;
    yd_patch patch;
} world;

static world open_world(yd_recipe *recipe) {
    world made = {.recipe = recipe};
    yd_error error;
    assert_ok(yd_v7_create(recipe, &made.land, &error), error);
    assert_ok(yd_v7_settings_read(recipe, &made.v7, &error), error);
    return made;
}

static void close_world(world *made) {
    yd_patch_destroy(&made->patch);
    made->land.destroy(made->land.context);
    yd_recipe_destroy(made->recipe);
}

static void sample(world *made, yd_columns columns) {
    made->land.sample(made->land.context, columns, &made->patch);
}

static yd_stratum stratum_at(const yd_patch *patch, int column, int y) {
    yd_stratum found = {};
    for (uint32_t i = patch->starts.items[column]; i < patch->starts.items[column + 1]; i++) {
        found = patch->strata.items[i].top >= y ? patch->strata.items[i] : found;
    }
    return found;
}

/* The twin */

static float flat(const world *made, const yd_noise *noise, const float at[3]) {
    return yd_noise_at(noise, made->v7.seed, at[0], at[2]);
}

static float solid(const world *made, const yd_noise *noise, const float at[3]) {
    yd_f32x8 values;
    yd_noise_points(noise, made->v7.seed, (yd_f32x8[]){{at[0]}, {at[1]}, {at[2]}}, &values);
    return values[0];
}

typedef struct twin {
    int height;
    float mount_height, river_width;
} twin;

static twin twin_of(const world *made, const float at[3]) {
    yd_v7_settings v7 = made->v7;
    v7.terrain_base.persistence = v7.terrain_alt.persistence = flat(made, &v7.terrain_persist, at);
    float base = flat(made, &v7.terrain_base, at);
    float alt = flat(made, &v7.terrain_alt, at);
    float select = (float)yd_within(flat(made, &v7.height_select, at), 0, 1);
    return (twin){(int)fmaxf(alt, base * select + alt * (1 - select)),
                  fmaxf(flat(made, &v7.mount_height, at), 1),
                  0.2F - 2 * fabsf(flat(made, &v7.ridge_uwater, at))};
}

static bool is_floatland(const world *made, const float at[3]) {
    const yd_v7_settings *v7 = &made->v7;
    float outside = fmaxf(at[1] - (float)v7->floatland_ymax, (float)v7->floatland_ymin - at[1]);
    float into = fmaxf(1 + outside / (float)v7->floatland_taper, 0);
    return solid(made, &v7->floatland, at) + v7->floatland_density >= 4 * into * into;
}

static yd_node_id node_at(const world *made, const twin *column, const float at[3]) {
    const yd_v7_settings *v7 = &made->v7;
    const yd_recipe *recipe = made->recipe;
    float rise = (at[1] - (float)v7->mount_zero_level) / column->mount_height;
    bool is_stone = at[1] <= (float)column->height || solid(made, &v7->mountain, at) >= rise;
    if (is_stone && column->river_width >= 0) {
        float altitude = at[1] - (float)recipe->water_level;
        float ridge = solid(made, &v7->ridge, at) * fmaxf(altitude, 0) / 7;
        is_stone = ridge + column->river_width * (altitude + 17) / 2.5F < 0.6F;
    }
    if (is_stone || (v7->has_floatlands && is_floatland(made, at))) {
        return recipe->stone;
    }
    return at[1] <= (float)recipe->water_level ? recipe->water : YD_NODE_AIR;
}

/* Counts the nodes that differ, and the strata, which show that there was something to get wrong.
 */
static void check_against_twin(yd_recipe *recipe, yd_columns columns, int top, int most_wrong) {
    world made = open_world(recipe);
    sample(&made, columns);
    int wrong = 0;
    for (int i = 0; i < yd_columns_count(columns); i++) {
        float at[3] = {(float)yd_column_x(columns, i), 0, (float)yd_column_z(columns, i)};
        twin column = twin_of(&made, at);
        for (int y = -40; y <= top; y++) {
            at[1] = (float)y;
            wrong += node_at(&made, &column, at) != stratum_at(&made.patch, i, y).node;
        }
    }
    assert_in_range(wrong, 0, most_wrong);
    assert_true(made.patch.strata.count > (size_t)yd_columns_count(columns) * 5 / 4);
    close_world(&made);
}

TEST(mountains_and_rivers_are_the_twins) {
    yd_recipe *recipe = plain_recipe(6);
    yd_recipe_set_noise(recipe, "mgv7_np_ridge_uwater",
                        (yd_noise){0, 0.3F, {100, 100, 100}, 0.5F, 2, 1, 2, YD_NOISE_DEFAULTS});
    check_against_twin(recipe, (yd_columns){-350, -480, 13, 15}, 400, 1);
}

/* Curves are followed in straight pieces, so a surface may be a node out. */
TEST(floatlands_and_eased_mountains_are_nearly_the_twins) {
    yd_recipe *recipe = plain_recipe(2);
    recipe->water_level = -12;
    yd_recipe_set_flag(recipe, "mgv7_spflags", "floatlands", true);
    yd_recipe_set_number(recipe, "mgv7_floatland_ymin", 300);
    yd_recipe_set_number(recipe, "mgv7_floatland_ymax", 500);
    yd_recipe_set_number(recipe, "mgv7_floatland_taper", 50);
    yd_recipe_set_number(recipe, "mgv7_floatland_density", -0.1F);
    yd_recipe_set_number(recipe, "mgv7_mount_zero_level", -30);
    yd_recipe_set_noise(recipe, "mgv7_np_mountain",
                        (yd_noise){-0.5F, 0.7F, {90, 120, 70}, 0.6F, 2.3F, 5, 3, YD_NOISE_EASED});
    check_against_twin(recipe, (yd_columns){0, 0, 64, 10}, 520, 10);
}

TEST(a_floor_is_cut_just_where_both_noises_are_small) {
    world made = open_world(plain_recipe(4));
    yd_columns columns = {48, -32, 1, 160};
    sample(&made, columns);
    int cut = 0;
    for (int i = 0; i < yd_columns_count(columns); i++) {
        const yd_stratum *floor = &made.patch.strata.items[made.patch.starts.items[i]];
        floor += floor->node == made.recipe->water && !floor->was_ground;
        float at[3] = {(float)yd_column_x(columns, i), floor->top, (float)yd_column_z(columns, i)};
        float first = fmaxf(1 - fabsf(solid(&made, &made.v7.caves[0], at)), 0);
        float second = fmaxf(1 - fabsf(solid(&made, &made.v7.caves[1], at)), 0);
        assert_int_equal(floor->was_ground, first * second > 0.09F);
        cut += floor->was_ground;
    }
    assert_true(cut > 10);
    close_world(&made);
}

TEST(no_surface_between_the_columns_is_outside_the_bounds) {
    seed_chance(3);
    world made = open_world(plain_recipe(8));
    for (int round = 0; round < 60; round++) {
        int step = 8 << round % 4;
        yd_columns columns = {chance(40000) - 20000, chance(40000) - 20000, step, 4};
        sample(&made, columns);
        int lowest = made.patch.lowest;
        int highest = made.patch.highest;
        sample(&made, (yd_columns){columns.x - step, columns.z - step, step / 8, 41});
        for (size_t i = 0; i < made.patch.strata.count; i++) {
            int y = made.patch.strata.items[i].top;
            assert_true(y >= lowest - 1 && y <= highest);
        }
    }
    close_world(&made);
}

TEST(a_column_is_the_same_at_any_step) {
    world made = open_world(yd_recipe_of_demo());
    yd_patch coarse = {};
    made.land.sample(made.land.context, (yd_columns){-5000, 300, 512, 9}, &coarse);
    for (int i = 0; i < 81; i++) {
        sample(&made, (yd_columns){-5000 + i % 9 * 512, 300 + i / 9 * 512, 1, 1});
        size_t count = made.patch.strata.count;
        assert_int_equal(coarse.starts.items[i + 1] - coarse.starts.items[i], count);
        for (size_t j = 0; j < count; j++) {
            const yd_stratum *theirs = &coarse.strata.items[coarse.starts.items[i] + j];
            assert_int_equal(made.patch.strata.items[j].top, theirs->top);
            assert_int_equal(made.patch.strata.items[j].node, theirs->node);
        }
    }
    yd_patch_destroy(&coarse);
    close_world(&made);
}

TEST(the_land_ends_with_the_last_whole_mapchunk) {
    static const int cases[][3] = {{31007, -30912, 30927}, {200, -112, 127}, {0, -32, 47}};
    for (size_t i = 0; i < YD_COUNT(cases); i++) {
        yd_recipe *recipe = plain_recipe(1);
        recipe->limit_nodes = cases[i][0];
        world made = open_world(recipe);
        assert_int_equal(made.land.low[0], cases[i][1]);
        assert_int_equal(made.land.high[1], cases[i][2]);
        close_world(&made);
    }
}

static void assert_refused(yd_recipe *recipe, const char *part) {
    yd_land land;
    yd_error error;
    assert_false(yd_v7_create(recipe, &land, &error));
    assert_mentions(error.message, part);
    yd_recipe_destroy(recipe);
}

TEST(what_cannot_be_predicted_is_named) {
    yd_recipe *recipe = plain_recipe(1);
    free(recipe->mapgen);
    recipe->mapgen = yd_format("valleys");
    assert_refused(recipe, "valleys");

    recipe = plain_recipe(1);
    yd_recipe_set_noise(recipe, "mgv7_np_ridge", (yd_noise){0, 1, {9, 9, 9}, 0.5F, 2, 1, 6, 0});
    assert_refused(recipe, "mgv7_np_ridge");

    recipe = plain_recipe(1);
    yd_recipe_set_number(recipe, "mgv7_cave_width", -1);
    assert_refused(recipe, "mgv7_cave_width");
}

static yd_noise wild_noise(void) {
    float spread = (float)(64 << chance(12));
    return (yd_noise){(float)((chance(3) - 1) * (1 << chance(17))),
                      (float)((chance(3) - 1) * (1 << chance(17))),
                      {spread, spread, spread},
                      (float)chance(30) / 10 - 1,
                      (float)(1 + chance(8)) / 4,
                      chance(100),
                      chance(4),
                      (unsigned)chance(8)};
}

TEST(wild_settings_give_sound_columns) {
    static const char *const noises[] = {"terrain_base", "terrain_alt", "terrain_persist",
                                         "mount_height", "mountain",    "ridge",
                                         "ridge_uwater", "floatland",   "cave1"};
    static const char *const numbers[] = {"mount_zero_level", "floatland_ymin",
                                          "floatland_ymax",   "floatland_taper",
                                          "float_taper_exp",  "floatland_ywater"};
    for (uint64_t round = 0; round < 30; round++) {
        seed_chance(round);
        yd_recipe *recipe = plain_recipe(round);
        recipe->water_level = chance(4) ? 1 : chance(65536) - 32768;
        yd_recipe_set_flag(recipe, "mg_flags", "biomes", true);
        yd_recipe_set_flag(recipe, "mgv7_spflags", "floatlands", chance(2));
        for (int i = 0; i < 3; i++) {
            char name[40];
            snprintf(name, sizeof name, "mgv7_np_%s", noises[chance(YD_COUNT(noises))]);
            yd_recipe_set_noise(recipe, name, wild_noise());
            snprintf(name, sizeof name, "mgv7_%s", numbers[chance(YD_COUNT(numbers))]);
            yd_recipe_set_number(recipe, name, (float)((chance(3) - 1) * chance(1 << chance(17))));
        }
        world made = open_world(recipe);
        sample(&made, (yd_columns){-30000, 30000, round % 2 ? 1 : 16, 3});
        const yd_stratum *strata = made.patch.strata.items;
        const uint32_t *starts = made.patch.starts.items;
        for (int column = 0; column < 9; column++) {
            assert_true(starts[column + 1] > starts[column]);
            assert_int_equal(strata[starts[column + 1] - 1].node, recipe->stone);
            assert_true(strata[starts[column]].top <= made.patch.highest);
            for (uint32_t i = starts[column] + 1; i < starts[column + 1]; i++) {
                assert_true(strata[i].top < strata[i - 1].top);
            }
        }
        close_world(&made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mountains_and_rivers_are_the_twins),
        cmocka_unit_test(floatlands_and_eased_mountains_are_nearly_the_twins),
        cmocka_unit_test(a_floor_is_cut_just_where_both_noises_are_small),
        cmocka_unit_test(no_surface_between_the_columns_is_outside_the_bounds),
        cmocka_unit_test(a_column_is_the_same_at_any_step),
        cmocka_unit_test(the_land_ends_with_the_last_whole_mapchunk),
        cmocka_unit_test(what_cannot_be_predicted_is_named),
        cmocka_unit_test(wild_settings_give_sound_columns),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
