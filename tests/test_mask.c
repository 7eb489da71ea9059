/* The mask's rows of bits, against a twin that goes node by node, and what is made of names. */
#include "support/testing.h"

#include "base/numbers.h"
#include "serve/rules.h"

/* A scene is a part of the mask's volume, as tall as it is. The rest is unknown. */
enum {
    BLOCKS_X = 3,
    BLOCKS_Z = 2,
    WIDTH = BLOCKS_X * YD_BLOCK_WIDTH,
    HEIGHT = YD_MASK_HEIGHT * YD_BLOCK_WIDTH,
    DEPTH = BLOCKS_Z * YD_BLOCK_WIDTH,
    NODES = WIDTH * HEIGHT * DEPTH,
    BLOCKS = NODES / YD_BLOCK_NODES,
    SCENES = 12,
    UNREACHED = 255,
    NOWHERE = -1,
};

typedef enum node_kind : uint8_t { UNKNOWN, OPAQUE, CLEAR } node_kind;

static struct {
    int first[3]; /* its lowest node, in the world */
    node_kind kinds[NODES];
    bool sunlit[NODES];
    yd_area area;

    /* The twin's */
    bool sun[NODES], visible[NODES];
    uint8_t steps[NODES]; /* from the sky */
} scene;

static const int sizes[3] = {WIDTH, HEIGHT, DEPTH};
static const int strides[3] = {HEIGHT, 1, HEIGHT *WIDTH};

static int node_at(int x, int y, int z) { return x * strides[0] + y + z * strides[2]; }
static int coordinate(int node, int axis) { return node / strides[axis] % sizes[axis]; }

static int beside(int node, int side, int distance) {
    int axis = yd_side_axis(side);
    int along = coordinate(node, axis) + yd_side_sign(side) * distance;
    return along < 0 || along >= sizes[axis] ? NOWHERE
                                             : node + yd_side_sign(side) * distance * strides[axis];
}

static bool is_node(int node) { return node >= 0 && node < NODES; }

static int corner_of(int block) {
    return YD_BLOCK_WIDTH * node_at(block / YD_MASK_HEIGHT % BLOCKS_X, block % YD_MASK_HEIGHT,
                                    block / YD_MASK_HEIGHT / BLOCKS_X);
}

static int within_block(int corner, int i) {
    return corner + node_at(i % 16, i / 16 % 16, i / 256);
}

static yd_node_position in_world(int node) {
    yd_node_position position;
    for (int axis = 0; axis < 3; axis++) {
        position.at[axis] = scene.first[axis] + coordinate(node, axis);
    }
    return position;
}

static bool is_in_area(int node) {
    yd_node_position position = in_world(node);
    bool inside = true;
    for (int axis = 0; axis < 3; axis++) {
        inside &=
            position.at[axis] >= scene.area.low[axis] && position.at[axis] <= scene.area.high[axis];
    }
    return inside;
}

/* Scenes */

static void fill_box(const int low[3], const int size[3], node_kind kind, bool sunlit) {
    for (int z = low[2]; z < yd_min(low[2] + size[2], DEPTH); z++) {
        for (int x = low[0]; x < yd_min(low[0] + size[0], WIDTH); x++) {
            for (int y = low[1]; y < yd_min(low[1] + size[1], HEIGHT); y++) {
                scene.kinds[node_at(x, y, z)] = kind;
                scene.sunlit[node_at(x, y, z)] = sunlit;
            }
        }
    }
}

static void add_boxes(int count, int largest, int top, int grain) {
    for (int i = 0; i < count; i++) {
        int low[3] = {chance(WIDTH), chance(top), chance(DEPTH)};
        int size[3];
        for (int axis = 0; axis < 3; axis++) {
            low[axis] -= low[axis] % grain;
            size[axis] = grain * (1 + chance(chance(3) ? 2 : largest / grain));
        }
        fill_box(low, size, (node_kind)yd_min((chance(6) + 1) / 2, CLEAR), chance(5) == 0);
    }
}

