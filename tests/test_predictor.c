/* The predictor's sections: against a slow twin, and against each other from level to level. */
#include "base/jobs.h"
#include "luanti/facing.h"
#include "predict/plot.h"
#include "predict/predictor.h"
#include "predict/recipe_built_in.h"
#include "predict/recipe_making.h"
#include "predict/v7.h"
#include "sources/guess.h"
#include "support/sections.h"

typedef struct forecast {
    yd_recipe *recipe;
    yd_land land;
    yd_names *names;
    yd_class *classes;
    yd_predictor *predictor;
} forecast;

static yd_predictor *predictor_of(const forecast *made, size_t budget_bytes) {
    return yd_predictor_create(
        &(yd_predictor_desc){made->recipe, &made->land, made->names, made->classes, budget_bytes});
}

/* Takes over the recipe. */
static void open_forecast(yd_recipe *recipe, forecast *made) {
    yd_error error;
    *made = (forecast){.recipe = recipe, .names = yd_names_create()};
    assert_ok(yd_v7_create(recipe, &made->land, &error), error);
    made->classes = YD_NEW(yd_class, recipe->nodes.count);
    for (size_t i = 0; i < recipe->nodes.count; i++) {
        made->classes[i] = yd_guess_class(yd_string_of(recipe->nodes.items[i].name));
    }
    made->predictor = predictor_of(made, 64 * YD_MIB);
}

static void close_forecast(forecast *made) {
    yd_predictor_destroy(made->predictor);
    made->land.destroy(made->land.context);
    yd_names_destroy(made->names);
    yd_recipe_destroy(made->recipe);
    free(made->classes);
}

/* The demo's land with the engine's mountains, which have cliffs and floating rocks. */
static yd_recipe *rugged_recipe(uint64_t seed) {
    yd_recipe *recipe = yd_recipe_of_demo();
    yd_recipe_set_flag(recipe, "mgv7_spflags", "mountains", true);
    yd_recipe_set_noise(
        recipe, "mgv7_np_mountain",
        (yd_noise){-0.3F, 1, {250, 350, 250}, 0.63F, 2, 5333, 5, YD_NOISE_DEFAULTS});
    yd_recipe_set_seed(recipe, seed);
    return recipe;
}

/* The slow twin */

enum { WIDTH = 96, FLOOR = -64, HEIGHT = 448 };

typedef struct model {
    yd_node_id nodes[HEIGHT][WIDTH][WIDTH]; /* from (0, FLOOR, 0) */
} model;

/* Lopsided, of any size and with nothing left to chance, so that a wrong turn shows. */
static void scramble(yd_decoration *decoration, const yd_recipe *recipe) {
    yd_schematic *shape = &decoration->schematic;
    free(shape->nodes);
    free(shape->slice_chances);
    *shape = (yd_schematic){.size = {1 + chance(9), 1 + chance(9), 1 + chance(9)}};
    if (chance(4) == 0) { /* to reach past its mapchunk's margin */
        shape->size[0] += 40;
    }
    size_t count = (size_t)shape->size[0] * (size_t)shape->size[1] * (size_t)shape->size[2];
    shape->slice_chances = memset(YD_NEW(uint8_t, 9), YD_ALWAYS, 9);
    shape->nodes = YD_NEW(yd_schematic_node, count);
    for (size_t i = 0; i < count; i++) {
        shape->nodes[i] = (yd_schematic_node){.node = (yd_node_id)chance((int)recipe->nodes.count),
                                              .chance = chance(3) ? YD_ALWAYS : YD_NEVER,
                                              .forced = chance(4) == 0};
    }
    decoration->flags = (decoration->flags & YD_PLACE_BY_NOISE) | (unsigned)chance(8);
    decoration->rotation = chance(YD_RANDOM_ROTATION + 1);
    decoration->biomes.count = 0;
}

static void put_slowly(model *world, int x, int y, int z, yd_schematic_node from) {
    if (x < 0 || x >= WIDTH || z < 0 || z >= WIDTH || from.chance == YD_NEVER ||
        from.node == YD_NODE_IGNORE) {
        return;
    }
    yd_node_id *there = &world->nodes[y - FLOOR][z][x];
    *there = from.forced || *there == YD_NODE_AIR ? from.node : *there;
}

