/* What is drawn and what is not: seams, culling, the budget and edits. */
#include "support/studio.h"

typedef struct findings {
    int sky_pixels, green; /* the last, and the depth, of the middle pixel */
    float depth;
} findings;

static findings examine(yd_image image) {
    findings found = {.green = image.rgb[3 * MIDDLE + 1], .depth = image.depth[MIDDLE]};
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        found.sky_pixels += image.depth[i] == 0;
    }
    yd_image_destroy(&image);
    return found;
}

static findings look(studio *set, yd_pose pose) { return examine(picture_at(set, pose, 12)); }

static studio open_hills(size_t budget) {
    return open_studio(rolling_hills, (int[]){-12, -2, -12}, (int[]){12, 3, 12}, budget);
}

/* Each move starts from whatever the last left loaded, and every frame on the way is looked at. */
TEST(no_seam_opens_between_any_levels_while_loading) {
    studio set = open_hills(256 * YD_MIB);
    look(&set, (yd_pose){{0, 5000, 0}, 0, -90});
    seed_chance(5);
    int levels_seen = 0;
    for (int move = 0; move < 24; move++) {
        set.view.settings.detail_pixels = 1 << chance(5);
        set.view.settings.camera.pose =
            (yd_pose){{chance(100) - 50, 66 + chance(10), chance(100) - 50}, chance(360), -89};
        for (bool complete = false; !complete;) {
            complete = step(&set);
            yd_frame_desc desc = {.hours = 12, .as_on_a_gpu = move % 2 == 1};
            assert_int_equal(examine(draw(&set, desc)).sky_pixels, 0);
            for (size_t i = 0; i < set.view.draws[YD_SOLID_QUADS].count; i++) {
                levels_seen |= (int)set.view.draws[YD_SOLID_QUADS].items[i].cell_nodes;
            }
        }
    }
    assert_int_equal(levels_seen & 15, 15);
    close_studio(&set);
}

TEST(occlusion_culls_much_and_changes_no_pixel_even_after_a_jump) {
    studio set = open_hills(256 * YD_MIB);
    set.view.settings.moving = true;
    seed_chance(6);
    for (int move = 0; move < 12; move++) {
        yd_pose pose = {{chance(200) - 100, 34.3, chance(200) - 100}, chance(360), -chance(20)};
        if (move % 2 == 1) { /* faces that are square to the eye tie wherever they overlap */
            pose.yaw = 90 * chance(4);
            pose.pitch = 0;
        }
        look(&set, pose);
        yd_frame_desc desc = {.hours = 12, .as_on_a_gpu = move % 4 >= 2};
        yd_image plain = draw(&set, desc);
        desc.occlusion = true;
        for (int frame = 0; frame < 2; frame++) {
            yd_image culled = draw(&set, desc);
            assert_memory_equal(culled.depth, plain.depth, sizeof(float) * WIDTH * HEIGHT);
            assert_memory_equal(culled.rgb, plain.rgb, (size_t)3 * WIDTH * HEIGHT);
            yd_image_destroy(&culled);
        }
        assert_in_range(yd_renderer_counts(set.renderer).quads, 1, set.view.quad_count * 2 / 3);
        yd_image_destroy(&plain);
    }
    close_studio(&set);
}

TEST(past_the_budget_detail_gives_way_and_coverage_does_not) {
    enum { BUDGET = 300000 };
    studio set = open_hills(BUDGET);
    set.view.settings.detail_pixels = 0;
    for (int x = -40; x <= 40; x += 20) {
        assert_int_equal(look(&set, (yd_pose){{x, 90, 0}, 0, -90}).sky_pixels, 0);
        assert_true(set.view.memory_pressure > 0);
        assert_in_range(set.scene->bytes, BUDGET / 8, BUDGET);
    }
    close_studio(&set);
}

TEST(the_loader_fills_the_most_urgent_order_first) {
    enum { ORDERS = 100 };
    studio set = open_hills(256 * YD_MIB);
    yd_error error = {};
    yd_loader *loader =
        yd_loader_create(set.scene->desc.terrain, set.scene->desc.skins, 1, false, &error);
    assert_non_null(loader);
    yd_orders orders = {};
    seed_chance(7);
    for (int i = 0; i < ORDERS; i++) {
        YD_PUSH(orders, (yd_order){.key = {{i, 50, 0}, 0}, .urgency = (float)chance(ORDERS)});
    }
    yd_loader_set_orders(loader, &orders);
    yd_loader_wait(loader);
    int count = 0;
    float last_urgency = INFINITY;
    for (yd_delivery delivery; yd_loader_take(loader, &delivery); count++) {
        assert_true(delivery.order.urgency <= last_urgency);
        last_urgency = delivery.order.urgency;
        free(delivery.units);
    }
    assert_int_equal(count, ORDERS);
    free(orders.items);
    yd_loader_destroy(loader);
    close_studio(&set);
}

