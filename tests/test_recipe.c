/* Recipes from the real Luanti, of the awkward game in mods/thicket; and damaged ones. */
#include "base/files.h"
#include "base/tree.h"
#include "base/writer.h"
#include "predict/recipe_built_in.h"
#include "sources/game_facts.h"
#include "sources/guess.h"
#include "sources/prediction.h"
#include "support/testing.h"

static yd_recipe *thicket;
static yd_bytes thicket_text;

static yd_recipe *ask_luanti(const char *variant) {
    yd_error error;
    char *settings = yd_format("mg_name = v7\nseed = 18446744073709551613\nwater_level = -3\n"
                               "chunksize = 3\nthicket_variant = %s\n[end_of_params]\n",
                               variant);
    assert_ok(yd_write_text_into(scratch_path("world"), "map_meta.txt", settings, &error), error);
    free(settings);
    yd_world world;
    assert_ok(yd_world_find_playable(scratch_path("world"), &world, &error), error);
    yd_game_facts_desc desc = {.subject = variant,
                               .world = &world,
                               .game = YD_PROJECT "/tests/game",
                               .cache_folder = scratch_path("cache"),
                               .wants_recipe = true};
    yd_game_facts facts;
    assert_ok(yd_game_facts_find(&desc, &facts, &error), error);
    yd_world_destroy(&world);
    return facts.recipe;
}

static int set_up(void **) {
    yd_error error;
    assert_ok(yd_write_text_into(scratch_path("world"), "world.mt", "gameid = yard\n", &error) &&
                  yd_link_into(scratch_path("world/worldmods"), "thicket",
                               YD_PROJECT "/tests/mods/thicket", &error),
              error);
    thicket = ask_luanti("plain");
    yd_paths cached = yd_list_folder(scratch_path("cache/games"));
    assert_int_equal(cached.count, 1);
    thicket_text = load_file(cached.items[0]);
    thicket_text.count -= strlen("\n0123456789abcdef\n"); /* its checksum */
    yd_paths_destroy(&cached);
    return 0;
}

static int tear_down(void **) {
    yd_recipe_destroy(thicket);
    free(thicket_text.items);
    return 0;
}

static const char *name_of(yd_node_id node) { return thicket->nodes.items[node].name; }

static const yd_decoration *numbered(int number) {
    for (size_t i = 0; i < thicket->decorations.count; i++) {
        if (thicket->decorations.items[i].number == number) {
            return &thicket->decorations.items[i];
        }
    }
    fail_with("there is no decoration of that number");
}

static yd_schematic_node in_middle(const yd_decoration *tree, int y) {
    return tree->schematic.nodes[(1 * 6 + y) * 3 + 1];
}

TEST(settings_are_those_in_force) {
    assert_string_equal(thicket->mapgen, "v7");
    assert_null(thicket->obstacle);
    assert_true(thicket->seed == UINT64_MAX - 2);
    assert_int_equal(thicket->water_level, -3);
    assert_int_equal(thicket->chunk_nodes, 48);
    assert_false(yd_recipe_flag(thicket, "mg_flags", "caves", true));
    assert_true(yd_recipe_flag(thicket, "mg_flags", "decorations", false));
    yd_noise noise = yd_recipe_noise(thicket, "mgv7_np_terrain_base", (yd_noise){});
    assert_true(noise.offset == 20 && noise.spread[2] == 70 && noise.persistence == 0.5F);
    assert_int_equal(noise.seed, -7);
    assert_int_equal(noise.flags, YD_NOISE_EASED);
}

TEST(biomes_are_as_they_were_when_registered) {
    static const char *const expected[][2] = {{"default", "thicket:stone"},
                                              {"hollow", "thicket:stone"},
                                              {"Wood", "thicket:turf"},
                                              {"peak", "thicket:gravel"}};
    assert_int_equal(thicket->biomes.count, YD_COUNT(expected));
    for (size_t i = 0; i < YD_COUNT(expected); i++) {
        assert_string_equal(thicket->biomes.items[i].name, expected[i][0]);
        assert_string_equal(name_of(thicket->biomes.items[i].top), expected[i][1]);
        assert_int_equal(thicket->biomes.items[i].dust, YD_NODE_IGNORE);
    }
    assert_int_equal(thicket->biomes.items[2].low[1], -9);
    assert_int_equal(thicket->biomes.items[3].low[1], 200);
}

