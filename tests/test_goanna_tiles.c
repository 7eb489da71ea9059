/* The surface tiles that `serve` makes, against a slow twin. Reading one checks it as Goanna does.
 */
#include "base/numbers.h"
#include "predict/recipe_making.h"
#include "serve/goanna_runs.h"
#include "serve/goanna_tile.h"
#include "support/testing.h"

enum { STONE = 2, WATER, TURF, TRUNK, LEAVES };
enum { LEAF_KINDS = 260, NODES = LEAVES + LEAF_KINDS };
enum { WORLD_END = 32767, SEA_LEVEL = -60 };

static yd_recipe *recipe;
static yd_serve_rules rules;
static yd_reply_kit kit;

static yd_goanna_tile tile;
static yd_bytes text;
static yd_goanna_body body;
static yd_goanna_surface surface;

/* The world: ridges along z, with sea between them, to the very end of the coordinates. */

static int height_at(int x) { return SEA_LEVEL - 2 + abs((x & 63) - 32) / 2; }

static void sample_land(const void *, yd_columns columns, yd_patch *patch) {
    patch->strata.count = patch->starts.count = 0;
    for (int column = 0; column < yd_columns_count(columns); column++) {
        int16_t height = (int16_t)height_at(yd_column_x(columns, column));
        YD_PUSH(patch->starts, (uint32_t)patch->strata.count);
        if (height < SEA_LEVEL) {
            YD_PUSH(patch->strata, (yd_stratum){.top = SEA_LEVEL, .node = WATER});
        }
        YD_PUSH(patch->strata, (yd_stratum){.top = height, .node = TURF});
        YD_PUSH(patch->strata, (yd_stratum){.top = height - 1, .node = STONE});
    }
    YD_PUSH(patch->starts, (uint32_t)patch->strata.count);
    patch->lowest = height_at(32);
    patch->highest = height_at(0);
}

static const yd_land land = {
    .sample = sample_land, .low = {-WORLD_END - 1, -WORLD_END - 1}, .high = {WORLD_END, WORLD_END}};

typedef struct wood {
    int height;
    int leaf_kinds;
    float density;
} wood;

/* Its crown is ragged, and takes up its upper half. */
static yd_schematic tree_of(wood kind) {
    enum { WIDTH = 7 };
    size_t count = (size_t)kind.height * WIDTH * WIDTH;
    yd_schematic tree = {{WIDTH, kind.height, WIDTH},
                         YD_NEW(uint8_t, (size_t)kind.height),
                         YD_NEW(yd_schematic_node, count)};
    memset(tree.slice_chances, YD_ALWAYS, (size_t)kind.height);
    for (int i = 0; i < (int)count; i++) {
        int y = i / WIDTH % kind.height;
        if (i % WIDTH == WIDTH / 2 && i / WIDTH / kind.height == WIDTH / 2) {
            tree.nodes[i] = (yd_schematic_node){TRUNK, 0, YD_ALWAYS, true};
        } else if (2 * y >= kind.height && chance(3) > 0) {
            tree.nodes[i] = (yd_schematic_node){(yd_node_id)(LEAVES + chance(kind.leaf_kinds)),
                                                (uint8_t)chance(4), YD_ALWAYS, false};
        }
    }
    return tree;
}

static void make_recipe(wood kind) {
    static const char *const names[] = {"stone", "water", "turf", "trunk"};
    recipe = yd_recipe_create(1);
    for (int id = STONE; id < NODES; id++) {
        char *name = id < LEAVES ? yd_format("wood:%s", names[id - STONE])
                                 : yd_format("wood:leaves_%d", id - LEAVES);
        yd_recipe_add_node(recipe,
                           (yd_recipe_node){name, .walkable = id != WATER, .is_liquid = id == WATER,
                                            .is_of_tree = id >= TRUNK});
    }
    recipe->engine_version = 50601;
    recipe->chunk_nodes = YD_MAX_COLUMNS_WIDE;
    recipe->limit_nodes = WORLD_END;
    recipe->water_level = SEA_LEVEL;
    recipe->stone = STONE;
    recipe->water = recipe->river_water = WATER;
    YD_PUSH(recipe->biomes, (yd_biome){.name = yd_format("wood"), .dust = YD_NODE_IGNORE});
    yd_decoration trees = {.name = yd_format("tree"),
                           .kind = YD_DECORATION_SCHEMATIC,
                           .flags = YD_PLACE_CENTER_X | YD_PLACE_CENTER_Z,
                           .num_spawn_by = -1,
                           .sidelen = 16,
                           .fill_ratio = kind.density,
                           .y_min = SEA_LEVEL,
                           .y_max = WORLD_END,
                           .schematic = tree_of(kind)};
    YD_PUSH(trees.place_on, TURF);
    YD_PUSH(recipe->decorations, trees);
    yd_recipe_set_seed(recipe, 7);
}