static bool is_within_margin(int node, int chunk_start) {
    return node >= chunk_start - 16 && node < chunk_start + 80 + 16;
}

/* As lua_api.md has it: turned a quarter at a time from +Z toward +X, and then centred. */
static void stamp_slowly(model *world, const yd_plot *plot, const yd_decoration *decoration,
                         const yd_planting *planting) {
    const int *size = decoration->schematic.size;
    int shift_x = decoration->flags & YD_PLACE_CENTER_X ? (size[0] - 1) / 2 : 0;
    int shift_z = decoration->flags & YD_PLACE_CENTER_Z ? (size[2] - 1) / 2 : 0;
    bool is_across = planting->rotation % 2;
    for (int i = 0; i < size[0] * size[1] * size[2]; i++) {
        int x = i % size[0];
        int z = i / size[0] / size[1];
        for (int quarter = 0; quarter < planting->rotation; quarter++) {
            int old_x = x;
            x = z;
            z = size[quarter % 2 ? 2 : 0] - 1 - old_x;
        }
        x += planting->x - (is_across ? shift_z : shift_x);
        z += planting->z - (is_across ? shift_x : shift_z);
        if (is_within_margin(x, plot->columns.x) && is_within_margin(z, plot->columns.z)) {
            put_slowly(world, x, planting->y + i / size[0] % size[1], z,
                       decoration->schematic.nodes[i]);
        }
    }
}

static void lay_slowly(model *world, const yd_plot *plot) {
    const yd_patch *patch = &plot->patch;
    for (int column = 0; column < yd_columns_count(plot->columns); column++) {
        for (uint32_t i = patch->starts.items[column]; i < patch->starts.items[column + 1]; i++) {
            const yd_stratum *stratum = &patch->strata.items[i];
            for (int y = FLOOR; y <= stratum->top; y++) {
                put_slowly(world, yd_column_x(plot->columns, column), y,
                           yd_column_z(plot->columns, column),
                           (yd_schematic_node){stratum->node, .chance = YD_ALWAYS, .forced = true});
            }
        }
    }
}

/* Returns how many decorations were placed. */
static size_t build_slowly(model *world, const forecast *made) {
    yd_flora *flora = yd_flora_create(made->recipe, made->names, made->classes);
    yd_plot *plots[4];
    for (int i = 0; i < 4; i++) {
        plots[i] = yd_plot_create(flora, &made->land, i % 2, i / 2);
        lay_slowly(world, plots[i]);
    }
    size_t placed = 0;
    for (int i = 0; i < 4; i++) {
        for (size_t n = 0; n < plots[i]->plantings.count; n++, placed++) {
            const yd_planting *planting = &plots[i]->plantings.items[n];
            stamp_slowly(world, plots[i], flora->species.items[planting->species].decoration,
                         planting);
        }
        yd_plot_destroy(plots[i]);
    }
    yd_flora_destroy(flora);
    return placed;
}

static void assert_section_is(const model *world, const forecast *made, yd_key key) {
    const yd_section *section = yd_predictor_section(made->predictor, key);
    for (int at = 0; at < YD_SECTION_CELLS; at++) {
        int node[3];
        for (int axis = 0; axis < 3; axis++) {
            node[axis] = yd_key_first_node(key, axis) + yd_cell_coordinate(at, axis);
        }
        yd_node_id expected = world->nodes[node[YD_Y] - FLOOR][node[YD_Z]][node[YD_X]];
        yd_material found = yd_material_of_node(yd_section_cell(section, at));
        const char *name = found ? yd_names_text(made->names, yd_material_name(found)).text : "air";
        if (strcmp(name, made->recipe->nodes.items[expected].name) != 0) {
            fail_msg("%s for %d at %d, %d, %d", name, expected, node[YD_X], node[YD_Y], node[YD_Z]);
        }
        if (made->classes[expected] == YD_LEAVES) {
            assert_true(*yd_section_lights(section, at) > 0 || node[YD_Y] < 0);
        }
    }
    yd_section_release(section);
}