TEST(decorations_have_the_numbers_and_biomes_that_the_engine_gave_them) {
    int numbers[] = {0, 1, 2, 3, 5, thicket->engine_version >= 50900 ? 7 : 6};
    assert_int_equal(thicket->decorations.count, YD_COUNT(numbers));
    for (size_t i = 0; i < YD_COUNT(numbers); i++) {
        assert_int_equal(thicket->decorations.items[i].number, numbers[i]);
    }
    assert_int_equal(numbered(0)->biomes.count, 0);
    assert_int_equal(numbered(2)->biomes.count, 2);
    assert_memory_equal(numbered(2)->biomes.items, ((yd_biome_id[]){2, 3}),
                        2 * sizeof(yd_biome_id));
    assert_int_equal(numbered(3)->biomes.count, 0);
}

TEST(fields_are_read_as_the_engine_reads_them) {
    unsigned centred = YD_PLACE_CENTER_X | YD_PLACE_CENTER_Z;
    assert_int_equal(numbered(1)->flags, YD_PLACE_CENTER_X | YD_PLACE_ON_FLOORS);
    assert_int_equal(numbered(2)->flags, centred);
    assert_int_equal(numbered(5)->flags, centred | YD_PLACE_BY_NOISE);
    assert_true(numbered(5)->noise.persistence == 0.25F && numbered(5)->noise.seed == 12345);
    assert_int_equal(numbered(1)->y_max, 40000 - 65536);
    assert_int_equal(numbered(1)->rotation, 1);
    assert_int_equal(numbered(5)->rotation, YD_RANDOM_ROTATION);
    assert_int_equal(numbered(1)->place_on.count, 2);
    assert_string_equal(name_of(numbered(1)->place_on.items[0]), "thicket:dirt");
    assert_int_equal(numbered(5)->place_on.count, 1);
    assert_string_equal(name_of(numbered(5)->place_on.items[0]), "thicket:turf");
}

TEST(tables_files_and_handles_give_the_same_schematic) {
    static const char *const woods[] = {"thicket:oak_tree", "thicket:ash_tree", "thicket:ash_tree",
                                        "thicket:elm_tree", "thicket:oak_tree"};
    for (size_t i = 0; i < YD_COUNT(woods); i++) {
        const yd_decoration *tree = &thicket->decorations.items[1 + i];
        yd_schematic_node trunk = in_middle(tree, 0);
        assert_string_equal(name_of(trunk.node), woods[i]);
        assert_true(trunk.forced && trunk.chance == YD_ALWAYS && trunk.param2 == 4);
        assert_true(thicket->nodes.items[trunk.node].is_of_tree);
        assert_int_equal(thicket->nodes.items[trunk.node].param2_kind, YD_PARAM2_FACEDIR);
        assert_true(!in_middle(tree, 5).forced && in_middle(tree, 5).chance == 100);
        assert_int_equal(tree->schematic.nodes[0].node, YD_NODE_AIR);
        assert_int_equal(tree->schematic.nodes[0].chance, YD_NEVER);
        assert_int_equal(tree->schematic.slice_chances[0], YD_ALWAYS);
        assert_int_equal(tree->schematic.slice_chances[5], 50);
    }
}

/* Takes over the recipe. */
static uint64_t revision_of(yd_recipe *recipe) {
    yd_names *names = yd_names_create();
    yd_error error;
    yd_prediction_desc desc = {recipe, .names = names, .budget_bytes = YD_MIB};
    yd_prediction *prediction = yd_prediction_open(&desc, &error);
    assert_ok(prediction, error);
    uint64_t revision = yd_predictor_revision(yd_prediction_predictor(prediction));
    yd_prediction_close(prediction);
    yd_names_destroy(names);
    return revision;
}

TEST(each_change_makes_a_new_revision_and_a_new_run_does_not) {
    static const char *const changes[] = {"settings", "biomes", "decorations", "schematics"};
    uint64_t usual = revision_of(ask_luanti("plain"));
    assert_true(revision_of(ask_luanti("nothing")) == usual);
    for (size_t i = 0; i < YD_COUNT(changes); i++) {
        assert_true(revision_of(ask_luanti(changes[i])) != usual);
    }
    yd_recipe *reseeded = ask_luanti("plain");
    yd_recipe_set_seed(reseeded, 4);
    assert_true(revision_of(reseeded) != usual);
}