static void plant(wood kind) {
    yd_predictor_destroy(kit.predictor);
    yd_recipe_destroy(recipe);
    seed_chance(1);
    make_recipe(kind);
    static yd_class classes[NODES] = {[STONE] = YD_SOLID, YD_LIQUID, YD_SOLID, YD_SOLID};
    for (int id = LEAVES; id < NODES; id++) {
        classes[id] = YD_LEAVES;
    }
    kit.predictor =
        yd_predictor_create(&(yd_predictor_desc){recipe, &land, kit.names, classes, 64 * YD_MIB});
}

/* Leaves it in `surface`. False if there is no reply. */
static bool make(int version, int step, int x, int z) {
    tile = (yd_goanna_tile){.version = version, .step = step, .x = x, .z = z};
    text.count = 0;
    yd_goanna_predict_tile(&kit, (int[]){version, step, x, z}, &text);
    assert_true(text.count == 0 ||
                yd_goanna_surface_read(&body, &tile, yd_string_of_bytes(&text), &surface));
    return text.count > 0;
}

static yd_material material_of(int number, uint8_t param2) {
    return number
               ? yd_material_of(yd_names_intern(kit.names, body.palette.items[number - 1]), param2)
               : 0;
}

static bool is_named(int number, const char *name) {
    return number && yd_string_is(body.palette.items[number - 1], name);
}

/* The twins */

static void check_ground(void) {
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        const yd_goanna_sample *sample = &surface.samples[i];
        int height = height_at((16 * tile.x + i % 16) * tile.step + tile.step / 2);
        assert_int_equal(sample->ground_y, height);
        assert_true(is_named(sample->top, "wood:turf") && is_named(sample->side, "wood:stone"));
        assert_int_equal(is_named(sample->water, "wood:water"), height < SEA_LEVEL);
        assert_int_equal(sample->water_y, height < SEA_LEVEL ? SEA_LEVEL : INT16_MIN);
    }
}

enum { FLOOR = -64, STOREY = 160 };
static yd_material nodes[STOREY][YD_SECTION_WIDTH][YD_SECTION_WIDTH];
static yd_material cells[STOREY][YD_SECTION_WIDTH][YD_SECTION_WIDTH]; /* at their lowest nodes */

/* With no material, counts every node that has one. */
static int count_in_cell(int x, int y, int z, int size, yd_material material) {
    int count = 0;
    for (int i = 0; i < size * size * size; i++) {
        yd_material node = nodes[y + i / size / size][z + i / size % size][x + i % size];
        count += material ? node == material : node != 0;
    }
    return count;
}

static void check_cell(int x, int y, int z, int size) {
    assert_int_equal(cells[y][z][x] != 0, count_in_cell(x, y, z, size, 0) > 0);
    int votes = cells[y][z][x] ? count_in_cell(x, y, z, size, cells[y][z][x]) : 0;
    for (int i = 0; cells[y][z][x] && i < size * size * size; i++) {
        yd_material other = nodes[y + i / size / size][z + i / size % size][x + i % size];
        assert_true(!other || count_in_cell(x, y, z, size, other) <= votes);
    }
}

/* Of the square of 32 columns that is that far into the tile. */
static void check_trees(int square_x, int square_z) {
    int size = tile.step / 4;
    memset(nodes, 0, sizeof nodes);
    memset(cells, 0, sizeof cells);
    yd_tree_nodes found = {};
    yd_predictor_trees(kit.predictor, tile.x * tile.step / 2 + square_x,
                       tile.z * tile.step / 2 + square_z, &found);
    assert_true(found.count > 0);
    for (size_t i = 0; i < found.count; i++) {
        const int *at = found.items[i].at;
        nodes[at[YD_Y] - FLOOR][at[YD_Z] & 31][at[YD_X] & 31] = found.items[i].material;
    }
    free(found.items);
    for (size_t i = 0; i < surface.forest.count; i++) {
        const yd_goanna_box *box = &surface.forest.items[i];
        assert_true(box->size == size && box->bottom % size == 0 && box->top % size == 0);
        for (int y = box->bottom;
             box->x / 32 == square_x && box->z / 32 == square_z && y < box->top; y += size) {
            yd_material *cell = &cells[y - FLOOR][box->z % 32][box->x % 32];
            assert_int_equal(*cell, 0);
            *cell = material_of(box->name, box->param2);
        }
    }
    for (int i = 0; i < STOREY * YD_SECTION_ROWS; i += size) {
        if (i / YD_SECTION_ROWS % size == 0 && i / 32 % size == 0) {
            check_cell(i % 32, i / YD_SECTION_ROWS, i / 32 % 32, size);
        }
    }
}

/* Tests */

