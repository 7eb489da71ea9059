/* The paints of a real game's nodes: blending, animation, placeholders and a sky's pictures. */
#include "base/colour.h"
#include "base/files.h"
#include "instruments/stage.h"
#include "support/studio.h"

#include <fcntl.h>
#include <unistd.h>

enum { RED, GREEN, BLUE };
enum { CENTRE = 16 };

static const char mod[] =
    "local function define(name, def)\n"
    "    def.paramtype = 'light'\n"
    "    minetest.register_node('extra:' .. name, def)\n"
    "end\n"
    "for name, colour in pairs({red = '#FF0000A0', green = '#00FF00A0'}) do\n"
    "    define(name, {drawtype = 'glasslike', use_texture_alpha = 'blend',\n"
    "                  tiles = {'[fill:2x2:' .. colour}})\n"
    "end\n"
    "define('water', {drawtype = 'liquid', use_texture_alpha = 'blend',\n"
    "                 tiles = {'[fill:2x2:#0020FFA0'}})\n"
    "define('film', {tiles = {{name = '[fill:2x4:red^[fill:2x2:0,2:blue', animation =\n"
    "    {type = 'vertical_frames', aspect_w = 1, aspect_h = 1, length = 2}}}})\n"
    "define('vast', {tiles = {'[fill:4096x4096:lime'}, overlay_tiles = {{name = "
    "'[fill:1x256:#0000',\n"
    "    animation = {type = 'vertical_frames', aspect_w = 1, aspect_h = 1, length = 2}}}})\n"
    "define('giant', {drawtype = 'plantlike', visual_scale = 8, tiles = {'[fill:2x2:lime'}})\n"
    "local boxes = {}\n"
    "for i = 1, 1000 do boxes[i] = {-0.1, -0.1, -0.1, 0.1, 0.1, i / 4000} end\n"
    "define('intricate', {drawtype = 'nodebox', tiles = {'[fill:2x2:lime'},\n"
    "                     node_box = {type = 'fixed', fixed = boxes}})\n"
    "define('sheet', {drawtype = 'nodebox', tiles = {'[fill:2x2:lime'},\n"
    "                 node_box = {type = 'fixed', fixed = {-0.5, -0.5, -0.5, 0.5, -0.25, 0.5}}})\n"
    "define('brick', {tiles = {'[fill:16x16:red'}})\n"
    "define('torn', {tiles = {'nowhere.png'}})\n"
    "define('torn_too', {drawtype = 'glasslike', tiles = {'nowhere.png'}})\n"
    "define('bent', {drawtype = 'mesh', mesh = 'bent.b3d', tiles = {'[fill:2x2:lime'}})\n"
    "define('bent_too', {drawtype = 'mesh', mesh = 'bent.b3d', tiles = {'[fill:2x2:red'}})\n";

static yd_error error;
static yd_source *source;
static yd_stage stage;

static void open_game(void) {
    test_map map = create_map(scratch_path("world"), false);
    sqlite3_close(map.db);
    assert_ok(yd_make_folders(scratch_path("world/worldmods/extra/models"), &error), error);
    scratch_file("world/worldmods/extra/init.lua", mod);
    scratch_file("world/worldmods/extra/models/bent.b3d", "BB3D and then nonsense");
    yd_source_desc desc = {scratch_path("world"), scratch_path("cache"), YD_MIB,
                           .game = YD_PROJECT "/tests/game"};
    source = yd_source_open(&desc, &error);
    assert_ok(source, error);
    assert_non_null(yd_source_assets(source));
}

static int set_stage(void **) {
    if (!source) {
        open_game();
    }
    stage = yd_stage_create(yd_source_assets(source), 0);
    yd_stage_clear(&stage);
    return 0;
}

static int strike_stage(void **) {
    yd_stage_destroy(&stage);
    return 0;
}

static void put(int y, const char *name, yd_class kind) {
    yd_cell cell = yd_cell_of_node(kind, yd_stage_material(&stage, yd_string_of(name), 0));
    stage.draft->indices[yd_cell_at(CENTRE, y, CENTRE)] = yd_draft_intern(stage.draft, &cell);
}

static yd_exact_pixel look(yd_stage_setup setup) {
    setup.camera.width = setup.camera.height = 1;
    setup.camera.fov = 0.1;
    yd_exact_pixel *pixels = yd_stage_shoot(&stage, &setup, &error);
    assert_ok(pixels, error);
    yd_exact_pixel pixel = pixels[0];
    free(pixels);
    return pixel;
}

static const yd_sky black = {.kind = YD_PLAIN_SKY};

static yd_exact_pixel look_from(double y, double seconds) {
    yd_pose pose = {{CENTRE + 0.1, y, CENTRE + 0.1}, 0, y > CENTRE ? -90 : 90};
    return look((yd_stage_setup){.camera.pose = pose, .seconds = seconds, .sky = &black});
}