static yd_recipe *parse(size_t length, yd_error *error) {
    return yd_recipe_parse((yd_string){(const char *)thicket_text.items, length}, "text", error);
}

TEST(a_recipe_that_is_cut_short_is_refused) {
    for (size_t length = 0; length + 1 < thicket_text.count; length += 1 + length / 256) {
        yd_error error;
        assert_null(parse(length, &error));
        assert_mentions(error.message, "text: damaged at byte");
    }
}

static void check_bounds(const yd_recipe *recipe) {
    for (size_t i = 0; i < recipe->decorations.count; i++) {
        const yd_decoration *each = &recipe->decorations.items[i];
        const int *size = each->schematic.size;
        for (int at = 0; at < size[0] * size[1] * size[2]; at++) {
            assert_true(each->schematic.nodes[at].node < recipe->nodes.count);
        }
        for (size_t at = 0; at < each->biomes.count; at++) {
            assert_true(each->biomes.items[at] < recipe->biomes.count);
        }
        assert_true(each->sidelen >= 1 && each->rotation <= YD_RANDOM_ROTATION);
    }
}

TEST(an_altered_recipe_is_refused_or_stays_within_bounds) {
    static const char swaps[] = "09f-e\"[{n ";
    seed_chance(1);
    int refused = 0;
    for (int round = 0; round < 400; round++) {
        uint8_t *byte = &thicket_text.items[chance((int)thicket_text.count)];
        uint8_t kept = *byte;
        *byte = (uint8_t)swaps[chance(sizeof swaps)];
        yd_error error;
        yd_recipe *recipe = parse(thicket_text.count, &error);
        *byte = kept;
        refused += !recipe;
        if (recipe) {
            check_bounds(recipe);
        }
        yd_recipe_destroy(recipe);
    }
    assert_true(refused > 100 && refused < 400);
}

TEST(seeds_are_read_as_luanti_reads_numbers) {
    static const struct {
        const char *text;
        uint64_t seed;
    } good[] = {
        {"010", 10}, {"0x1F", 31}, {"-1", UINT64_MAX}, {"18446744073709551615", UINT64_MAX}};
    static const char *const bad[] = {"", "-", "0x", "1.5", " 1", "oak", "18446744073709551616"};
    uint64_t seed = 0;
    for (size_t i = 0; i < YD_COUNT(good); i++) {
        assert_true(yd_parse_seed(good[i].text, &seed) && seed == good[i].seed);
    }
    for (size_t i = 0; i < YD_COUNT(bad); i++) {
        assert_false(yd_parse_seed(bad[i], &seed));
    }
}

TEST(our_own_nodes_are_what_their_names_suggest) {
    yd_recipe *recipe = yd_recipe_of_demo();
    for (size_t i = YD_NODE_IGNORE + 1; i < recipe->nodes.count; i++) {
        const yd_recipe_node *node = &recipe->nodes.items[i];
        yd_class kind = node->drawtype == YD_DRAW_NORMAL ? YD_SOLID : YD_LEAVES;
        assert_int_equal(yd_guess_class(yd_string_of(node->name)),
                         node->is_liquid ? YD_LIQUID : kind);
    }
    yd_recipe_destroy(recipe);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_are_those_in_force),
        cmocka_unit_test(biomes_are_as_they_were_when_registered),
        cmocka_unit_test(decorations_have_the_numbers_and_biomes_that_the_engine_gave_them),
        cmocka_unit_test(fields_are_read_as_the_engine_reads_them),
        cmocka_unit_test(tables_files_and_handles_give_the_same_schematic),
        cmocka_unit_test(each_change_makes_a_new_revision_and_a_new_run_does_not),
        cmocka_unit_test(a_recipe_that_is_cut_short_is_refused),
        cmocka_unit_test(an_altered_recipe_is_refused_or_stays_within_bounds),
        cmocka_unit_test(seeds_are_read_as_luanti_reads_numbers),
        cmocka_unit_test(our_own_nodes_are_what_their_names_suggest),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