TEST(a_jungle_is_sent_whole_in_cells_of_each_size) {
    plant((wood){40, 3, 0.1F});
    assert_true(make(2, 4, -1, 0));
    assert_true(text.count > YD_GOANNA_MAX_BODY_BYTES);
    check_ground();
    check_trees(0, 1);
    plant((wood){12, 3, 0.01F});
    for (int step = 8; step <= 16; step *= 2) {
        assert_true(make(2, step, -1, 0));
        check_ground();
        check_trees(3, 2);
        assert_true(make(1, step, -1, 0) && body.payload.count == 1792);
        check_ground();
    }
}

TEST(slabs_are_what_the_predictor_glimpses) {
    plant((wood){YD_MAX_SCHEMATIC_WIDTH, 1, 0.01F});
    assert_true(make(2, 128, 3, -2));
    check_ground();
    yd_glimpse seen[YD_GOANNA_TILE_SAMPLES];
    yd_predictor_glimpse(kit.predictor, (yd_columns){3 * 2048 + 64, -2 * 2048 + 64, 128, 16}, seen);
    assert_int_equal(surface.forest.count, YD_GOANNA_TILE_SAMPLES);
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        const yd_goanna_box *slab = &surface.forest.items[i];
        assert_true(slab->x == i % 16 * 128 && slab->z == i / 16 * 128 && slab->size == 128);
        assert_true(slab->bottom == seen[i].crown_bottom_y && slab->top == seen[i].crown_top_y + 1);
        assert_int_equal(material_of(slab->name, slab->param2), seen[i].crown);
        assert_int_equal(slab->coverage, seen[i].coverage);
    }
    assert_true(make(2, 4, 0, 0));
    check_trees(0, 0);
}

TEST(a_run_that_is_too_tall_is_cut_in_pieces) {
    yd_goanna_twigs twigs = {};
    for (int size = 1; size <= 4; size *= 2) {
        for (int y = 299; y >= 0; y--) {
            YD_PUSH(twigs, (yd_goanna_twig){5, 9, (int16_t)(y - 100), 1, 0});
        }
        surface.forest.count = 0;
        yd_goanna_find_runs(&twigs, size, &surface.forest);
        assert_int_equal(surface.forest.count, 3);
        for (int i = 0; i < 3; i++) {
            const yd_goanna_box *run = &surface.forest.items[i];
            assert_true(run->bottom == 128 * i - 100 && run->top == yd_min(128 * i + 28, 200));
        }
    }
    free(twigs.items);
}

TEST(tiles_at_the_end_of_the_world_are_sound) {
    plant((wood){12, 1, 0.05F});
    assert_true(make(2, 128, 15, 15) && surface.forest.count == 15UL * 15);
    assert_true(make(2, 128, -16, -16) && surface.forest.count == 16UL * 16);
    assert_true(make(2, 4, 511, 511) && surface.forest.count > 0);
    assert_true(make(2, 4, -512, -512) && surface.forest.count > 0);
    for (int step = 4; step <= 128; step *= 2) {
        assert_int_equal(make(2, step, 512, -512), step != 32);
        assert_true(body.palette.count == 0 && body.payload.count == 1792);
    }
    assert_false(make(3, 4, 0, 0) || make(2, 4, 513, 0) || make(2, -4, 0, 0));
}

TEST(a_tile_with_too_many_names_is_not_sent) {
    plant((wood){100, LEAF_KINDS, 0.002F});
    assert_false(make(2, 4, 0, 0));
    assert_true(make(1, 4, 0, 0));
}

TEST(what_is_hidden_is_left_out) {
    yd_error error;
    yd_serve_rules_destroy(&rules);
    const char *path =
        scratch_file("rules", "yonder 1\narea 0 -100 0 31 100 15\narea 0 -200 0 63 -100 63\n"
                              "hide wood:turf\nhide wood:leaves_0\n");
    assert_ok(yd_serve_rules_load(path, &rules, &error), error);
    plant((wood){12, 2, 0.05F});
    assert_true(make(2, 4, 0, 0) && surface.forest.count > 0);
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        assert_int_equal(is_named(surface.samples[i].top, "wood:stone"),
                         i % 16 >= 8 || i / 16 >= 4);
    }
    for (size_t i = 0; i < surface.forest.count; i++) {
        assert_true(surface.forest.items[i].x > 31 || surface.forest.items[i].z > 15);
    }
    assert_int_equal(body.palette.count, 4); /* stone, water, trunk and the other leaves */
}

int main(void) {
    rules = yd_serve_rules_default();
    kit = (yd_reply_kit){.names = yd_names_create(), .rules = &rules};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jungle_is_sent_whole_in_cells_of_each_size),
        cmocka_unit_test(slabs_are_what_the_predictor_glimpses),
        cmocka_unit_test(a_run_that_is_too_tall_is_cut_in_pieces),
        cmocka_unit_test(tiles_at_the_end_of_the_world_are_sound),
        cmocka_unit_test(a_tile_with_too_many_names_is_not_sent),
        cmocka_unit_test(what_is_hidden_is_left_out),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
