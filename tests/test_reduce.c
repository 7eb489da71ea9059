#include "base/numbers.h"
#include "support/sections.h"
#include "terrain/draft.h"
#include "terrain/reduce_cell.h"

enum { WIDTH = YD_SECTION_WIDTH };

/* The slow twin of the reducer: every cell on its own, with no vectors and no memo. */

typedef struct plain_section {
    yd_cell cells[YD_SECTION_CELLS];
    uint8_t lights[YD_SECTION_CELLS];
} plain_section;

static void reduce_one_slowly(const yd_section *const children[YD_OCTANTS], int level, int at,
                              plain_section *out) {
    static const yd_cell unknown = {};
    yd_group group = {.size = 1 << (level - 1)};
    int day = 0;
    int night = 0;
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        int x = 2 * yd_cell_coordinate(at, YD_X) + yd_octant_half(octant, YD_X);
        int y = 2 * yd_cell_coordinate(at, YD_Y) + yd_octant_half(octant, YD_Y);
        int z = 2 * yd_cell_coordinate(at, YD_Z) + yd_octant_half(octant, YD_Z);
        const yd_section *child = children[x / WIDTH + 2 * (y / WIDTH) + 4 * (z / WIDTH)];
        int cell = yd_cell_at(x % WIDTH, y % WIDTH, z % WIDTH);
        uint8_t light = child ? *yd_section_lights(child, cell) : 0;
        group.cells[octant] = child ? yd_section_cell(child, cell) : &unknown;
        group.dark |= (unsigned)(y % 2 == 0 && light == 0) << (x % 2 + 2 * (z % 2));
        day = yd_max(day, yd_light_by_day(light));
        night = yd_max(night, yd_light_by_night(light));
    }
    out->cells[at] = yd_reduce_cell(&group);
    out->lights[at] = (uint8_t)(day | night << 4);
}

static yd_cell settle_slowly(const plain_section *section, int at) {
    const yd_cell *cell = &section->cells[at];
    for (int side = 0; side < YD_SIDES && yd_cell_has_ledge(cell); side++) {
        int axis = yd_side_axis(side);
        int beyond = yd_cell_coordinate(at, axis) + yd_side_sign(side);
        if (axis != YD_Y && beyond >= 0 && beyond < WIDTH &&
            yd_ledge_leans_on(cell, side, cell + yd_side_sign(side) * yd_cell_stride(axis))) {
            return yd_ledge_settle(cell);
        }
    }
    return *cell;
}

static void compare_with_twin(landscape *land, yd_key key) {
    static plain_section slow;
    const yd_section *children[YD_OCTANTS];
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        children[octant] = section_of(land, yd_key_child(key, octant));
    }
    for (int at = 0; at < YD_SECTION_CELLS; at++) {
        reduce_one_slowly(children, key.level, at, &slow);
    }
    const yd_section *fast = section_of(land, key);
    for (int at = 0; at < YD_SECTION_CELLS; at++) {
        yd_cell expected = settle_slowly(&slow, at);
        assert_memory_equal(yd_section_cell(fast, at), &expected, sizeof expected);
        assert_int_equal(*yd_section_lights(fast, at), slow.lights[at]);
    }
    yd_section_release(fast);
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_section_release(children[octant]);
    }
}

TEST(the_reducer_agrees_with_its_twin) {
    for (int seed = 0; seed < 4; seed++) {
        reshuffle_jumble((uint64_t)seed);
        yd_key key = {{seed, -(seed & 1), 0}, 1 + seed / 2};
        compare_with_twin(jumble, key);
        compare_with_twin(rolling_hills, key);
    }
}

/* Scenes, each within the first cells of a level 3 section, where a cell is 8 nodes wide. */

static test_node showcase(int x, int y, int z, uint8_t *light) {
    *light = YD_SUNLIGHT;
    if (x >= 128 || y >= 64 || z >= 32 || (x >= 112 && y >= 16)) {
        *light = 0;
        return IGNORE;
    }
    bool sea = x >= 16 && x < 32;
    if (y <= 10) {
        test_node top = sea ? WATER : GRASS;
        return y == 10 ? top : STONE;
    }
    bool crown = x >= 32 && x < 48 && y >= 21 && y < 24;
    bool trunk = x == 35 && z == 11 && y < 21;
    bool bridge = x >= 48 && x < 64 && y == 14;
    bool wall = x == 75 && y < 30;
    bool pole = x == 92 && z == 12 && y < 40;
    if (x == 100 && y == 12 && z == 12) {
        *light = 0xCF;
    }
    if (crown || trunk) {
        return crown ? LEAVES : TRUNK;
    }
    return bridge || wall || pole ? STONE : AIR;
}

static const yd_section *scenes;

static const yd_cell *cell_around(int x, int y) {
    return yd_section_cell(scenes, yd_cell_at(x / 8, y / 8, 1));
}

TEST(ground_keeps_its_height_and_its_grass) {
    assert_int_equal(cell_around(0, 0)->ground_top, 8);
    assert_int_equal(cell_around(0, 10)->ground_top, 3);
    assert_int_equal(yd_material_name(cell_around(0, 10)->ground), name_of(GRASS));
}

TEST(a_shallow_sea_stays_sea) {
    assert_int_equal(cell_around(16, 10)->ground_top, 2);
    assert_int_equal(cell_around(16, 10)->liquid_top, 3);
    assert_int_equal(yd_material_name(cell_around(16, 10)->liquid), name_of(WATER));
}