static void make_scene(yd_mask *mask) {
    static const int offsets[] = {0, 4, YD_MASK_WIDTH - BLOCKS_X};
    int cluster[3] = {chance(5) - 2, chance(3) - 2 + chance(2), chance(5) - 2};
    for (int axis = 0; axis < 3; axis++) {
        mask->first.at[axis] = cluster[axis] * YD_MASK_INNER - YD_MASK_MARGIN;
        int offset = axis == YD_Y ? 0 : offsets[chance(3)];
        scene.first[axis] = (mask->first.at[axis] + offset) * YD_BLOCK_WIDTH;
    }
    int ground = 40 + chance(80);
    int shade = chance(4) ? chance(50) : HEIGHT;
    fill_box((int[]){0, 0, 0}, sizes, CLEAR, true);
    fill_box((int[]){0, 0, 0}, (int[]){WIDTH, ground + shade, DEPTH}, CLEAR, false);
    fill_box((int[]){0, 0, 0}, (int[]){WIDTH, ground, DEPTH}, OPAQUE, false);
    add_boxes(10, 48, HEIGHT, YD_BLOCK_WIDTH);
    add_boxes(chance(300), 40, ground + 20, 1);
    for (int axis = 0; axis < 3; axis++) {
        scene.area.low[axis] = scene.first[axis] - 5 + chance(axis == YD_Y ? ground + 30 : 30);
        scene.area.high[axis] = scene.area.low[axis] + chance(30);
    }
}

static bool bit_of(const yd_node_bits *bits, yd_node_position node) {
    return bits->layers[node.at[YD_Y] & 15][node.at[YD_Z] & 15] >> (node.at[YD_X] & 15) & 1;
}

static void set_bit(yd_node_bits *bits, yd_node_position node, bool value) {
    bits->layers[node.at[YD_Y] & 15][node.at[YD_Z] & 15] |=
        (uint16_t)(value << (node.at[YD_X] & 15));
}

static void load_scene(yd_mask *mask) {
    memset(mask->blocks, 0, sizeof mask->blocks);
    for (int node = 0; node < NODES; node++) {
        yd_node_position position = in_world(node);
        yd_block_sights *sights = &mask->blocks[yd_mask_find(mask, yd_block_around(position))];
        set_bit(&sights->known, position, scene.kinds[node] != UNKNOWN);
        set_bit(&sights->clear, position, scene.kinds[node] == CLEAR);
        set_bit(&sights->sunlit, position, scene.sunlit[node]);
    }
}

/* The twin */

static bool block_is_all(int corner, node_kind kind) {
    for (int i = 0; i < YD_BLOCK_NODES; i++) {
        if (scene.kinds[within_block(corner, i)] != kind) {
            return false;
        }
    }
    return true;
}

static void twin_find_sunlight(void) {
    for (int foot = 0; foot < NODES; foot += HEIGHT) {
        bool roofed = false;
        for (int node = foot + HEIGHT - 1; node >= foot; node--) {
            roofed = scene.kinds[node] == CLEAR ? roofed : scene.kinds[node] != UNKNOWN;
            scene.sun[node] = scene.kinds[node] == CLEAR && scene.sunlit[node] && !roofed;
        }
    }
}

static bool twin_is_open(int corner) {
    int above = beside(corner, YD_UP, YD_BLOCK_WIDTH);
    if (in_world(corner).at[YD_Y] >= 0 && (above == NOWHERE || block_is_all(above, UNKNOWN))) {
        return true;
    }
    for (int i = 0; i < YD_BLOCK_NODES; i++) {
        for (int side = 0; side < YD_SIDES; side++) {
            int other = beside(within_block(corner, i), side, 1);
            if (is_node(other) && scene.sun[other]) {
                return true;
            }
        }
    }
    return false;
}

static void twin_add_open_blocks(void) {
    bool waiting[BLOCKS];
    for (int block = 0; block < BLOCKS; block++) {
        waiting[block] = block_is_all(corner_of(block), CLEAR);
    }
    for (bool grew = true; grew;) {
        grew = false;
        for (int block = BLOCKS - 1; block >= 0; block--) {
            if (waiting[block] && twin_is_open(corner_of(block))) {
                for (int i = 0; i < YD_BLOCK_NODES; i++) {
                    scene.sun[within_block(corner_of(block), i)] = true;
                }
                waiting[block] = false;
                grew = true;
            }
        }
    }
}