static int strongest(yd_exact_pixel pixel) {
    int best = pixel.light[GREEN] > pixel.light[RED] ? GREEN : RED;
    return pixel.light[BLUE] > pixel.light[best] ? BLUE : best;
}

TEST(the_nearer_pane_is_in_front_from_either_side) {
    put(CENTRE + 1, "extra:red", YD_SOLID);
    put(CENTRE, "extra:green", YD_SOLID);
    yd_exact_pixel from_above = look_from(25, 0);
    assert_int_equal(strongest(from_above), RED);
    assert_true(from_above.light[GREEN] > 0.05 * from_above.light[RED]);
    assert_close(from_above.distance, 25 - 17.5, 0.01);
    assert_int_equal(strongest(look_from(5, 0)), GREEN);
}

TEST(water_covers_a_pane_under_it_and_not_one_over_it) {
    put(CENTRE, "extra:red", YD_SOLID);
    double bare = look_from(30, 0).light[RED];
    put(CENTRE + 3, "extra:water", YD_LIQUID);
    assert_true(look_from(30, 0).light[RED] < 0.5 * bare);
    put(CENTRE + 3, "air", YD_EMPTY);
    put(CENTRE - 3, "extra:water", YD_LIQUID);
    yd_exact_pixel over = look_from(30, 0);
    assert_in_range(100 * over.light[RED] / bare, 99, 130);
    assert_true(over.light[BLUE] > 0.002);
}

/* The ray runs along +Z through the middle of the gate, whose front is toward the eye. */
static yd_exact_pixel look_at_gate(double ticks) {
    yd_gate gate = {{{CENTRE, CENTRE - 3, CENTRE}, 0}, "ABCDEFA", ticks, .kawoosh = true};
    gate.site.base[YD_Z] += 2;
    return look((yd_stage_setup){.camera.pose.eye = {CENTRE + 0.1, CENTRE, 2},
                                 .sky = &black,
                                 .gates = &(yd_gates){&gate, 1, 1}});
}

static void assert_same_light(yd_exact_pixel pixel, yd_exact_pixel expected) {
    assert_memory_equal(pixel.light, expected.light, sizeof pixel.light);
}

TEST(a_pane_covers_a_horizon_behind_it_and_not_a_kawoosh_that_passes_through_it) {
    constexpr double AT_REST = 1000;
    constexpr double AT_PEAK = YD_GATE_OPENING_TICK + 5;
    yd_exact_pixel horizon = look_at_gate(AT_REST);
    yd_exact_pixel kawoosh = look_at_gate(AT_PEAK);
    put(CENTRE, "extra:red", YD_SOLID);
    yd_exact_pixel covered = look_at_gate(AT_REST);
    assert_close(covered.distance, 13.5, 0.01);
    assert_true(covered.light[BLUE] < 0.5 * horizon.light[BLUE]);
    assert_true(covered.light[BLUE] > 0.02 * horizon.light[BLUE]);
    assert_same_light(look_at_gate(AT_PEAK), kawoosh);
    assert_true(kawoosh.distance < covered.distance);
}

TEST(from_afar_a_sheet_shows_along_the_top_of_the_sides_under_it) {
    yd_cell cell = {
        .ground = yd_stage_material(&stage, yd_string_of("extra:brick"), 0),
        .ground_top = 2,
        .cap = yd_stage_material(&stage, yd_string_of("extra:sheet"), 0),
        .flags = YD_CELL_KNOWN | YD_CELL_CAPPED_GROUND,
    };
    stage.draft->indices[yd_cell_at(CENTRE, CENTRE, CENTRE)] = yd_draft_intern(stage.draft, &cell);
    yd_stage_setup setup = {.level = 1,
                            .camera.pose.eye = {2 * CENTRE, 2 * CENTRE + 1.4, 2 * CENTRE - 4}};
    assert_int_equal(strongest(look(setup)), GREEN);
    setup.camera.pose.eye[YD_Y] -= 0.4;
    assert_int_equal(strongest(look(setup)), RED);
}

TEST(an_animation_goes_round) {
    put(CENTRE, "extra:film", YD_SOLID);
    assert_int_equal(strongest(look_from(25, 0.9)), RED);
    assert_int_equal(strongest(look_from(25, 1.1)), BLUE);
    assert_int_equal(strongest(look_from(25, 2.1)), RED);
}

