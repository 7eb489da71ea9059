/* The cells that the client makes of surface tiles. */
#include "base/numbers.h"
#include "goanna/area.h"
#include "support/goanna_visit.h"

/* The captures */

static void replay(int x, int z, const char *const *names) {
    public_path("goanna-v1/README.md");
    join_server(x, z, 1, 124);
    exchange.player = nullptr;
    for (; *names; names++) {
        char *name = yd_format("goanna-v1/%s.msg", *names);
        yd_bytes message = load_file(public_path(name));
        hear_text(yd_string_of_bytes(&message));
        free(message.items);
        free(name);
    }
    serve_tiles(nullptr);
}

TEST(captured_trees_become_nodes) {
    replay(48, -16, (const char *[]){"surface-v2-trees", nullptr});
    for (int i = 0; i < 64; i += 5) {
        int x = 34 + i % 8 * 4;
        int z = -30 + i / 8 * 4;
        assert_int_equal(ground_at(x, z, 0), triangles_height(x, z));
    }
    assert_string_equal(node_at(52, 17, -8), "default:dirt");
    assert_string_equal(node_at(52, 19, -8), "default:tree");
    assert_string_equal(node_at(52, 22, -8), "default:tree");
    assert_string_equal(node_at(53, 22, -8), "none");
    assert_string_equal(node_at(52, 27, -8), "none");
    sight crown = look_at(52, 26, -8, 0);
    assert_string_equal(material_name(crown.cell.span), "default:leaves");
    assert_true(yd_material_param2(crown.cell.span) == 3 && crown.cell.flags & YD_CELL_LEAFY);
    assert_true(crown.light == YD_SUNLIGHT && look_at(52, 23, -8, 0).light == 13);
}

TEST(captured_cells_of_four_nodes_have_thin_trunks_water_and_an_edge) {
    replay(832, -192, (const char *[]){"surface-v2-step16", nullptr});
    yd_cell trunk = look_at(768 + 68, 6, -256 + 8, 2).cell;
    assert_string_equal(material_name(trunk.span), "default:tree");
    assert_true(trunk.span_top == 4 && trunk.footprint[0] == yd_extent(1, 2));
    yd_cell crown = look_at(768 + 68, 12, -256 + 8, 2).cell;
    assert_true(crown.span_top == 2 && crown.coverage == 255 && yd_cell_span_is_wide(&crown));
    yd_cell sea = look_at(776, 1, -104, 2).cell;
    assert_string_equal(material_name(sea.liquid), "default:water_source");
    assert_true(sea.ground_top == 0 && sea.liquid_top == 2);
    assert_string_equal(material_name(look_at(776, -27, -104, 2).cell.ground), "default:sand");
    assert_true(look_at(768 + 13 * 16, 20, -240, 3).cell.flags & YD_CELL_KNOWN);
    assert_int_equal(look_at(768 + 14 * 16, 20, -240, 3).cell.flags, 0);
}

TEST(a_captured_slab_floats) {
    replay(-2000, 40, (const char *[]){"surface-v2-canopy", nullptr});
    for (int column = 0; column < 4; column++) {
        int x = -2048 + 64 * (column % 2);
        int z = 64 * (column / 2);
        yd_cell cell = look_at(x, 0, z, 6).cell;
        assert_string_equal(material_name(cell.span), "default:leaves");
        assert_true(cell.span_bottom == cell.ground_top + 5 &&
                    cell.span_top == cell.ground_top + 9);
        assert_int_equal(cell.coverage, 249);
    }
}

TEST(captured_parts_keep_every_opening) {
    replay(130, -190,
           (const char *[]){"surface-part-2", "surface-part-0", "surface-part-2", "surface-part-1",
                            nullptr});
    for (int k = 0; k < 6; k++) {
        const yd_section *section = read_section((yd_key){{4, 2 + k / 2, -6}, 0});
        for (int i = 0; i < YD_SECTION_CELLS / 2; i++) {
            int at = k % 2 * YD_SECTION_CELLS / 2 + i;
            int x = 128 + yd_cell_coordinate(at, YD_X);
            int z = -192 + yd_cell_coordinate(at, YD_Z);
            int r = ((31 * x * x + 17 * z * z + 7 * x * z * (k + 1) + 101 * k) % 251 + 251) % 251;
            int above_bottom = i / YD_SECTION_ROWS - r % 8;
            yd_material span = yd_section_cell(section, at)->span;
            assert_int_equal(span ? yd_material_param2(span) : -1,
                             above_bottom >= 0 && above_bottom <= r / 32 ? r : -1);
        }
        yd_section_release(section);
    }
}

