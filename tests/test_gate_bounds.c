/* Which gates a view draws, and where, against a slow twin that looks at every point. */
#include "base/numbers.h"
#include "gate/horizon.h"
#include "gate/model.h"
#include "support/testing.h"
#include "view/gate_draws.h"

typedef YD_ARRAY(vec3) points;

/* It goes by what the facings are said to be, and uses nothing of gate.c. */
static void add_point(points *all, const yd_gate_site *site, const float local[3],
                      const double eye[3]) {
    const double east[] = {local[0], -local[2], -local[0], local[2]};
    const double north[] = {-local[2], -local[0], local[2], local[0]};
    YD_RESERVE(*all, all->count + 1);
    float *point = all->items[all->count++];
    point[YD_X] = (float)(site->base[YD_X] + east[site->facing] - eye[YD_X]);
    point[YD_Y] = (float)(site->base[YD_Y] + 3.0 + local[1] - eye[YD_Y]);
    point[YD_Z] = (float)(site->base[YD_Z] + north[site->facing] - eye[YD_Z]);
}

static void add_water(points *all, const yd_gate *gate, const double eye[3]) {
    yd_water_mesh mesh = {};
    yd_water_mesh_add(&mesh, gate, 0);
    for (size_t i = 0; i < mesh.points.count; i++) {
        add_point(all, &gate->site, mesh.points.items[i].position, eye);
    }
    yd_water_mesh_destroy(&mesh);
}

static points points_of(const yd_gate *gate, const double eye[3]) {
    points all = {};
    yd_ring_vertices model = {};
    yd_ring_add_shell(&model, 0);
    yd_ring_add_chevrons(&model, 0);
    for (size_t i = 0; i < model.count; i++) {
        add_point(&all, &gate->site, model.items[i].position, eye);
    }
    free(model.items);
    if (yd_gate_is_open(gate)) {
        add_water(&all, gate, eye);
    }
    return all;
}

static yd_gate any_gate(int trial) {
    yd_gate gate = {{{chance(60000) - 30000, chance(200), chance(60000) - 30000}, trial % 4},
                    "ABCDEFA",
                    chance_between(445, 480),
                    .kawoosh = chance(4) > 0};
    return gate;
}

static yd_camera any_camera(const yd_gate *gate) {
    yd_camera camera = {.pose = {.yaw = chance_between(0, 360), .pitch = chance_between(-60, 60)},
                        .fov = chance_between(20, 110),
                        .parallel_nodes = chance(4) ? 0 : chance_between(2, 20),
                        .width = 320,
                        .height = 180};
    camera.part = chance(3) ? (yd_rectangle){} : (yd_rectangle){chance(200), chance(100), 120, 80};
    for (int axis = 0; axis < 3; axis++) {
        camera.pose.eye[axis] = gate->site.base[axis] + chance_between(-9, 9);
    }
    return camera;
}

/* True if it is in the part that is drawn. */
static bool find_pixel(const yd_camera *camera, vec3 point, double pixel[2]) {
    yd_basis basis = yd_pose_basis(&camera->pose);
    yd_rectangle part = yd_camera_part(camera);
    bool parallel = camera->parallel_nodes > 0;
    double ahead = glm_vec3_dot(point, basis.ahead);
    double scale =
        parallel ? camera->height / camera->parallel_nodes : yd_camera_focal_pixels(camera) / ahead;
    pixel[0] = camera->width / 2.0 + scale * glm_vec3_dot(point, basis.right);
    pixel[1] = camera->height / 2.0 + scale * glm_vec3_dot(point, basis.up);
    return (parallel || ahead > YD_NEAR_NODES) && pixel[0] > part.x && pixel[1] > part.y &&
           pixel[0] < part.x + part.width && pixel[1] < part.y + part.height;
}

TEST(bounds_fit_every_facing_and_the_kawoosh) {
    seed_chance(1);
    for (int trial = 0; trial < 120; trial++) {
        yd_gate gate = any_gate(trial);
        yd_camera camera = any_camera(&gate);
        yd_bounds bounds = yd_bounds_of_gate(&gate, camera.pose.eye);
        points all = points_of(&gate, camera.pose.eye);
        vec3 least[2];
        glm_aabb_invalidate(least);
        for (size_t i = 0; i < all.count; i++) {
            glm_vec3_minv(least[0], all.items[i], least[0]);
            glm_vec3_maxv(least[1], all.items[i], least[1]);
        }
        for (int axis = 0; axis < 3; axis++) {
            float below = least[0][axis] - bounds.corners[0][axis];
            float above = bounds.corners[1][axis] - least[1][axis];
            assert_true(fminf(below, above) > -1e-5F && fmaxf(below, above) < 0.14F);
        }
        free(all.items);
    }
}