TEST(crowns_and_bridges_float) {
    const yd_cell *crown = cell_around(35, 21);
    assert_int_equal(yd_material_name(crown->span), name_of(LEAVES));
    assert_in_range(crown->span_bottom, 4, 5); /* it may take in the very top of the trunk */
    assert_int_equal(crown->span_top, 8);
    assert_int_equal(crown->ground_top, 0);
    const yd_cell *bridge = cell_around(50, 14);
    assert_int_equal(bridge->ground_top, 3);
    assert_int_equal(bridge->span_bottom, 6);
    assert_int_equal(bridge->span_top, 7);
}

TEST(thin_things_neither_vanish_nor_swell) {
    const yd_cell *wall = cell_around(75, 20);
    assert_int_equal(wall->span_top - wall->span_bottom, 8);
    assert_int_equal(wall->footprint[0], yd_extent(1, 2));
    assert_int_equal(wall->footprint[1], YD_WHOLE_EXTENT);
    const yd_cell *pole = cell_around(92, 20);
    assert_int_equal(pole->span_top - pole->span_bottom, 8);
    assert_int_equal(pole->footprint[0], yd_extent(2, 3));
    assert_int_equal(pole->footprint[1], yd_extent(2, 3));
    assert_in_range(pole->coverage, 3, 5);
}

TEST(unknown_is_not_air_and_a_lamp_is_not_lost) {
    assert_true(yd_cell_known(cell_around(0, 40)));
    assert_false(yd_cell_has_matter(cell_around(0, 40)));
    assert_false(yd_cell_known(cell_around(120, 40)));
    assert_int_equal(*yd_section_lights(scenes, yd_cell_at(100 / 8, 1, 1)), 0xCF);
}

TEST(snow_caps_ground_and_crowns_and_leaves_them_their_sides) {
    yd_cell snow = yd_cell_of_node(YD_CAP, yd_material_of(9, 0));
    for (yd_class kind = YD_LEAVES; kind <= YD_SOLID; kind += YD_SOLID - YD_LEAVES) {
        yd_cell body = yd_cell_of_node(kind, yd_material_of(8, 0));
        yd_group group = {.size = 1};
        for (int octant = 0; octant < YD_OCTANTS; octant++) {
            group.cells[octant] = yd_octant_half(octant, YD_Y) ? &snow : &body;
        }
        yd_cell cell = yd_reduce_cell(&group);
        assert_int_equal(yd_material_name(cell.ground | cell.span), 8);
        assert_int_equal(cell.cap, snow.cap);
        assert_true(cell.flags & (kind == YD_SOLID ? YD_CELL_CAPPED_GROUND : YD_CELL_CAPPED_SPAN));
    }
}

/* As when the ground that it stands on is the top of the section below. */
TEST(a_section_with_only_a_plant_is_drawn) {
    yd_draft *draft = yd_draft_create();
    for (yd_class kind = YD_EMPTY; kind <= YD_PLANT; kind++) {
        yd_cell cell = yd_cell_of_node(kind, yd_material_of(1, 0));
        yd_draft_clear(draft);
        draft->indices[0] = yd_draft_intern(draft, &cell);
        draft->lights[0] = YD_SUNLIGHT;
        const yd_section *section = yd_draft_finish_leaf(draft);
        assert_int_equal(yd_summary_is_drawn(section->summary), kind == YD_PLANT);
        yd_section_release(section);
    }
    yd_draft_destroy(draft);
}

static bool encloses(const yd_cell *cell, int x, int y, int z) {
    bool in_span = y >= cell->span_bottom && y < cell->span_top;
    for (int i = 0; i < 2; i++) {
        int quarter = (i ? z : x) * YD_QUARTERS / 2;
        in_span &= quarter >= yd_extent_low(cell->footprint[i]) &&
                   quarter < yd_extent_high(cell->footprint[i]);
    }
    return in_span || y < cell->ground_top || y < cell->liquid_top;
}

/* This is what keeps the sky from showing through coarse terrain. */
TEST(level_1_encloses_every_node) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        reshuffle_jumble(seed);
        const yd_section *section = section_of(jumble, (yd_key){.level = 1});
        for (int node = 0; node < 64 * 64 * 64; node++) {
            int x = node % 64;
            int y = node / 64 % 64;
            int z = node / 4096;
            uint8_t light;
            test_node kind = jumble(x, y, z, &light);
            const yd_cell *cell = yd_section_cell(section, yd_cell_at(x / 2, y / 2, z / 2));
            assert_true(kind == AIR || kind == IGNORE || encloses(cell, x % 2, y % 2, z % 2));
        }
        yd_section_release(section);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reducer_agrees_with_its_twin),
        cmocka_unit_test(ground_keeps_its_height_and_its_grass),
        cmocka_unit_test(a_shallow_sea_stays_sea),
        cmocka_unit_test(crowns_and_bridges_float),
        cmocka_unit_test(thin_things_neither_vanish_nor_swell),
        cmocka_unit_test(unknown_is_not_air_and_a_lamp_is_not_lost),
        cmocka_unit_test(a_section_with_only_a_plant_is_drawn),
        cmocka_unit_test(snow_caps_ground_and_crowns_and_leaves_them_their_sides),
        cmocka_unit_test(level_1_encloses_every_node),
    };
    scenes = section_of(showcase, (yd_key){.level = 3});
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    yd_section_release(scenes);
    return failures;
}
