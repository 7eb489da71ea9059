/* How eight siblings lie to a camera, against a slow twin that looks at each corner of each. */
#include "support/testing.h"
#include "view/sights.h"

constexpr float DOUBT_NODES = 0.05F; /* rounding may decide what is nearer than this to a plane */

static yd_view any_view(void) {
    yd_view view = {
        .settings = {.camera = {.fov = chance_between(20, 110), .width = 320, .height = 180}},
        .far_nodes = (float)chance_between(50, 2000),
        .split_nodes = (float)chance_between(10, 300),
    };
    yd_pose *pose = &view.settings.camera.pose;
    *pose = (yd_pose){.yaw = chance_between(0, 360), .pitch = chance_between(-90, 90)};
    for (int axis = 0; axis < 3; axis++) {
        pose->eye[axis] = chance_between(-30000, 30000);
        view.settings.to_sun[axis] = (float)chance_between(-1, 1);
    }
    view.settings.to_sun[YD_Y] = 1; /* so that a shadow falls 192 nodes */
    return view;
}

/* How far the box gets inside the plane that it is most outside, when moved by up to `sweep`. */
static float depth_in(vec4 frustum[6], const yd_bounds *box, const vec3 sweep) {
    float least = INFINITY;
    for (int i = 0; i < 6; i++) {
        float most = -INFINITY;
        for (int corner = 0; corner < 2 * YD_OCTANTS; corner++) {
            vec4 point = {0, 0, 0, 1};
            for (int axis = 0; axis < 3; axis++) {
                point[axis] = box->corners[corner >> axis & 1][axis];
                point[axis] += corner < YD_OCTANTS ? 0 : sweep[axis];
            }
            most = fmaxf(most, glm_vec4_dot(frustum[i], point));
        }
        least = fminf(least, most);
    }
    return least;
}

static void assert_bit_tells(uint8_t mask, int octant, float depth) {
    if (fabsf(depth) > DOUBT_NODES) {
        assert_int_equal(mask >> octant & 1, depth > 0);
    }
}

static void check_octant(const yd_view *view, const yd_sights *sights, yd_key parent, int octant) {
    yd_bounds box =
        yd_bounds_of_section(yd_key_child(parent, octant), view->settings.camera.pose.eye);
    float distance = fmaxf(yd_bounds_distance(&box), 0.5F);
    assert_float_equal(sights->distances[octant], distance, 1e-3);
    assert_true(sights->distances[sights->nearest] <= distance);

    vec4 frustum[6];
    yd_view_frustum(view, frustum);
    const float *to_sun = view->settings.to_sun;
    vec3 shadow = {-192 * to_sun[YD_X], -192, -192 * to_sun[YD_Z]};
    float in_range = view->far_nodes - distance;
    float overhang = distance < view->split_nodes ? YD_VERTEX_MARGIN : 0;
    assert_bit_tells(sights->in_view, octant, fminf(depth_in(frustum, &box, (vec3){}), in_range));
    assert_bit_tells(sights->shades_view, octant,
                     fminf(depth_in(frustum, &box, shadow) + overhang, in_range));
}

TEST(each_sibling_is_sighted_as_it_would_be_alone) {
    int shading_only = 0;
    seed_chance(1);
    for (int trial = 0; trial < 4000; trial++) {
        yd_view view = any_view();
        int level = 1 + chance(5);
        int node[3];
        for (int axis = 0; axis < 3; axis++) {
            node[axis] =
                (int)view.settings.camera.pose.eye[axis] + (chance(128) - 64) * (1 << level);
        }
        yd_key parent = yd_key_of_node(node, level);
        yd_sighter sighter = yd_sighter_of(&view);
        yd_sights sights = yd_sight_siblings(&sighter, yd_key_child(parent, 0), true);
        for (int octant = 0; octant < YD_OCTANTS; octant++) {
            check_octant(&view, &sights, parent, octant);
        }
        shading_only += sights.in_view != 0 && sights.in_view != sights.shades_view;
    }
    assert_true(shading_only > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sibling_is_sighted_as_it_would_be_alone),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
