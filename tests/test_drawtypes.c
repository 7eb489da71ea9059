/* The faces of each drawtype. tests/test_stock.sh compares their look with the stock client's. */
#include "looks/drawtypes.h"
#include "luanti/facing.h"
#include "support/testing.h"

#include <cglm/vec3.h>

enum { X, Y, Z };
enum { FIXED = 1, WALL_MOUNTED, LEVELED, CONNECTED };

static yd_nodes *nodes;
static yd_surroundings scene;
static yd_facets facets;
static yd_bytes boxes;

static const yd_node_def stone = {.scale = 1};

static yd_node_def def_of(int drawtype, int param2_kind) {
    return (yd_node_def){.drawtype = (uint8_t)drawtype,
                         .param2_kind = (uint8_t)param2_kind,
                         .alpha_mode = YD_ALPHA_OPAQUE,
                         .scale = 1};
}

static void write_zeroes(yd_bytes *out, size_t count) {
    memset(yd_bytes_extend(out, count), 0, count);
}

/* An entry of NODEDEF for one form of water, whose id is its drawtype. */
static void write_water(yd_bytes *out, const char *name, size_t drawtype) {
    enum { TILE_BYTES = 6 };
    yd_bytes entry = {};
    yd_write_u8(&entry, 13);
    yd_write_string(&entry, yd_string_of(name));
    write_zeroes(&entry, 4);
    yd_write_u8(&entry, drawtype);
    write_zeroes(&entry, 6);
    for (size_t lists = 2; lists > 0; lists--) {
        yd_write_u8(&entry, YD_TILES);
        write_zeroes(&entry, lists * YD_TILES * TILE_BYTES);
    }
    write_zeroes(&entry, 30);
    yd_write_string(&entry, yd_string_of("flowing"));
    yd_write_string(&entry, yd_string_of("source"));
    write_zeroes(&entry, 100);
    yd_write_u16(out, drawtype);
    yd_write_string(out, yd_string_of_bytes(&entry));
    free(entry.items);
}

static yd_nodes *define_water(void) {
    yd_bytes entries = {};
    write_water(&entries, "source", YD_DRAW_LIQUID);
    write_water(&entries, "flowing", YD_DRAW_FLOWING_LIQUID);
    yd_bytes message = {};
    yd_write_u8(&message, 1);
    yd_write_u16(&message, 2);
    yd_write_long_string(&message, yd_string_of_bytes(&entries));
    free(entries.items);
    return yd_must(yd_nodes_read(message));
}

static const yd_node_def *def_named(const char *name) {
    uint16_t id = 0;
    assert_true(yd_nodes_find(nodes, yd_string_of(name), &id));
    return yd_nodes_get(nodes, id);
}

static void put(int x, int y, int z, const yd_node_def *def, int param2) {
    scene.around[x + 1][y + 1][z + 1] = (yd_placed_node){def, (uint8_t)param2};
}

static void clear_scene(void) {
    scene = (yd_surroundings){.nodes = nodes};
    for (int i = 0; i < 27; i++) {
        put(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1, yd_nodes_get(nodes, YD_AIR_ID), 0);
    }
}

static size_t draw(const yd_node_def *def, int param2) {
    put(0, 0, 0, def, param2);
    facets.count = 0;
    yd_draw_node(&scene, &facets);
    return facets.count;
}

/* Good until the next call. */
static yd_reader one_box(int kind, yd_cuboid box) {
    boxes.count = 0;
    yd_write_u8(&boxes, 6);
    yd_write_u8(&boxes, (size_t)kind);
    yd_write_u16(&boxes, 1);
    for (int i = 0; i < 6; i++) {
        yd_write_f32(&boxes, (float)(i < 3 ? box.low[i] : box.high[i - 3]) * 10);
    }
    return yd_reader_of(yd_string_of_bytes(&boxes));
}

static void assert_extent(int axis, float low, float high) {
    float least = INFINITY;
    float most = -INFINITY;
    for (size_t i = 0; i < 4 * facets.count; i++) {
        least = fminf(least, facets.items[i / 4].corners[i % 4].at[axis]);
        most = fmaxf(most, facets.items[i / 4].corners[i % 4].at[axis]);
    }
    assert_close(least, low, 1e-3);
    assert_close(most, high, 1e-3);
}