static bool is_real(int x, int y, int z) {
    yd_error error;
    const yd_section *section = nullptr;
    yd_key key = yd_key_of_node((int[]){x, y, z}, YD_GOANNA_AREA_LEVEL);
    assert_ok(yd_horizon_get(exchange.writer, key, &section, &error), error);
    int at = yd_cell_around((int[]){x, y, z}, key.level);
    bool is_known = section && yd_cell_known(yd_section_cell(section, at));
    yd_section_release(section);
    return is_known;
}

TEST(a_captured_shell_is_not_real_and_fells_no_tree) {
    yd_bytes mixed = load_file(public_path("goanna-v1/farsum-mixed.msg"));
    join_server(340, 24, 1, 124);
    serve_tiles(triangles_fill);
    hear_text(yd_string_of("far_summaries=true"));
    hear_text(yd_string_of_bytes(&mixed));
    step_client(1);
    assert_true(is_real(256, 0, 20) && !is_real(344, 12, 20));
    int crown_y = triangles_height(340, 24) + 8;
    assert_string_equal(material_name(look_at(340, crown_y, 24, 2).cell.span), "default:leaves");

    hear_text(yd_string_of("surface_revision=0123456789012345678901234567890123456789"));
    step_client(1);
    assert_true(is_real(256, 0, 20) && look_at(340, crown_y, 24, 2).cell.flags == 0);
    free(mixed.items);
}

/* Made-up land */

static int plane_height(int x, int z) { return 200 + (x - 2 * z) / 4; }

/* Some of its finest samples are unknown, and those of step 64 are 3 nodes too high. */
static void plane(const yd_goanna_tile *tile, yd_goanna_surface *made) {
    made->forest.count = 0;
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        int x = (16 * tile->x + i % 16) * tile->step + tile->step / 2;
        int z = (16 * tile->z + i / 16) * tile->step + tile->step / 2;
        int height = plane_height(x, z) + 3 * (tile->step == 64);
        made->samples[i] = (yd_goanna_sample){(int16_t)height, INT16_MIN, TRI_GRASS, TRI_DIRT, 0};
        if (tile->step < 16 && i % 7 < 3) {
            made->samples[i] = (yd_goanna_sample){};
        }
    }
}

TEST(a_plane_has_no_hole_or_wall_where_steps_meet) {
    join_server(0, 0, 600, 12);
    exchange.outlook.eye[YD_Y] = 200;
    serve_tiles(plane);
    assert_false(look_at(0, 200, 0, 0).cell.flags & YD_CELL_ROUGH);
    seed_chance(1);
    for (int level = 0; level <= 4; level++) {
        for (int i = 0; i < 16; i++) {
            int size = 1 << level;
            int x = (chance(36) - 18) * size + size / 2;
            int z = (chance(36) - 18) * size + size / 2;
            int excess = ground_at(x, z, level) - plane_height(x, z) - 3 * (level == 4);
            assert_in_range(excess + 1, 0, level == 3 ? 4 : 2); /* reduction takes the highest */
        }
    }
}

/* A flat, with a needle that only the finest samples find, and a hill that only step 64 finds. */
static void surprises(const yd_goanna_tile *tile, yd_goanna_surface *made) {
    made->forest.count = 0;
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        made->samples[i] = (yd_goanna_sample){10, INT16_MIN, TRI_GRASS, TRI_DIRT, 0};
    }
    if (tile->x == 0 && tile->z == 0) {
        made->samples[0].ground_y = tile->step == 64 ? 400 : 10;
        made->samples[17].ground_y = tile->step == 4 ? 700 : 10;
    }
}

TEST(finer_samples_raise_peaks_and_take_away_false_ones) {
    join_server(16, 16, 1, 124);
    serve_tiles(surprises);
    assert_int_equal(ground_at(6, 6, 0), 700);
    assert_int_equal(ground_at(8, 6, 0), 355);
    assert_true(ground_at(30, 30, 4) > 200);
    for (int level = 0; level < 4; level++) {
        assert_int_equal(ground_at(30, 30, level), 10);
    }
}

