/* Gates in a made-up world, through real GL. test_paints has them beside glass. */
#include "base/colour.h"
#include "base/numbers.h"
#include "gate/dial.h"
#include "gate/horizon.h"
#include "render/daylight.h"
#include "support/studio.h"

enum { RED, GREEN, BLUE };
enum { CAVE_X = 40, POND_X = -40 };

constexpr double MIDDLE_NODES = 3; /* from a base to the middle of its ring */
constexpr double AT_PEAK = YD_GATE_OPENING_TICK + 5;
constexpr double AT_REST = 1000;

static studio set;
static yd_gates gates;
static uint8_t cave_light;

/* A plain, with a cave under it and a pond in it. */
static test_node land(int x, int y, int z, uint8_t *light) {
    bool hollow = y > -14 && abs(z) < 12;
    *light = y < 0 ? 0 : YD_SUNLIGHT;
    if (hollow && y < -3 && abs(x - CAVE_X) < 8) {
        *light = cave_light;
        return AIR;
    }
    if (hollow && y < 0 && abs(x - POND_X) < 8) {
        *light = 13;
        return WATER;
    }
    return y < 0 ? STONE : AIR;
}

static int open_land(void **) {
    set = open_studio(land, (int[]){-4, -1, -2}, (int[]){4, 1, 2}, 64 * YD_MIB);
    set.view.settings.gates = &gates;
    return 0;
}

static int close_land(void **) {
    close_studio(&set);
    free(gates.items);
    return 0;
}

static yd_gate gate_at(int x, int y, int z, double ticks) {
    return (yd_gate){{{x, y, z}, 0}, "AK+0Q9A", ticks, .kawoosh = true};
}

static void show_only(yd_gate gate) {
    gates.count = 0;
    YD_PUSH(gates, gate);
}

/* Pictures */

static const yd_frame_desc noon = {.hours = 12};

static yd_image finish(yd_camera camera, yd_frame_desc desc) {
    yd_sky usual = yd_usual_sky();
    camera.width = WIDTH;
    camera.height = HEIGHT;
    set.view.settings.camera = camera;
    yd_daylight_direction(&usual, desc.hours, set.view.settings.to_sun);
    while (!step(&set)) {
    }
    return draw(&set, desc);
}

typedef struct spot {
    double light[3], brightness, distance;
} spot;

/* Through a long lens, so that all of the picture is of one small spot. */
static spot look(yd_pose pose, yd_frame_desc desc) {
    yd_image image = finish((yd_camera){pose, .fov = 0.1}, desc);
    spot seen = {.distance = image.depth[MIDDLE]};
    for (int channel = 0; channel < 3; channel++) {
        seen.light[channel] = yd_linear_of(image.rgb[3 * MIDDLE + channel]);
        seen.brightness += seen.light[channel];
    }
    yd_image_destroy(&image);
    return seen;
}

/* From five nodes in front of the first gate, squarely at a point of it. */
static yd_pose facing(double radius, double degrees) {
    const yd_gate_site *site = &gates.items[0].site;
    yd_pose pose = {.yaw = -90.0 * site->facing};
    double angle = yd_radians(degrees);
    yd_gate_to_world(site, (double[]){radius * cos(angle), radius * sin(angle), 5}, pose.eye);
    return pose;
}

static void assert_same_colour(spot seen, spot expected) {
    assert_memory_equal(seen.light, expected.light, sizeof seen.light);
}

/* The ring */

TEST(each_part_is_drawn_where_the_model_has_it_for_every_facing) {
    const double depths[][3] = {{3.35, 70, 0.15}, {3.05, 70, 0.134375}, {3.4, 90, 0.2164}};
    for (int way = 0; way < YD_GATE_FACINGS; way++) {
        show_only((yd_gate){.site = {{0, 20, 0}, way}});
        for (size_t i = 0; i < YD_COUNT(depths); i++) {
            spot seen = look(facing(depths[i][0], depths[i][1]), noon);
            assert_close(seen.distance, 5 - depths[i][2], 1e-3);
        }
        assert_true(look(facing(2.7, 70), noon).distance == 0);
    }
}