static void assert_sound(yd_facet facet) {
    assert_in_range(facet.slot, 0, YD_SLOTS - 1);
    for (int i = 0; i < 4; i++) {
        const yd_corner *corner = &facet.corners[i];
        for (int axis = 0; axis < 3; axis++) {
            assert_true(fabsf(corner->at[axis]) <= YD_DRAWN_REACH_NODES);
        }
        assert_true(fabsf(corner->uv[0]) < 16 && fabsf(corner->uv[1]) < 16);
    }
    vec3 diagonals[2];
    vec3 front;
    glm_vec3_sub(facet.corners[2].at, facet.corners[0].at, diagonals[0]);
    glm_vec3_sub(facet.corners[3].at, facet.corners[1].at, diagonals[1]);
    glm_vec3_cross(diagonals[0], diagonals[1], front);
    assert_true(glm_vec3_norm(front) > 0);
    if (glm_vec3_norm(facet.normal) > 0) {
        assert_close(glm_vec3_norm(facet.normal), 1, 1e-4);
        assert_true(glm_vec3_dot(front, facet.normal) > 0.999F * glm_vec3_norm(front));
    }
}

static bool same_corner(const yd_corner *a, const yd_corner *b) {
    return a->at[X] == b->at[X] && a->at[Y] == b->at[Y] && a->at[Z] == b->at[Z] &&
           a->uv[0] == b->uv[0] && a->uv[1] == b->uv[1];
}

static bool was_drawn(int slot, const yd_corner *corner) {
    for (size_t i = 0; i < 4 * facets.count; i++) {
        const yd_facet *facet = &facets.items[i / 4];
        if (facet->slot == slot && same_corner(&facet->corners[i % 4], corner)) {
            return true;
        }
    }
    return false;
}

/* As Luanti's lua_api.md defines facedir, a quarter turn at a time. */
static void turn_slowly(float at[3], int facedir) {
    static const int tilts[][2] = {{X, 0}, {Z, 1}, {Z, 3}, {X, 1}, {X, 3}, {X, 2}};
    int spins = facedir % 4;
    for (int quarter = 0; quarter < spins + tilts[facedir / 4][1]; quarter++) {
        int from = quarter < spins ? Z : Y;
        int to = quarter < spins ? X : tilts[facedir / 4][0];
        float along = at[from];
        at[from] = -at[to];
        at[to] = along;
    }
}

TEST(every_facedir_carries_the_textures_round_with_the_shape) {
    clear_scene();
    yd_node_def def = def_of(YD_DRAW_NODEBOX, YD_PARAM2_FACEDIR);
    def.node_box = one_box(FIXED, (yd_cuboid){{-0.5, -0.25, 0}, {0.25, 0.5, 0.375}});
    yd_facet upright[6];
    assert_int_equal(draw(&def, 0), 6);
    memcpy(upright, facets.items, sizeof upright);
    for (int facedir = 0; facedir < 24; facedir++) {
        assert_int_equal(draw(&def, facedir), 6);
        for (int i = 0; i < 24; i++) {
            yd_corner expected = upright[i / 4].corners[i % 4];
            turn_slowly(expected.at, facedir);
            assert_true(was_drawn(upright[i / 4].slot, &expected));
        }
        for (int way = 0; way < YD_WAYS; way++) {
            assert_int_equal(yd_tile_toward(&def, (uint8_t)facedir, way).tile,
                             facets.items[way].slot);
        }
    }
    assert_int_equal(yd_tile_toward(&def, 1, YD_PLUS_Y).quarters, 3);
}

TEST(models_are_turned_and_scaled_and_a_broken_one_is_a_cube) {
    clear_scene();
    yd_facet triangle = {.corners = {{{0, 0.5F, 0.25F}, {40, 40}},
                                     {{0.5F, 0, 0.25F}, {40.5F, 40.5F}},
                                     {{0, 0, 0.25F}, {40, 40.5F}},
                                     {{0, 0, 0.25F}, {40, 40.5F}}},
                         .normal = {0, 0, -1},
                         .slot = 7};
    yd_node_def def = def_of(YD_DRAW_MESH, YD_PARAM2_FACEDIR);
    def.scale = 2;
    assert_int_equal(draw(&def, 0), 6);
    scene.model = &(yd_facets){&triangle, 1, 1};
    for (int facedir = 0; facedir < 24; facedir++) {
        yd_corner expected = {{1, 0, 0.5F}, {0.5F, 0.5F}};
        turn_slowly(expected.at, facedir);
        assert_int_equal(draw(&def, facedir), 1);
        assert_true(was_drawn(5, &expected) && facets.items[0].two_sided);
        assert_sound(facets.items[0]);
    }
    def.param2_kind = YD_PARAM2_DEGROTATE;
    draw(&def, 60);
    assert_extent(X, -0.5F, -0.5F);
    assert_extent(Z, 0, 1);
}

