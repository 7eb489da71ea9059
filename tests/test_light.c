/* Shadows, water, haze and the sky, in made-up worlds. */
#include "base/colour.h"
#include "base/numbers.h"
#include "render/daylight.h"
#include "support/studio.h"

enum { BUDGET = 256 << 20 };
enum { RED, GREEN, BLUE };

static const yd_frame_desc noon = {.hours = 12};

static yd_image finish(studio *set, yd_pose pose, yd_frame_desc desc) {
    yd_sky usual = yd_usual_sky();
    set->view.settings.camera.pose = pose;
    glm_vec3_zero(set->view.settings.to_sun);
    if (desc.shadows != YD_NO_SHADOWS) {
        yd_daylight_direction(&usual, desc.hours, set->view.settings.to_sun);
    }
    while (!step(set)) {
    }
    return draw(set, desc);
}

/* The mean of one channel in linear light, over a square in the middle. */
static double middle_of(yd_image image, int channel, int reach) {
    double sum = 0;
    for (int y = HEIGHT / 2 - reach; y < HEIGHT / 2 + reach; y++) {
        for (int x = WIDTH / 2 - reach; x < WIDTH / 2 + reach; x++) {
            sum += yd_linear_of(image.rgb[3 * (y * WIDTH + x) + channel]);
        }
    }
    yd_image_destroy(&image);
    return sum / (4 * reach * reach);
}

static void assert_near(double value, double expected, double share) {
    assert_in_range(lround(1e4 * value / expected), lround(1e4 * (1 - share)),
                    lround(1e4 * (1 + share)));
}

/* Shadows */

static test_node plain_with_tower(int x, int y, int z, uint8_t *light) {
    bool solid = y < 0 || (x >= 0 && x < 32 && z >= -32 && z < 32 && y < 64);
    *light = solid ? 0 : YD_SUNLIGHT;
    return solid ? STONE : AIR;
}

static studio open_tower(void) {
    return open_studio(plain_with_tower, (int[]){-8, -1, -8}, (int[]){8, 5, 8}, BUDGET);
}

/* The morning's sun is in the east. The tower is out of sight, through a lens this long. */
TEST(a_shadow_is_the_same_from_near_and_from_kilometres) {
    studio set = open_tower();
    set.view.settings.far_nodes = 16000;
    yd_frame_desc morning = {
        .hours = 8, .shadows = YD_FINE_SHADOWS, .afresh = true, .clear_air = true};
    double nearest[2] = {};
    for (int height = 20; height < 3000; height *= 5) {
        set.view.settings.camera.fov = yd_degrees(8.0 / height);
        set.view.settings.detail_pixels = height / 8.0; /* so that cells are coarse from afar */
        double shaded =
            middle_of(finish(&set, (yd_pose){{-40, height, 12}, 0, -90}, morning), RED, 40);
        double sunlit =
            middle_of(finish(&set, (yd_pose){{90, height, 12}, 0, -90}, morning), RED, 40);
        assert_true(sunlit > 1.8 * shaded);
        nearest[0] = nearest[0] > 0 ? nearest[0] : shaded;
        nearest[1] = nearest[1] > 0 ? nearest[1] : sunlit;
        assert_near(shaded, nearest[0], 0.03);
        assert_near(sunlit, nearest[1], 0.03);
    }
    close_studio(&set);
}

static int count_differences(const yd_image *a, const yd_image *b) {
    int count = 0;
    for (int i = 0; i < 3 * WIDTH * HEIGHT; i++) {
        count += abs(a->rgb[i] - b->rgb[i]) > 8;
    }
    return count;
}

TEST(kept_shadows_catch_up_with_the_eye_and_the_sun) {
    studio set = open_tower();
    set.view.settings.moving = true;
    yd_frame_desc frame = {.hours = 8, .shadows = YD_COARSE_SHADOWS};
    yd_image image = finish(&set, (yd_pose){{100, 60, -100}, 0, -30}, frame);
    yd_image_destroy(&image);
    frame.hours = 16;
    yd_pose pose = {{60, 40, -20}, 0, -50};
    yd_image stale = finish(&set, pose, frame);
    for (int frames = 0; frames < 12; frames++) {
        yd_image_destroy(&image);
        image = finish(&set, pose, frame);
    }
    frame.afresh = true;
    yd_image fresh = finish(&set, pose, frame);
    assert_true(count_differences(&stale, &fresh) > 1000);
    assert_int_equal(count_differences(&image, &fresh), 0);
    yd_image_destroy(&stale);
    yd_image_destroy(&image);
    yd_image_destroy(&fresh);
    close_studio(&set);
}