TEST(trees_are_whole_and_rightly_turned_across_every_border) {
    seed_chance(1);
    yd_recipe *recipe = yd_recipe_of_demo();
    for (size_t i = 0; i < recipe->decorations.count; i++) {
        scramble(&recipe->decorations.items[i], recipe);
    }
    forecast made;
    open_forecast(recipe, &made);
    made.land.is_overhung = false; /* so that each plot is planted by itself */
    model *world = YD_NEW(model, 1);
    assert_true(build_slowly(world, &made) > 500);
    for (int i = 0; i < 3 * 3 * 6; i++) {
        assert_section_is(world, &made, (yd_key){{i % 3, i / 9 - 1, i / 3 % 3}, 0});
    }
    free(world);
    close_forecast(&made);
}

TEST(a_node_turns_with_its_schematic) {
    assert_int_equal(yd_param2_turned(YD_PARAM2_FACEDIR, 3), 0);
    assert_int_equal(yd_param2_turned(YD_PARAM2_FACEDIR, 4), 13);
    assert_int_equal(yd_param2_turned(YD_PARAM2_COLOUR_FACEDIR, 64 + 20), 64 + 23);
    assert_int_equal(yd_param2_turned(YD_PARAM2_COLOUR_FOURDIR, 7), 4);
    assert_int_equal(yd_param2_turned(YD_PARAM2_WALLMOUNTED, YD_PLUS_X), YD_MINUS_Z);
    assert_int_equal(yd_param2_turned(YD_PARAM2_WALLMOUNTED, YD_MINUS_Y), YD_MINUS_Y);
    assert_int_equal(yd_param2_turned(YD_PARAM2_DEGROTATE, 200), 20);
    assert_int_equal(yd_param2_turned(YD_PARAM2_COLOUR, 200), 200);
}

/* From level to level */

static bool is_reached_from_its_root(yd_predictor *predictor, yd_key key) {
    for (; key.level < YD_TOP_LEVEL; key = yd_key_parent(key)) {
        const yd_section *parent = yd_predictor_section(predictor, yd_key_parent(key));
        bool is_named = parent->summary.children >> yd_key_octant(key) & 1;
        yd_section_release(parent);
        if (!is_named) {
            return false;
        }
    }
    return true;
}

static bool has_surface(const yd_section *section) {
    bool has_matter = false;
    bool has_light = false;
    for (int at = 0; at <= section->cell_mask; at++) {
        has_matter |= yd_cell_has_matter(yd_section_cell(section, at));
        has_light |= *yd_section_lights(section, at) > 0;
    }
    return has_matter && has_light;
}

TEST(no_surface_is_lost_between_coarse_samples) {
    seed_chance(2);
    forecast made;
    open_forecast(rugged_recipe(5), &made);
    int high_ones = 0;
    for (int i = 0; i < 12; i++) {
        yd_key key = {{chance(400) - 200, -3, chance(400) - 200}, 2};
        for (; key.at[YD_Y] < 8; key.at[YD_Y]++) {
            const yd_section *section = yd_predictor_section(made.predictor, key);
            if (has_surface(section)) {
                assert_true(is_reached_from_its_root(made.predictor, key));
                high_ones += key.at[YD_Y] >= 1;
            }
            yd_section_release(section);
        }
    }
    assert_true(high_ones > 0);
    close_forecast(&made);
}