TEST(neighbours_hide_faces) {
    static const struct {
        int drawtype;
        size_t alone, on_stone, beside_itself, under_and_beside_unknown;
    } cases[] = {
        {YD_DRAW_NORMAL, 6, 5, 5, 5},           {YD_DRAW_LIQUID, 6, 5, 5, 5},
        {YD_DRAW_GLASSLIKE, 6, 5, 5, 6},        {YD_DRAW_FRAMED_GLASS_OPTIONAL, 6, 5, 5, 6},
        {YD_DRAW_ALLFACES, 6, 5, 6, 6},         {YD_DRAW_NODEBOX, 6, 5, 5, 6},
        {YD_DRAW_FRAMED_GLASS, 78, 74, 53, 78}, {YD_DRAW_FENCELIKE, 6, 6, 18, 6},
    };
    for (size_t i = 0; i < YD_COUNT(cases); i++) {
        yd_node_def def = def_of(cases[i].drawtype, YD_PARAM2_NONE);
        clear_scene();
        assert_int_equal(draw(&def, 0), cases[i].alone);
        put(0, -1, 0, &stone, 0);
        assert_int_equal(draw(&def, 0), cases[i].on_stone);
        clear_scene();
        put(1, 0, 0, &def, 0);
        assert_int_equal(draw(&def, 0), cases[i].beside_itself);
        put(1, 0, 0, nullptr, 0);
        put(0, 1, 0, nullptr, 0);
        assert_int_equal(draw(&def, 0), cases[i].under_and_beside_unknown);
    }
}

TEST(boxes_may_be_flat_leveled_or_long) {
    clear_scene();
    yd_node_def def = def_of(YD_DRAW_NODEBOX, YD_PARAM2_LEVELED);
    def.node_box = one_box(FIXED, (yd_cuboid){{-3, 0, -0.5}, {100, 0, 0.5}});
    assert_int_equal(draw(&def, 0), 2);
    assert_extent(X, -3, 8);
    def.node_box = one_box(LEVELED, (yd_cuboid){{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}});
    draw(&def, 16);
    assert_extent(Y, -0.5F, -0.25F);
}

TEST(a_tile_that_is_aligned_to_the_world_runs_on_from_node_to_node) {
    clear_scene();
    yd_node_def def = def_of(YD_DRAW_NORMAL, YD_PARAM2_FACEDIR);
    def.tiles[0].world_nodes = 4;
    scene.position = (yd_node_position){{-3, 0, 6}};
    draw(&def, 1);
    assert_true(was_drawn(0, &(yd_corner){{-0.5F, 0.5F, 0.5F}, {0.25F, 0.25F}}));
    assert_true(was_drawn(0, &(yd_corner){{0.5F, 0.5F, -0.5F}, {0.5F, 0.5F}}));
}

TEST(plants_grow_away_from_their_roots) {
    clear_scene();
    yd_node_def def = def_of(YD_DRAW_ROOTED_PLANT, YD_PARAM2_LEVELED);
    assert_int_equal(draw(&def, 255), 2);
    assert_int_equal(facets.items[0].slot, YD_FIRST_SPECIAL_SLOT);
    assert_extent(Y, 0.5F, 0.5F + 255.0F / 16);
    assert_int_equal(draw(&def, 0), 0);
    def.param2_kind = YD_PARAM2_WALLMOUNTED;
    draw(&def, YD_PLUS_X);
    assert_extent(X, -1.5F, -0.5F);
    draw(&def, YD_PLUS_Y);
    assert_extent(Y, -1.5F, -0.5F);
}

TEST(signs_and_torches_are_against_their_walls) {
    clear_scene();
    yd_node_def sign = def_of(YD_DRAW_SIGNLIKE, YD_PARAM2_WALLMOUNTED);
    yd_node_def torch = def_of(YD_DRAW_TORCHLIKE, YD_PARAM2_WALLMOUNTED);
    torch.scale = 0.5F;
    for (int wall = 0; wall < YD_WAYS; wall++) {
        float toward = (float)yd_way_sign(wall);
        draw(&sign, wall);
        assert_extent(yd_way_axis(wall), toward * 7 / 16, toward * 7 / 16);
        draw(&torch, wall);
        assert_extent(yd_way_axis(wall), fminf(toward / 2, 0), fmaxf(toward / 2, 0));
    }
}