/* Only the finest samples find that it is higher from x = 64 on. */
static void terrace(const yd_goanna_tile *tile, yd_goanna_surface *made) {
    made->forest.count = 0;
    int16_t height = tile->step == 4 && tile->x > 0 ? 30 : 10;
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        made->samples[i] = (yd_goanna_sample){height, INT16_MIN, TRI_GRASS, TRI_DIRT, 0};
    }
}

TEST(a_walk_joins_tiles_up_and_lets_go_of_those_behind) {
    join_server(60, 16, 1, 124);
    serve_tiles(terrace);
    assert_true(ground_at(63, 16, 0) == 10 && ground_at(64, 16, 0) == 10);
    exchange.outlook.eye[YD_X] = 63.5;
    serve_tiles(terrace);
    assert_true(ground_at(63, 16, 0) == 15 && ground_at(64, 16, 0) == 20);
    exchange.outlook.eye[YD_X] = 80;
    assert_int_equal(step_client(61), 0);
    exchange.outlook.eye[YD_X] = 60;
    assert_true(step_client(0) == 1 && ground_at(63, 16, 0) == 15);
}

/* A bed at -6 under the sea where x < 16, and a bank at 6 from there on. */
static void shore(const yd_goanna_tile *tile, yd_goanna_surface *made) {
    made->forest.count = 0;
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        made->samples[i] = (yd_goanna_sample){6, INT16_MIN, TRI_GRASS, TRI_DIRT, 0};
        if ((16 * tile->x + i % 16) * tile->step < 16) {
            made->samples[i] = (yd_goanna_sample){-6, 4, TRI_SAND, TRI_SANDSTONE, TRI_WATER};
        }
    }
}

TEST(water_reaches_the_slope_of_its_shore) {
    join_server(16, 16, 1, 124);
    serve_tiles(shore);
    for (int x = 13; x < 20; x++) {
        int ground_y = yd_clamp(3 * (x - 16), -6, 6);
        bool is_wet = ground_y < 4;
        assert_string_equal(node_at(x, ground_y, 9),
                            is_wet ? "default:sand" : "default:dirt_with_grass");
        assert_string_equal(node_at(x, ground_y + 1, 9), is_wet ? "default:water_source" : "none");
    }
    assert_string_equal(node_at(13, -7, 9), "default:sandstone");
    assert_true(look_at(13, 4, 9, 0).light == 14 && look_at(13, 0, 9, 0).light == 10);
}

/* One crown, whose top is that of a section. */
static void snowfield(const yd_goanna_tile *tile, yd_goanna_surface *made) {
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        made->samples[i] = (yd_goanna_sample){20, INT16_MIN, TRI_SNOW, TRI_DIRT, 0};
    }
    made->forest.count = 0;
    if (tile->step <= 16) {
        YD_PUSH(made->forest,
                (yd_goanna_box){8, 8, 28, 32, TRI_LEAVES, 0, (uint8_t)(tile->step / 4), 255});
    }
}

TEST(snow_lies_on_the_ground_and_the_crowns) {
    join_server(16, 16, 1, 124);
    serve_tiles(snowfield);
    assert_string_equal(node_at(9, 20, 8), "default:dirt");
    assert_string_equal(node_at(9, 21, 8), "default:snow");
    assert_string_equal(node_at(8, 32, 8), "default:snow");
    assert_string_equal(node_at(9, 32, 8), "none");
    assert_int_equal(look_at(9, 20, 8, 2).cell.flags, YD_CELL_KNOWN | YD_CELL_CAPPED_GROUND);
    assert_true(look_at(8, 31, 8, 2).cell.flags & YD_CELL_CAPPED_SPAN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(captured_trees_become_nodes),
        cmocka_unit_test(captured_cells_of_four_nodes_have_thin_trunks_water_and_an_edge),
        cmocka_unit_test(a_captured_slab_floats),
        cmocka_unit_test(captured_parts_keep_every_opening),
        cmocka_unit_test(a_captured_shell_is_not_real_and_fells_no_tree),
        cmocka_unit_test(a_plane_has_no_hole_or_wall_where_steps_meet),
        cmocka_unit_test(finer_samples_raise_peaks_and_take_away_false_ones),
        cmocka_unit_test(a_walk_joins_tiles_up_and_lets_go_of_those_behind),
        cmocka_unit_test(water_reaches_the_slope_of_its_shore),
        cmocka_unit_test(snow_lies_on_the_ground_and_the_crowns),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