/* Water */

/* A shelf 2 deep west of -64, one 6 deep up to 0, and then 40 deep. */
static test_node sea(int x, int y, int, uint8_t *light) {
    int depth = x < -64 ? 2 : 6;
    depth = x < 0 ? depth : 40;
    *light = y <= -depth ? 0 : (uint8_t)yd_clamp(YD_SUNLIGHT - 1 + y, 0, YD_SUNLIGHT);
    if (y > 0) {
        return AIR;
    }
    return y > -depth ? WATER : STONE;
}

static studio open_sea(void) {
    return open_studio(sea, (int[]){-8, -3, -8}, (int[]){16, 2, 8}, BUDGET);
}

TEST(water_darkens_with_depth_alike_at_every_level) {
    studio set = open_sea();
    set.view.settings.camera.parallel_nodes = 32;
    double finest[3] = {};
    for (int level = 0; level <= 4; level++) {
        set.view.settings.detail_pixels = 1.5 * HEIGHT / 32 * (1 << level);
        double shallower = 1;
        for (int shelf = 0; shelf < 3; shelf++) {
            double green = middle_of(finish(&set, (yd_pose){{64 * shelf - 96, 0, 0}, 0, -90}, noon),
                                     GREEN, 44);
            assert_int_equal(set.view.draws[YD_CLEAR_QUADS].items[0].cell_nodes, 1 << level);
            assert_true(green < 0.85 * shallower);
            shallower = green;
            finest[shelf] = level == 0 ? green : finest[shelf];
            assert_near(green, finest[shelf], 0.03);
        }
    }
    close_studio(&set);
}

TEST(an_ocean_has_no_seams) {
    studio set = open_sea();
    set.view.settings.detail_pixels = 0.8;
    yd_image image = finish(&set, (yd_pose){{128, 160, 0}, 0, -90}, noon);
    int levels = 0;
    for (size_t i = 0; i < set.view.draws[YD_CLEAR_QUADS].count; i++) {
        levels |= (int)set.view.draws[YD_CLEAR_QUADS].items[i].cell_nodes;
    }
    assert_true(levels & (levels - 1));
    for (int y = 5; y < HEIGHT - 5; y++) {
        for (int x = WIDTH / 2 - 40; x < WIDTH / 2 + 40; x++) {
            const uint8_t *blue = &image.rgb[3 * (y * WIDTH + x) + BLUE];
            assert_in_range(blue[0], blue[3] - 4, blue[3] + 4);
            assert_in_range(blue[0], blue[3 * WIDTH] - 4, blue[3 * WIDTH] + 4);
        }
    }
    yd_image_destroy(&image);
    close_studio(&set);
}

TEST(water_mirrors_the_sky_and_from_below_shows_it_only_overhead) {
    studio set = open_sea();
    set.view.settings.camera.fov = 5;
    double from_above = middle_of(finish(&set, (yd_pose){{60, 4, 0}, -90, -80}, noon), RED, 20);
    double at_a_slant = middle_of(finish(&set, (yd_pose){{60, 4, 0}, -90, -6}, noon), RED, 20);
    assert_true(at_a_slant > 4 * from_above);
    yd_sky clear = yd_usual_sky();
    clear.has_clouds = false;
    yd_frame_desc cloudless = {.hours = 12, .sky = &clear};
    double overhead = middle_of(finish(&set, (yd_pose){{60, -2, 0}, 0, 75}, cloudless), BLUE, 20);
    double aslant = middle_of(finish(&set, (yd_pose){{60, -2, 0}, 0, 25}, cloudless), BLUE, 20);
    assert_true(overhead > 1.8 * aslant);
    close_studio(&set);
}

TEST(an_eye_at_the_surface_sees_the_water) {
    studio set = open_sea();
    set.view.settings.camera.fov = 5;
    double above = middle_of(finish(&set, (yd_pose){{-96, 1, 0}, 0, -60}, noon), RED, 20);
    assert_near(middle_of(finish(&set, (yd_pose){{-96, 0.51, 0}, 0, -60}, noon), RED, 20), above,
                0.3);
    assert_near(middle_of(finish(&set, (yd_pose){{-96, 0.5, 0}, 0, -60}, noon), RED, 20), above,
                0.3);
    close_studio(&set);
}

/* The air */

static test_node wide_plain(int, int y, int, uint8_t *light) {
    *light = y < 0 ? 0 : YD_SUNLIGHT;
    return y < 0 ? GRASS : AIR;
}