/* The mesher closes a seam only in front of the coarser cells that have light. */
TEST(a_coarse_cell_has_light_wherever_finer_ones_see_the_sun) {
    forecast made;
    open_forecast(rugged_recipe(5), &made);
    int buried = 0;
    for (int i = 0; i < 16; i++) {
        yd_key key = {{i, 0, -i}, 4 + i % 2};
        const yd_section *coarse = yd_predictor_section(made.predictor, key);
        const yd_section *fine = yd_predictor_section(made.predictor, yd_key_child(key, 0));
        for (int at = 0; at < YD_SECTION_CELLS; at++) {
            int around =
                yd_cell_at(yd_cell_coordinate(at, YD_X) / 2, yd_cell_coordinate(at, YD_Y) / 2,
                           yd_cell_coordinate(at, YD_Z) / 2);
            if (!yd_cell_has_matter(yd_section_cell(fine, at)) &&
                *yd_section_lights(fine, at) == YD_SUNLIGHT) {
                assert_true(*yd_section_lights(coarse, around) > 0);
                buried += yd_section_cell(coarse, around)->ground_top == yd_key_cell_nodes(key);
            }
        }
        yd_section_release(coarse);
        yd_section_release(fine);
    }
    assert_true(buried > 0);
    close_forecast(&made);
}

/* Whether the column is air all through these heights. */
static bool is_open(const yd_patch *patch, int column, int bottom, int top) {
    const yd_stratum *stratum = &patch->strata.items[patch->starts.items[column]];
    const yd_stratum *last = &patch->strata.items[patch->starts.items[column + 1] - 1];
    while (stratum < last && stratum[1].top >= top) {
        stratum++;
    }
    return stratum->node == YD_NODE_AIR && stratum->top >= top && stratum[1].top < bottom;
}

TEST(floatlands_are_not_joined_into_pillars) {
    enum { LEVEL = 5, SIZE = 1 << LEVEL };
    yd_recipe *recipe = rugged_recipe(5);
    yd_recipe_set_flag(recipe, "mgv7_spflags", "floatlands", true);
    forecast made;
    open_forecast(recipe, &made);
    yd_patch patch = {};
    made.land.sample(made.land.context, (yd_columns){SIZE / 2, SIZE / 2, SIZE, YD_SECTION_WIDTH},
                     &patch);
    int between = 0;
    for (yd_key key = {{0, 0, 0}, LEVEL}; key.at[YD_Y] < 4; key.at[YD_Y]++) {
        const yd_section *section = yd_predictor_section(made.predictor, key);
        for (int at = 0; at < YD_SECTION_CELLS; at++) {
            int y = yd_key_first_node(key, YD_Y) + SIZE * yd_cell_coordinate(at, YD_Y);
            if (is_open(&patch, at % YD_SECTION_ROWS, y, y + SIZE - 1)) {
                assert_int_equal(yd_section_cell(section, at)->ground_top, 0);
                between++;
            }
        }
        yd_section_release(section);
    }
    assert_true(between > 1000);
    yd_patch_destroy(&patch);
    close_forecast(&made);
}

typedef struct woodland {
    double covered; /* the share of columns that are under leaves */
    double height;  /* the mean of the highest leaves in those */
} woodland;

static woodland planted_in(yd_predictor *predictor, int width) {
    enum { SIDE = YD_SECTION_WIDTH };
    woodland sum = {};
    for (int i = 0; i < width / SIDE * (width / SIDE); i++) {
        yd_tree_nodes nodes = {};
        yd_predictor_trees(predictor, i % (width / SIDE), i / (width / SIDE), &nodes);
        int tops[SIDE * SIDE] = {};
        for (size_t n = 0; n < nodes.count; n++) {
            const int *at = nodes.items[n].at;
            int *top = &tops[at[YD_Z] % SIDE * SIDE + at[YD_X] % SIDE];
            *top = yd_max(*top, at[YD_Y]);
        }
        for (int column = 0; column < SIDE * SIDE; column++) {
            sum.covered += tops[column] > 0;
            sum.height += tops[column];
        }
        free(nodes.items);
    }
    return (woodland){sum.covered / (width * width), sum.height / sum.covered};
}

static woodland glimpsed_in(yd_predictor *predictor, int width) {
    yd_columns columns = {4, 4, 8, width / 8};
    yd_glimpse *glimpses = YD_NEW(yd_glimpse, (size_t)yd_columns_count(columns));
    yd_predictor_glimpse(predictor, columns, glimpses);
    woodland sum = {};
    for (int column = 0; column < yd_columns_count(columns); column++) {
        const yd_glimpse *seen = &glimpses[column];
        double share = (double)seen->coverage / YD_FULL_COVERAGE;
        assert_true(!seen->crown || seen->crown_bottom_y > seen->ground_y);
        sum.covered += share;
        sum.height += share * seen->crown_top_y;
    }
    free(glimpses);
    return (woodland){sum.covered / yd_columns_count(columns), sum.height / sum.covered};
}