TEST(what_is_broken_is_drawn_all_the_same_with_one_warning) {
    int terminal = dup(STDERR_FILENO);
    int log = open(scratch_path("log"), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    assert_ok(terminal >= 0 && log >= 0, (yd_error){.message = "no file for the log"});
    dup2(log, STDERR_FILENO);
    static const char *const names[] = {"extra:torn", "extra:torn_too", "extra:bent",
                                        "extra:bent_too"};
    yd_exact_pixel seen[YD_COUNT(names)];
    for (size_t i = 0; i < YD_COUNT(names); i++) {
        put(CENTRE, names[i], YD_SOLID);
        seen[i] = look_from(25, 0);
    }
    dup2(terminal, STDERR_FILENO);
    close(terminal);
    close(log);
    for (size_t i = 0; i < YD_COUNT(names); i++) {
        assert_close(seen[i].distance, 8.5, 0.01);
    }
    assert_true(seen[0].light[RED] > 5 * seen[0].light[GREEN]);
    assert_int_equal(strongest(seen[2]), GREEN);
    yd_bytes text = load_file(scratch_path("log"));
    int lines = 0;
    for (size_t i = 0; i < text.count; i++) {
        lines += text.items[i] == '\n';
    }
    YD_PUSH(text, 0);
    assert_int_equal(lines, 2);
    assert_mentions((const char *)text.items, "nowhere.png");
    assert_mentions((const char *)text.items, "bent.b3d");
    free(text.items);
}

TEST(a_vast_animation_is_made_small) {
    put(CENTRE, "extra:vast", YD_SOLID);
    assert_int_equal(strongest(look_from(25, 0)), GREEN);
    assert_int_equal(yd_atlas_largest_side(yd_skins_atlas(stage.skins)), 512);
}

TEST(a_shape_shows_where_it_reaches_out_of_its_section) {
    put(31, "extra:giant", YD_PLANT);
    yd_pose pose = {{CENTRE + 1, 36, 0}, 0, 0};
    assert_in_range(look((yd_stage_setup){.camera.pose = pose}).distance, CENTRE - 2, CENTRE);
}

/* Each has 6,000 faces. The highest come first. */
TEST(past_a_sections_limit_shapes_are_cubes) {
    yd_cell cell =
        yd_cell_of_node(YD_SOLID, yd_stage_material(&stage, yd_string_of("extra:intricate"), 0));
    for (int i = 0; i < 64; i++) {
        stage.draft->indices[yd_cell_at(i % 8, 20, i / 8)] = yd_draft_intern(stage.draft, &cell);
    }
    put(21, "extra:intricate", YD_SOLID);
    put(10, "extra:intricate", YD_SOLID);
    assert_close(look((yd_stage_setup){.camera.pose = {{CENTRE, 25, CENTRE}, 0, -90}}).distance,
                 3.9, 0.01);
    assert_close(look((yd_stage_setup){.camera.pose = {{CENTRE, 5, CENTRE}, 0, 90}}).distance, 4.5,
                 0.01);
}

/* Each side is red in its top left quarter, and elsewhere a green that tells which side it is. */
TEST(a_skybox_lies_as_luanti_has_it) {
    static const struct {
        double yaw, pitch;
    } top_left[] = {{45, 55}, {-45, -55}, {-65, 25}, {115, 25}, {205, 25}, {25, 25}};
    yd_sky sky = {.kind = YD_SKYBOX};
    for (int side = 0; side < YD_SIDES; side++) {
        snprintf(sky.textures[side], sizeof sky.textures[side],
                 "[fill:2x2:#00%d000^[fill:1x1:0,0:#FF%d000", side + 4, side + 4);
    }
    for (int side = 0; side < YD_SIDES; side++) {
        yd_pose pose = {{-100, 0, 0}, top_left[side].yaw, top_left[side].pitch};
        pose.pitch += side < 2 ? copysign(10, pose.pitch) : 0;
        yd_exact_pixel pixel = look((yd_stage_setup){.camera.pose = pose, .sky = &sky});
        assert_close(pixel.light[RED], 1, 0.01);
        assert_in_range(yd_srgb_of(pixel.light[GREEN]), 16 * (side + 4) - 1, 16 * (side + 4) + 1);
    }
}

#define ON_STAGE(test) cmocka_unit_test_setup_teardown(test, set_stage, strike_stage)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_STAGE(the_nearer_pane_is_in_front_from_either_side),
        ON_STAGE(water_covers_a_pane_under_it_and_not_one_over_it),
        ON_STAGE(a_pane_covers_a_horizon_behind_it_and_not_a_kawoosh_that_passes_through_it),
        ON_STAGE(from_afar_a_sheet_shows_along_the_top_of_the_sides_under_it),
        ON_STAGE(an_animation_goes_round),
        ON_STAGE(what_is_broken_is_drawn_all_the_same_with_one_warning),
        ON_STAGE(a_vast_animation_is_made_small),
        ON_STAGE(a_shape_shows_where_it_reaches_out_of_its_section),
        ON_STAGE(past_a_sections_limit_shapes_are_cubes),
        ON_STAGE(a_skybox_lies_as_luanti_has_it),
    };
    int failures = run_with_gl(tests, YD_COUNT(tests));
    yd_source_close(source);
    return failures;
}