static yd_gate_draws draws;

static size_t count_drawn(const yd_view *view, yd_gate *gates, size_t count) {
    yd_view with_gates = *view;
    with_gates.settings.gates = &(yd_gates){gates, count, count};
    yd_view_list_gates(&with_gates, &draws);
    return draws.count;
}

TEST(a_gate_is_drawn_whenever_any_part_shows_and_seldom_otherwise) {
    seed_chance(2);
    int unseen = 0;
    int wasted = 0;
    for (int trial = 0; trial < 400; trial++) {
        yd_gate gate = any_gate(trial);
        yd_view view = {.settings.camera = any_camera(&gate), .far_nodes = 100};
        points all = points_of(&gate, view.settings.camera.pose.eye);
        bool shows = false;
        for (size_t i = 0; i < all.count && !shows; i++) {
            shows = find_pixel(&view.settings.camera, all.items[i], (double[2]){});
        }
        bool drawn = count_drawn(&view, &gate, 1);
        assert_true(drawn || !shows);
        unseen += !shows;
        wasted += drawn && !shows;
        free(all.items);
    }
    assert_in_range(unseen, 100, 300);
    assert_true(wasted < unseen / 4);
}

TEST(a_horizons_rectangle_holds_all_of_it_and_little_more) {
    seed_chance(3);
    int wholly_seen = 0;
    for (int trial = 0; trial < 400; trial++) {
        yd_gate gate = any_gate(trial);
        gate.ticks += 100;
        yd_camera camera = any_camera(&gate);
        yd_rectangle found = yd_horizon_rectangle(&gate.site, &camera);
        points all = {};
        add_water(&all, &gate, camera.pose.eye);
        double least[2][2] = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
        size_t seen = 0;
        for (size_t i = 0; i < all.count; i++) {
            double pixel[2];
            bool shows = find_pixel(&camera, all.items[i], pixel);
            for (int axis = 0; shows && axis < 2; axis++) {
                least[0][axis] = fmin(least[0][axis], pixel[axis]);
                least[1][axis] = fmax(least[1][axis], pixel[axis]);
            }
            seen += shows;
        }
        assert_true(least[0][0] >= found.x && least[1][0] <= found.x + found.width);
        assert_true(least[0][1] >= found.y && least[1][1] <= found.y + found.height);
        if (seen == all.count) {
            assert_true(found.width < 1.03 * (least[1][0] - least[0][0]) + 4);
            assert_true(found.height < 1.03 * (least[1][1] - least[0][1]) + 4);
            wholly_seen++;
        }
        free(all.items);
    }
    assert_true(wholly_seen >= 5);
}

TEST(gates_come_from_front_to_back_and_coarser_as_far_as_the_settings_say) {
    yd_view view = {
        .settings = {.camera = {.fov = 72, .width = 1280, .height = 720}, .gate_detail_pixels = 1},
        .far_nodes = 20000};
    yd_gate gates[] = {{.site.base[YD_Z] = 9000},
                       {.site.base[YD_Z] = 40},
                       {.site.base[YD_Z] = 10},
                       {.site.base[YD_Z] = 100}};
    assert_int_equal(count_drawn(&view, gates, 4), 4);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(draws.items[i].level, i);
    }
    view.settings.gate_detail_pixels = 0;
    assert_int_equal(count_drawn(&view, gates, 4), 4);
    assert_int_equal(draws.items[3].level, 0);
    view.settings.gate_nodes = 8192;
    assert_int_equal(count_drawn(&view, gates, 4), 3);
    view.far_nodes = 50;
    assert_int_equal(count_drawn(&view, gates, 4), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_fit_every_facing_and_the_kawoosh),
        cmocka_unit_test(a_gate_is_drawn_whenever_any_part_shows_and_seldom_otherwise),
        cmocka_unit_test(a_horizons_rectangle_holds_all_of_it_and_little_more),
        cmocka_unit_test(gates_come_from_front_to_back_and_coarser_as_far_as_the_settings_say),
    };
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    free(draws.items);
    return failures;
}