static size_t quads_seen(double z) {
    yd_image image = finish((yd_camera){{{0, 300, z}, 0, 0}, .fov = 40}, noon);
    yd_image_destroy(&image);
    return yd_renderer_counts(set.renderer).quads;
}

TEST(a_gate_has_fewer_quads_as_it_gets_small_and_none_out_of_view) {
    show_only((yd_gate){.site.base = {0, 297, 0}});
    set.view.settings.gate_detail_pixels = 1;
    assert_int_equal(quads_seen(-5), 304 + 38 + 9 * 8);
    assert_int_equal(quads_seen(-100), 8 * 4 + 9 * 2);
    assert_int_equal(quads_seen(0.5), 0);
    set.view.settings.gate_detail_pixels = 0;
}

TEST(chevrons_slide_and_light_in_order) {
    static const int order[] = {8, 7, 6, 3, 2, 1, 0};
    const yd_frame_desc midnight = {};
    for (int step = 0; step < 7; step++) {
        double degrees = 90 + 40 * order[step];
        show_only(gate_at(0, 20, 0, 65 * step + 55));
        gates.items[0].site.facing = step % YD_GATE_FACINGS;
        double dark = look(facing(3.35, degrees), midnight).brightness;
        assert_true(dark > 0);
        assert_true(look(facing(3.03, degrees), midnight).distance > 4.85);
        gates.items[0].ticks += 10;
        assert_true(look(facing(3.35, degrees), midnight).brightness > 10 * dark);
        assert_true(look(facing(3.03, degrees), midnight).distance < 4.8);
    }
}

/* Whether anything glows within the glyph that is at this angle. */
static bool glyph_glows(double degrees) {
    yd_camera camera = {facing(3.05, degrees), .fov = 2.5};
    yd_image image = finish(camera, (yd_frame_desc){});
    int brightest = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        bool on_band = fabs(image.depth[i] - (5 - YD_RING_BAND_DEPTH)) < 0.005;
        brightest =
            yd_max(brightest, on_band ? image.rgb[3 * i + RED] - image.rgb[3 * i + BLUE] : 0);
    }
    yd_image_destroy(&image);
    return brightest > 150;
}

TEST(a_locked_glyph_glows_and_turns_with_the_ring) {
    show_only(gate_at(0, 20, 0, 65 + 45));
    memcpy(gates.items[0].address, "9AAAAAA", YD_GATE_ADDRESS_GLYPHS);
    double first_cell = yd_dial_of(&gates.items[0]).ring_degrees + 0.5 * 360 / 38;
    for (int glyph = 33; glyph <= 35; glyph++) {
        assert_int_equal(glyph_glows(first_cell + glyph * 360.0 / 38), glyph == 34);
    }
}

static void relight_cave(uint8_t light) {
    cave_light = light;
    put_landscape(&set.map, land, (int[]){2, -1, -1}, (int[]){3, 0, 1});
    assert_true(follow_source(&set, nullptr));
}

TEST(a_ring_has_the_worlds_light_and_follows_its_changes) {
    show_only((yd_gate){.site.base = {0, 0, 0}});
    double by_day = look(facing(3.35, 70), noon).brightness;
    assert_true(look(facing(3.35, 70), (yd_frame_desc){}).brightness < by_day / 5);

    show_only((yd_gate){.site.base = {CAVE_X, -13, 0}});
    for (int i = 0; i < 100; i++) { /* more sections than the scene lends at once */
        YD_PUSH(gates, (yd_gate){.site.base = {32 * (i % 10), 32, 32 * (i / 10)}});
    }
    double unlit = look(facing(3.35, 70), noon).brightness;
    assert_true(unlit < by_day / 10);
    relight_cave(13 << 4);
    spot lamplit = look(facing(3.35, 70), noon);
    assert_true(lamplit.brightness > 10 * unlit && lamplit.light[RED] > lamplit.light[BLUE]);
}