TEST(far_crowns_cover_what_the_trees_do) {
    forecast made;
    open_forecast(yd_recipe_of_demo(), &made);
    woodland near = planted_in(made.predictor, 384);
    woodland far = glimpsed_in(made.predictor, 384);
    assert_true(near.covered > 0.05);
    assert_true(fabs(far.covered / near.covered - 1) < 0.15);
    assert_true(fabs(far.height - near.height) < 4);
    close_forecast(&made);
}

TEST(a_tree_that_has_no_room_in_a_mapchunk_has_no_crown) {
    yd_recipe *recipe = yd_recipe_of_demo();
    for (size_t i = 0; i < recipe->decorations.count; i++) {
        recipe->decorations.items[i].place_offset_y = 100;
    }
    forecast made;
    open_forecast(recipe, &made);
    assert_true(glimpsed_in(made.predictor, 384).covered == 0);
    close_forecast(&made);
}

TEST(the_densest_decorations_take_bounded_effort) {
    yd_recipe *recipe = yd_recipe_of_demo();
    for (size_t i = 0; i < recipe->decorations.count; i++) {
        yd_decoration *decoration = &recipe->decorations.items[i];
        decoration->flags = 0;
        decoration->fill_ratio = 9.9F;
        decoration->place_offset_y = 2; /* so that none spoils the ground for the next */
        decoration->biomes.count = 0;
    }
    forecast made;
    open_forecast(recipe, &made);
    yd_flora *flora = yd_flora_create(recipe, made.names, made.classes);
    yd_plot *plot = yd_plot_create(flora, &made.land, 0, 0);
    assert_in_range(plot->plantings.count, 10'000, 200'000);
    yd_plot_destroy(plot);
    yd_flora_destroy(flora);
    close_forecast(&made);
}

typedef struct race {
    yd_predictor *calm, *starved;
} race;

static bool compare_one(void *context, int, size_t job, yd_error *) {
    const race *both = context;
    yd_key key = {{(int)job % 2 - 1, 0, (int)job / 2 % 2 - 1}, (int)job / 4 % YD_LEVEL_COUNT};
    const yd_section *first = yd_predictor_section(both->starved, key);
    const yd_section *second = yd_predictor_section(both->calm, key);
    assert_same_cells(first, second);
    yd_section_release(first);
    yd_section_release(second);
    return true;
}

TEST(answers_depend_on_neither_memory_nor_threads) {
    yd_error error;
    forecast made;
    open_forecast(rugged_recipe(6), &made);
    race both = {made.predictor, predictor_of(&made, YD_MIB)};
    yd_jobs jobs = {
        .count = 4 * YD_LEVEL_COUNT, .threads = 4, .run = compare_one, .context = &both};
    assert_ok(yd_jobs_run(&jobs, &error), error);
    assert_null(yd_predictor_section(made.predictor, (yd_key){{1000, 0, 0}, 0}));
    yd_predictor_destroy(both.starved);
    close_forecast(&made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trees_are_whole_and_rightly_turned_across_every_border),
        cmocka_unit_test(a_node_turns_with_its_schematic),
        cmocka_unit_test(no_surface_is_lost_between_coarse_samples),
        cmocka_unit_test(a_coarse_cell_has_light_wherever_finer_ones_see_the_sun),
        cmocka_unit_test(floatlands_are_not_joined_into_pillars),
        cmocka_unit_test(far_crowns_cover_what_the_trees_do),
        cmocka_unit_test(a_tree_that_has_no_room_in_a_mapchunk_has_no_crown),
        cmocka_unit_test(the_densest_decorations_take_bounded_effort),
        cmocka_unit_test(answers_depend_on_neither_memory_nor_threads),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