static void twin_let_fall(void) {
    for (int foot = 0; foot < NODES; foot += HEIGHT) {
        int fallen = HEIGHT;
        for (int node = foot + HEIGHT - 1; node >= foot; node--) {
            fallen = scene.kinds[node] == CLEAR ? fallen + 1 : HEIGHT;
            fallen = scene.sun[node] ? 0 : fallen;
            scene.steps[node] = fallen <= YD_MASK_FALL_NODES ? 0 : UNREACHED;
        }
    }
}

static void twin_flood(void) {
    for (int step = 0; step < YD_MASK_FLOOD_NODES; step++) {
        for (int node = 0; node < NODES; node++) {
            for (int side = 0; scene.steps[node] == step && side < YD_SIDES; side++) {
                int other = beside(node, side, 1);
                if (is_node(other) && scene.kinds[other] == CLEAR &&
                    scene.steps[other] == UNREACHED) {
                    scene.steps[other] = (uint8_t)(step + 1);
                }
            }
        }
    }
}

static void twin_show_walls(int node) {
    for (int side = 0; side < YD_SIDES; side++) {
        int other = beside(node, side, 1);
        if (is_node(other) && scene.kinds[other] == OPAQUE) {
            scene.visible[other] = true;
        }
    }
}

static void run_twin(void) {
    for (int node = 0; node < NODES; node++) {
        scene.kinds[node] = is_in_area(node) ? OPAQUE : scene.kinds[node];
        scene.visible[node] = false;
    }
    twin_find_sunlight();
    twin_add_open_blocks();
    twin_let_fall();
    twin_flood();
    for (int node = 0; node < NODES; node++) {
        if (scene.steps[node] != UNREACHED) {
            scene.visible[node] = true;
            twin_show_walls(node);
        }
    }
}

static bool is_in_cluster(const yd_mask *mask, yd_block_position block) {
    bool inside = true;
    for (int axis = 0; axis < 3; axis++) {
        int along = block.at[axis] - mask->first.at[axis] - YD_MASK_MARGIN;
        inside &= along >= 0 && along < YD_MASK_INNER;
    }
    return inside;
}

/* Returns how many nodes of the cluster only the flood has reached. */
static int compare_with_twin(const yd_mask *mask) {
    int flooded = 0;
    for (int node = 0; node < NODES; node++) {
        yd_node_position position = in_world(node);
        if (!is_in_cluster(mask, yd_block_around(position))) {
            continue;
        }
        int block = yd_mask_find(mask, yd_block_around(position));
        bool known = scene.kinds[node] != UNKNOWN && !is_in_area(node);
        if (bit_of(&mask->blocks[block].known, position) != known ||
            bit_of(&mask->visible[block], position) != (known && scene.visible[node])) {
            fail_msg("they differ at %d %d %d", position.at[0], position.at[1], position.at[2]);
        }
        flooded += scene.steps[node] > 0 && scene.steps[node] != UNREACHED;
    }
    return flooded;
}

TEST(the_mask_agrees_with_its_twin) {
    yd_mask *mask = YD_NEW(yd_mask, 1);
    int flooded = 0;
    for (int seed = 1; seed <= SCENES; seed++) {
        seed_chance((uint64_t)seed);
        make_scene(mask);
        load_scene(mask);
        yd_mask_run(mask, &scene.area, 1);
        run_twin();
        flooded += compare_with_twin(mask);
    }
    assert_true(flooded > 10000);
    free(mask);
}

/* Names */

static yd_node_facts facts_of(const yd_serve_rules *rules, const char *name) {
    return yd_facts_of(rules, yd_string_of(name));
}