TEST(a_ring_casts_a_shadow_that_goes_when_it_does) {
    yd_frame_desc frame = {.hours = 9, .shadows = YD_FINE_SHADOWS};
    yd_sky usual = yd_usual_sky();
    vec3 to_sun;
    yd_daylight_direction(&usual, frame.hours, to_sun);
    double reach = (0.5 + MIDDLE_NODES + 3.1) / to_sun[YD_Y]; /* from the top of the ring */
    yd_pose over_shadow = {{-reach * to_sun[YD_X], 1, -reach * to_sun[YD_Z]}, 0, -90};
    show_only((yd_gate){.site.facing = 1});
    double shaded = look(over_shadow, frame).brightness;
    gates.count = 0;
    look(over_shadow, frame); /* cascades take turns to be checked */
    look(over_shadow, frame);
    assert_true(look(over_shadow, frame).brightness > 1.3 * shaded);
}

/* The horizon */

/* Each pixel that looks into the mouth, from the front or the rear, must stop in the water. */
static void assert_watertight(double yaw) {
    yd_pose pose = {{0, 40 + MIDDLE_NODES, 0}, yaw, 0};
    constexpr double PIXEL_NODES = 8.0 / HEIGHT;
    yd_camera camera = {pose, .fov = 72, .parallel_nodes = PIXEL_NODES * HEIGHT};
    yd_image image = finish(camera, noon);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        div_t pixel = div(i, WIDTH);
        double radius =
            PIXEL_NODES * hypot(pixel.rem + 0.5 - WIDTH / 2.0, pixel.quot + 0.5 - HEIGHT / 2.0);
        double height = yd_camera_parallel_reach(&camera) - image.depth[i];
        double kawoosh = yaw == 0 && radius < 2.2 ? yd_kawoosh_shape(radius / 2.86875) : 0;
        double least = gates.items[0].ticks == AT_PEAK ? 3.25 * kawoosh - 0.15 : -0.15;
        assert_true(radius > 3.2 || (image.depth[i] > 0 && height > least && height < 3.4));
    }
    yd_image_destroy(&image);
}

TEST(the_horizon_and_the_kawoosh_have_no_cracks_at_any_level) {
    for (int ticks = YD_GATE_OPENING_TICK; ticks < 480; ticks++) {
        show_only(gate_at(0, 40, 0, ticks));
        set.view.settings.gate_detail_pixels = (double[]){0, 1, 2, 4}[ticks % 4];
        assert_watertight(0);
        assert_watertight(180);
    }
    set.view.settings.gate_detail_pixels = 0;
}

TEST(the_kawoosh_stands_out_only_for_a_viewer_who_is_to_see_it) {
    show_only(gate_at(0, 20, 0, 455 + 5.04));
    assert_close(look(facing(0, 0), noon).distance, 5 - 3.26, 0.01);
    yd_pose past_the_tip = {{-5, 20 + MIDDLE_NODES, -3}, -90, 0};
    assert_in_range(100 * look(past_the_tip, noon).distance, 480, 499);
    gates.items[0].kawoosh = false;
    assert_close(look(facing(0, 0), noon).distance, 5 - 0.01, 0.01);
    assert_true(look(past_the_tip, noon).distance == 0);
    gates.items[0].ticks = 454.9;
    assert_true(look(facing(0, 0), noon).distance == 0);
}

TEST(an_eye_that_is_about_to_go_through_sees_nothing_behind) {
    for (int hundredths = 1; hundredths < 6; hundredths++) {
        show_only(gate_at(0, 20, 0, AT_REST + 9 * hundredths));
        yd_pose pose = {{0.5, 20 + MIDDLE_NODES, -0.01 * hundredths}, 0, 0};
        assert_true(look(pose, noon).distance > 0);
    }
}

