/* Smoothed camera paths. */
#include "support/testing.h"

#include "view/path.h"

constexpr double STEP_S = 0.01;

static yd_path smoothed(const char *lines, double seconds) {
    yd_path path = {};
    yd_error error;
    assert_ok(yd_path_load(scratch_file("path", lines), &path, &error), error);
    yd_path_smooth(&path, seconds);
    return path;
}

/* The most that the velocity changes from one step to the next, in nodes a second. */
static double sharpest_kink(const yd_path *path) {
    double sharpest = 0;
    for (int step = 1; (step + 1) * STEP_S < yd_path_duration_s(path); step++) {
        yd_pose before = yd_path_pose(path, (step - 1) * STEP_S);
        yd_pose now = yd_path_pose(path, step * STEP_S);
        yd_pose after = yd_path_pose(path, (step + 1) * STEP_S);
        for (int axis = 0; axis < 3; axis++) {
            double change = before.eye[axis] - 2 * now.eye[axis] + after.eye[axis];
            sharpest = fmax(sharpest, fabs(change) / STEP_S);
        }
    }
    return sharpest;
}

static const char hills[] = "0 0 50 0 0 0\n3 60 10 0 0 -90\n6 60 10 60 0 -90\n9 0 70 60 0 90\n"
                            "12 0 10 0 0 0\n";

TEST(corners_are_rounded_and_the_ends_stay) {
    yd_path straight = smoothed(hills, 0);
    yd_path smooth = smoothed(hills, 2);
    assert_true(sharpest_kink(&straight) > 39);
    assert_true(sharpest_kink(&smooth) < 1);
    for (int end = 0; end < 2; end++) {
        yd_pose expected = yd_path_pose(&straight, 12 * end);
        yd_pose at = yd_path_pose(&smooth, 12 * end);
        yd_pose near = yd_path_pose(&smooth, end ? 12 - 1e-6 : 1e-6);
        assert_memory_equal(&at, &expected, sizeof at);
        for (int axis = 0; axis < 3; axis++) {
            assert_close(near.eye[axis], expected.eye[axis], 1e-3);
        }
    }
    free(straight.items);
    free(smooth.items);
}

TEST(nothing_overshoots_and_no_crest_is_cut) {
    yd_path straight = smoothed(hills, 0);
    yd_path smooth = smoothed(hills, 2);
    yd_path longer = smoothed(hills, 600);
    for (int step = 0; step <= 1200; step++) {
        yd_pose poses[] = {yd_path_pose(&smooth, step * STEP_S),
                           yd_path_pose(&longer, step * STEP_S)};
        assert_true(poses[0].eye[1] > yd_path_pose(&straight, step * STEP_S).eye[1] - 1e-3);
        for (size_t i = 0; i < YD_COUNT(poses); i++) {
            assert_true(fabs(poses[i].eye[0] - 30) < 30 + 1e-9);
            assert_true(fabs(poses[i].eye[1] - 40) < 30 + 1e-9);
            assert_true(fabs(poses[i].pitch) < 90 + 1e-9);
        }
    }
    free(straight.items);
    free(smooth.items);
    free(longer.items);
}

TEST(a_shaky_hand_is_steadied) {
    yd_path path = {};
    seed_chance(1);
    for (int i = 0; i <= 600; i++) {
        YD_PUSH(path, (yd_waypoint){i / 60.0, .pose = {.yaw = i / 6.0 + chance(201) / 100.0 - 1}});
    }
    yd_path_smooth(&path, 2);
    for (int step = 100; step < 900; step++) {
        double turn =
            yd_path_pose(&path, (step + 1) * STEP_S).yaw - yd_path_pose(&path, step * STEP_S).yaw;
        assert_close(turn / STEP_S, 10, 0.5); /* where it was anything from -110 to 130 */
    }
    free(path.items);
}

TEST(a_wrapped_yaw_goes_the_short_way_and_whole_turns_stay) {
    static const struct {
        const char *lines;
        double middle;
    } cases[] = {
        {"0 0 0 0 350 0\n4 0 0 0 10 0\n", 360},
        {"0 0 0 0 -170 0\n1 0 0 0 170 0\n2 0 0 0 150 0\n4 0 0 0 110 0\n", -210},
        {"0 0 0 0 0 0\n4 0 0 0 360 0\n", 180},
        {"0 0 0 0 0 0\n4 0 0 0 720 0\n", 360},
    };
    for (size_t i = 0; i < YD_COUNT(cases); i++) {
        yd_path path = smoothed(cases[i].lines, 1);
        assert_close(yd_path_pose(&path, 2).yaw, cases[i].middle, 1e-3);
        free(path.items);
    }
}

TEST(a_cut_stays_a_cut) {
    yd_path path = smoothed("0 0 0 0 0 0\n2 20 0 0 0 0\n2 500 0 0 0 0\n4 520 0 0 0 0\n"
                            "4 7 0 0 0 0\n",
                            3);
    assert_close(yd_path_pose(&path, 1.9).eye[0], 19, 1e-3);
    assert_close(yd_path_pose(&path, 2.1).eye[0], 501, 1e-3);
    assert_close(yd_path_pose(&path, 4).eye[0], 7, 0);
    free(path.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corners_are_rounded_and_the_ends_stay),
        cmocka_unit_test(nothing_overshoots_and_no_crest_is_cut),
        cmocka_unit_test(a_shaky_hand_is_steadied),
        cmocka_unit_test(a_wrapped_yaw_goes_the_short_way_and_whole_turns_stay),
        cmocka_unit_test(a_cut_stays_a_cut),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