TEST(rails_bend_branch_cross_and_climb) {
    clear_scene();
    yd_node_def rail = def_of(YD_DRAW_RAILLIKE, YD_PARAM2_NONE);
    static const int added[][3] = {{1, 0, 0}, {0, -1, -1}, {0, 0, 1}, {-1, 0, 0}};
    for (int tile = 0; tile < 4; tile++) {
        put(added[tile][X], added[tile][Y], added[tile][Z], &rail, 0);
        assert_int_equal(draw(&rail, 0), 1);
        assert_int_equal(facets.items[0].slot, tile);
    }
    put(-1, 1, 0, &rail, 0);
    draw(&rail, 0);
    assert_true(was_drawn(0, &(yd_corner){{-0.5F, 0.5F + 1.0F / 64, -0.5F}, {0, 0}}));
}

TEST(a_stream_slopes_from_its_source_and_its_texture_runs_downhill) {
    clear_scene();
    const yd_node_def *flowing = def_named("flowing");
    put(0, 0, 1, def_named("source"), 0);
    put(0, -1, 0, &stone, 0);
    assert_int_equal(draw(flowing, 7), 4);
    assert_extent(Y, -0.5F, 0.5F);
    const yd_facet *top = &facets.items[3];
    assert_true(top->normal[Y] > 0 && top->normal[Z] < 0);
    assert_close(top->corners[3].uv[1] - top->corners[0].uv[1], 1, 1e-5);
}

/* Any drawtype and kind of param2, known or not, with any boxes and almost any scale. */
static yd_node_def hostile_def(void) {
    static const float scales[] = {1, 1, 1, 0, -2, 0.3F, 1e-30F, 1e6F};
    yd_node_def def = *def_named("flowing");
    def.drawtype = (uint8_t)chance(20);
    def.param2_kind = (uint8_t)chance(17);
    def.scale = scales[chance(YD_COUNT(scales))];
    def.leveled = def.liquid_range = (uint8_t)chance(256);
    def.tiles[chance(YD_TILES)].world_nodes = (uint8_t)chance(256);
    one_box(chance(6), (yd_cuboid){{-0.5, -0.25, 0}, {0.25, 0.5, 0.375}});
    boxes.items[chance((int)boxes.count)] = (uint8_t)chance(256);
    def.node_box = yd_reader_over(boxes.items, boxes.count - (size_t)chance(2));
    return def;
}

TEST(any_definition_in_any_company_gives_sound_faces) {
    seed_chance(1);
    clear_scene();
    size_t drawn = 0;
    for (int round = 0; round < 10'000; round++) {
        yd_node_def def = hostile_def();
        const yd_node_def *company[] = {
            nullptr, &stone, &def, def_named("flowing"), def_named("source"), def_named("air")};
        for (int i = 0; i < 27; i++) {
            put(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1, company[chance(6)], chance(256));
            scene.position.at[i % 3] = chance(62'000) - 31'000;
        }
        drawn += draw(&def, chance(256));
        for (size_t i = 0; i < facets.count; i++) {
            assert_sound(facets.items[i]);
        }
    }
    assert_true(drawn > 25'000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_facedir_carries_the_textures_round_with_the_shape),
        cmocka_unit_test(models_are_turned_and_scaled_and_a_broken_one_is_a_cube),
        cmocka_unit_test(neighbours_hide_faces),
        cmocka_unit_test(boxes_may_be_flat_leveled_or_long),
        cmocka_unit_test(a_tile_that_is_aligned_to_the_world_runs_on_from_node_to_node),
        cmocka_unit_test(plants_grow_away_from_their_roots),
        cmocka_unit_test(signs_and_torches_are_against_their_walls),
        cmocka_unit_test(rails_bend_branch_cross_and_climb),
        cmocka_unit_test(a_stream_slopes_from_its_source_and_its_texture_runs_downhill),
        cmocka_unit_test(any_definition_in_any_company_gives_sound_faces),
    };
    nodes = define_water();
    int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    yd_nodes_destroy(nodes);
    free(facets.items);
    free(boxes.items);
    return failed;
}