TEST(names_are_guessed_without_rules) {
    static const struct {
        const char *name;
        yd_sight sight;
        bool hidden;
    } cases[] = {
        {"air", YD_SIGHT_CLEAR, false},
        {"default:river_water_source", YD_SIGHT_CLEAR, false},
        {"default:obsidian_glass", YD_SIGHT_CLEAR, false},
        {"default:lava_source", YD_SIGHT_OPAQUE, false},
        {"doors:door_glass_a", YD_SIGHT_PARTIAL, false},
        {"doors:trapdoor", YD_SIGHT_PARTIAL, false},
        {"mcl_core:dirt_with_grass", YD_SIGHT_OPAQUE, false},
        {"some:shore_core", YD_SIGHT_OPAQUE, false},
        {"default:stone_with_mese", YD_SIGHT_OPAQUE, true},
        {"mcl_nether:quartz_ore", YD_SIGHT_OPAQUE, true},
        {"mcl_deepslate:deepslate_with_diamond", YD_SIGHT_OPAQUE, true},
        {"technic:mineral_uranium", YD_SIGHT_OPAQUE, true},
    };
    yd_serve_rules rules = yd_serve_rules_default();
    for (size_t i = 0; i < YD_COUNT(cases); i++) {
        yd_node_facts facts = facts_of(&rules, cases[i].name);
        if (facts.sight != cases[i].sight || facts.hidden != cases[i].hidden) {
            fail_msg("%s is guessed wrongly", cases[i].name);
        }
    }
}

static const char some_rules[] = "yonder 1\ngoanna 1\nsaves 2.5\narea -5 0 1 5 0 9\n"
                                 "node a:glass 0 1 opaque\nhide a:gem\nnovelty 1\n";

static bool load(const char *text, yd_serve_rules *rules, yd_error *error) {
    return yd_serve_rules_load(scratch_file("rules", text), rules, error);
}

TEST(rules_overrule_guesses_however_the_file_was_saved) {
    yd_serve_rules rules;
    yd_serve_rules uploaded;
    yd_error error;
    assert_ok(load(some_rules, &rules, &error), error);
    assert_true(rules.goanna && rules.saves_s == 2.5 && rules.areas.items[0].low[0] == -5);
    assert_int_equal(facts_of(&rules, "a:glass").sight, YD_SIGHT_OPAQUE);
    assert_true(facts_of(&rules, "a:gem").hidden && facts_of(&rules, "a:tin_ore").hidden);
    assert_ok(load("\xEF\xBB\xBFyonder 1\r\n\r\nhide a:gem\r\nnode a:glass 0 1 opaque\r\n"
                   "area -5 0 1 5 0 9",
                   &uploaded, &error),
              error);
    assert_int_equal(uploaded.hash, rules.hash);
    yd_serve_rules_destroy(&uploaded);
    yd_serve_rules_destroy(&rules);
}

TEST(malformed_rules_are_refused) {
    static const char *const cases[][2] = {
        {"", "yonder 1"},
        {"yonder 2\n", "yonder 1"},
        {"yonder 1\narea 0 0 0 1 1\n", "rules:2"},
        {"yonder 1\narea 0 5 0 1 1 1\n", "rules:2"},
        {"yonder 1\narea 0 0 0 1 1 1e30\n", "rules:2"},
        {"yonder 1\n\nnode a:b 0 1 misty\n", "rules:3"},
        {"yonder 1\nhide\n", "rules:2"},
    };
    for (size_t i = 0; i < YD_COUNT(cases); i++) {
        yd_serve_rules rules;
        yd_error error;
        assert_false(load(cases[i][0], &rules, &error));
        assert_mentions(error.message, cases[i][1]);
        yd_serve_rules_destroy(&rules);
    }
}

TEST(rules_survive_every_truncation_and_altered_bytes) {
    seed_chance(1);
    for (size_t at = 0; at < 2 * strlen(some_rules); at++) {
        char text[sizeof some_rules];
        memcpy(text, some_rules, sizeof text);
        text[at / 2] = (char)(at % 2 ? 1 + chance(255) : 0);
        yd_serve_rules rules;
        yd_error error;
        if (!load(text, &rules, &error)) {
            assert_mentions(error.message, "rules");
        }
        yd_serve_rules_destroy(&rules);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mask_agrees_with_its_twin),
        cmocka_unit_test(names_are_guessed_without_rules),
        cmocka_unit_test(rules_overrule_guesses_however_the_file_was_saved),
        cmocka_unit_test(malformed_rules_are_refused),
        cmocka_unit_test(rules_survive_every_truncation_and_altered_bytes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