static test_node plain_ground(int, int y, int, uint8_t *light) {
    *light = y >= 0 ? YD_SUNLIGHT : 0;
    return y >= 0 ? AIR : GRASS;
}

static test_node tower(int, int, int, uint8_t *light) {
    *light = 0;
    return STONE;
}

TEST(an_edit_replaces_the_old_mesh_without_a_gap) {
    studio set = open_studio(plain_ground, (int[]){-6, -1, -6}, (int[]){6, 3, 6}, 64 * YD_MIB);
    yd_pose above = {{8, 40, 8}, 0, -90};
    assert_close(look(&set, above).depth, 40.5, 0.01);

    put_landscape(&set.map, tower, (int[]){0, 0, 0}, (int[]){1, 1, 1});
    assert_true(follow_source(&set, nullptr));
    while (!step(&set)) {
        assert_int_equal(examine(draw(&set, (yd_frame_desc){.hours = 12})).sky_pixels, 0);
    }
    assert_close(look(&set, above).depth, 24.5, 0.01);
    close_studio(&set);
}

static test_node unlit_hills(int x, int y, int z, uint8_t *light) {
    test_node node = rolling_hills(x, y, z, light);
    *light = 0;
    return node;
}

TEST(a_world_with_no_light_is_drawn_in_daylight) {
    yd_pose pose = {{30, 150, 30}, 0, -90};
    findings found[2];
    for (int unlit = 0; unlit <= 1; unlit++) {
        studio set = open_studio(unlit ? unlit_hills : rolling_hills, (int[]){0, -2, 0},
                                 (int[]){4, 4, 4}, 64 * YD_MIB);
        set.view.settings.detail_pixels = 0.1;
        found[unlit] = look(&set, pose);
        close_studio(&set);
    }
    assert_close(found[1].depth, found[0].depth, 0.01);
    assert_true(found[1].green >= found[0].green && found[1].green > 60);
}

/* A slab in the sky, with a shadow under it that no light reaches, and a lamp on top. */
static test_node island(int x, int y, int z, uint8_t *light) {
    bool within = abs(x) < 64 && abs(z) < 64;
    *light = within && y < 25 ? 0 : YD_SUNLIGHT;
    *light |= x > 20 && y == 25 ? 0xE0 : 0;
    return within && y >= 20 && y < 25 ? STONE : AIR;
}

TEST(no_darkness_hangs_under_an_island_and_lamps_shine_at_night) {
    studio set = open_studio(island, (int[]){-6, -4, -6}, (int[]){6, 3, 6}, 64 * YD_MIB);
    set.view.settings.detail_pixels = 0.1;
    assert_close(look(&set, (yd_pose){{0, 5, -200}, 0, 0}).depth, 0, 0);
    assert_close(look(&set, (yd_pose){{0, -150, 0}, 0, 90}).depth, 169.5, 0.1);
    int by_lamp = examine(picture_at(&set, (yd_pose){{40, 90, 0}, 0, -90}, 0)).green;
    int by_moon = examine(picture_at(&set, (yd_pose){{-40, 90, 0}, 0, -90}, 0)).green;
    assert_true(by_lamp > 3 * by_moon / 2);
    close_studio(&set);
}

TEST(nothing_trembles_at_30000) {
    studio set =
        open_studio(plain_ground, (int[]){1870, -1, -1880}, (int[]){1880, 1, -1870}, YD_MIB);
    for (int nudge = 0; nudge < 5; nudge++) {
        double height = 2 + 0.001 * nudge;
        findings found = look(&set, (yd_pose){{30000 + 0.001 * nudge, height, -30000}, 0, -90});
        assert_int_equal(found.sky_pixels, 0);
        assert_close(found.depth, (float)(height + 0.5), 0.0003);
    }
    close_studio(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_seam_opens_between_any_levels_while_loading),
        cmocka_unit_test(occlusion_culls_much_and_changes_no_pixel_even_after_a_jump),
        cmocka_unit_test(past_the_budget_detail_gives_way_and_coverage_does_not),
        cmocka_unit_test(the_loader_fills_the_most_urgent_order_first),
        cmocka_unit_test(an_edit_replaces_the_old_mesh_without_a_gap),
        cmocka_unit_test(a_world_with_no_light_is_drawn_in_daylight),
        cmocka_unit_test(no_darkness_hangs_under_an_island_and_lamps_shine_at_night),
        cmocka_unit_test(nothing_trembles_at_30000),
    };
    return run_with_gl(tests, YD_COUNT(tests));
}