TEST(water_covers_a_horizon_under_it_and_not_one_over_it) {
    const yd_pose aslant = {{POND_X, 6, -6}, 0, -45};
    yd_pose raised = aslant;
    raised.eye[YD_Y] += 20;
    show_only(gate_at(POND_X, 15, 0, AT_REST));
    spot dry = look(raised, noon);
    show_only(gate_at(POND_X, -5, 0, AT_REST));
    spot over_water = look(aslant, noon);
    assert_close(over_water.distance, dry.distance, 1e-3);
    assert_close(over_water.brightness, dry.brightness, 0.02 * dry.brightness);

    yd_pose lower = {{POND_X, 4.5, -6}, 0, -45};
    spot sunk = look(lower, noon);
    gates.count = 0;
    spot empty = look(lower, noon);
    show_only(gate_at(POND_X, 15, 0, AT_REST));
    lower.eye[YD_Y] += 20;
    assert_close(sunk.distance, 5 * M_SQRT2, 0.02);
    assert_true(sunk.brightness > 1.2 * empty.brightness);
    assert_true(sunk.brightness < 0.8 * look(lower, noon).brightness);
}

TEST(the_nearer_of_two_gates_is_in_front_in_either_order) {
    show_only(gate_at(0, 20, 0, AT_REST));
    yd_pose pose = facing(0.1, 0);
    spot horizon = look(pose, noon);
    show_only(gate_at(0, 20, 1, AT_PEAK));
    spot kawoosh = look(pose, noon);
    for (int order = 0; order < 2; order++) {
        YD_RESERVE(gates, 2);
        gates.count = 2;
        gates.items[order] = gate_at(0, 20, 0, AT_REST);
        gates.items[!order] = gate_at(0, 20, 1, AT_PEAK);
        assert_same_colour(look(pose, noon), kawoosh);
        gates.items[!order].site.base[YD_Z] = 4;
        assert_same_colour(look(pose, noon), horizon);
    }
}

TEST(a_picture_depends_on_the_time_and_not_on_the_frames_before) {
    const yd_camera camera = {{{3, 4, -8}, 20, 0}, .fov = 60};
    const double moments[] = {160.5, 461.25};
    for (size_t i = 0; i < YD_COUNT(moments); i++) {
        show_only(gate_at(0, 0, 0, moments[i]));
        yd_image at_once = finish(camera, noon);
        for (int ago = 12; ago >= 0; ago -= 3) {
            show_only(gate_at(0, 0, 0, moments[i] - ago));
            yd_image image = finish(camera, noon);
            assert_int_equal(memcmp(image.rgb, at_once.rgb, (size_t)3 * WIDTH * HEIGHT) == 0,
                             ago == 0);
            yd_image_destroy(&image);
        }
        yd_image_destroy(&at_once);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_is_drawn_where_the_model_has_it_for_every_facing),
        cmocka_unit_test(a_gate_has_fewer_quads_as_it_gets_small_and_none_out_of_view),
        cmocka_unit_test(chevrons_slide_and_light_in_order),
        cmocka_unit_test(a_locked_glyph_glows_and_turns_with_the_ring),
        cmocka_unit_test(a_ring_has_the_worlds_light_and_follows_its_changes),
        cmocka_unit_test(a_ring_casts_a_shadow_that_goes_when_it_does),
        cmocka_unit_test(the_horizon_and_the_kawoosh_have_no_cracks_at_any_level),
        cmocka_unit_test(the_kawoosh_stands_out_only_for_a_viewer_who_is_to_see_it),
        cmocka_unit_test(an_eye_that_is_about_to_go_through_sees_nothing_behind),
        cmocka_unit_test(water_covers_a_horizon_under_it_and_not_one_over_it),
        cmocka_unit_test(the_nearer_of_two_gates_is_in_front_in_either_order),
        cmocka_unit_test(a_picture_depends_on_the_time_and_not_on_the_frames_before),
    };
    return run_in_one_studio(tests, YD_COUNT(tests), open_land, close_land);
}