/* It reaches 384 nodes to the north and the west, and 640 to the east. */
TEST(haze_hides_where_terrain_ends_and_not_the_middle_distance) {
    studio set = open_studio(wide_plain, (int[]){-24, -1, -24}, (int[]){40, 1, 24}, BUDGET);
    set.view.settings.camera.fov = 0.2;
    set.view.settings.detail_pixels = 100;
    double haze = middle_of(finish(&set, (yd_pose){{0, 40, 0}, 0, -1}, noon), BLUE, 10);
    for (int east = 0; east <= 1; east++) {
        double edge = east ? 636 : 380;
        yd_pose pose = {{0, 40, 0}, -90 * east, -yd_degrees(atan(40.5 / edge))};
        assert_near(middle_of(finish(&set, pose, noon), BLUE, 10), haze, 0.03);
        pose.pitch = -yd_degrees(atan(40.5 / (0.7 * edge)));
        assert_true(middle_of(finish(&set, pose, noon), BLUE, 10) < 0.15 * haze);
    }
    close_studio(&set);
}

static int count_brighter(yd_image image, int than) {
    int count = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        count += image.rgb[3 * i + RED] > than;
    }
    yd_image_destroy(&image);
    return count;
}

TEST(the_sky_has_a_sun_a_moon_stars_and_clouds_unless_the_game_says_not) {
    studio set = open_studio(wide_plain, (int[]){0, -1, 0}, (int[]){1, 1, 1}, BUDGET);
    yd_sky sky = yd_usual_sky();
    bool *parts[] = {&sky.has_sun, &sky.has_moon, &sky.has_stars, &sky.has_clouds};
    static const struct {
        double hours, yaw, fov;
        int brightness;
    } views[] = {{8, -110, 60, 250}, {20, -110, 60, 150}, {0, 0, 20, 60}, {12, 0, 60, 200}};
    for (size_t i = 0; i < YD_COUNT(parts); i++) {
        sky.has_sun = sky.has_moon = sky.has_stars = sky.has_clouds = false;
        yd_pose pose = {{0, 10, 0}, views[i].yaw, 45};
        yd_frame_desc frame = {.hours = views[i].hours, .sky = &sky};
        set.view.settings.camera.fov = views[i].fov;
        assert_int_equal(count_brighter(finish(&set, pose, frame), views[i].brightness), 0);
        *parts[i] = true;
        assert_true(count_brighter(finish(&set, pose, frame), views[i].brightness) > 4);
    }
    sky = (yd_sky){.kind = YD_PLAIN_SKY, .base_colour = 0xFF802010};
    yd_image plain =
        finish(&set, (yd_pose){{0, 10, 0}, 0, 45}, (yd_frame_desc){.hours = 12, .sky = &sky});
    assert_memory_equal(&plain.rgb[3 * MIDDLE], ((uint8_t[]){0x80, 0x20, 0x10}), 3);
    yd_image_destroy(&plain);
    close_studio(&set);
}

static test_node plain_with_lamp(int x, int y, int z, uint8_t *light) {
    test_node node = wide_plain(x, y, z, light);
    int lamp = node == AIR ? yd_max(14 - abs(x - 40) - y - abs(z - 40), 0) : 0;
    *light = (uint8_t)(*light | lamp << 4);
    return node;
}

TEST(one_lamp_shows_from_three_kilometres) {
    studio set = open_studio(plain_with_lamp, (int[]){-8, -1, -8}, (int[]){8, 1, 8}, BUDGET);
    set.view.settings = (yd_view_settings){.camera = {.fov = 10, .width = WIDTH, .height = HEIGHT},
                                           .far_nodes = 8192,
                                           .detail_pixels = 4};
    yd_image image = finish(&set, (yd_pose){{0, 1026, -2819}, 0, -20}, (yd_frame_desc){.hours = 0});
    assert_in_range(count_brighter(image, 90), 1, 40);
    close_studio(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shadow_is_the_same_from_near_and_from_kilometres),
        cmocka_unit_test(kept_shadows_catch_up_with_the_eye_and_the_sun),
        cmocka_unit_test(water_darkens_with_depth_alike_at_every_level),
        cmocka_unit_test(an_ocean_has_no_seams),
        cmocka_unit_test(an_eye_at_the_surface_sees_the_water),
        cmocka_unit_test(water_mirrors_the_sky_and_from_below_shows_it_only_overhead),
        cmocka_unit_test(haze_hides_where_terrain_ends_and_not_the_middle_distance),
        cmocka_unit_test(the_sky_has_a_sun_a_moon_stars_and_clouds_unless_the_game_says_not),
        cmocka_unit_test(one_lamp_shows_from_three_kilometres),
    };
    return run_with_gl(tests, YD_COUNT(tests));
}
