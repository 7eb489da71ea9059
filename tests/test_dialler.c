/* Gates with no server: their calls, their cues, and cameras that go through them. */
#include "support/testing.h"

#include "base/numbers.h"
#include "gate/cues.h"
#include "view/passage.h"

static const yd_gate_site SITES[] = {{{0, 0, 0}, 0}, {{5000, 40, -70}, 1}, {{-300, 0, 0}, 2}};

/* The first calls the second at second 0. */
static yd_dialler connect_two(const yd_gate_site *sites, size_t count) {
    yd_dialler dialler = {.timeout_s = 60};
    yd_stations stations = {};
    for (size_t i = 0; i < count; i++) {
        YD_PUSH(stations, yd_station_at(&sites[i]));
    }
    yd_dialler_set_stations(&dialler, &stations);
    yd_dialler_dial(&dialler, &stations.items[0], &stations.items[1], 0);
    free(stations.items);
    return dialler;
}

static yd_gate shown(yd_dialler *dialler, double now_s, const yd_gate_site *site) {
    yd_gates gates = {};
    yd_dialler_show(dialler, now_s, &gates);
    size_t i = 0;
    while (!yd_gate_sites_equal(&gates.items[i].site, site)) {
        assert_true(++i < gates.count);
    }
    yd_gate gate = gates.items[i];
    free(gates.items);
    return gate;
}

static bool is_idle(yd_dialler *dialler, double now_s, const yd_gate_site *site) {
    yd_gate gate = shown(dialler, now_s, site);
    return yd_gate_is_idle(&gate);
}

TEST(both_ends_keep_step_until_the_timeout) {
    yd_dialler dialler = connect_two(SITES, 3);
    static const double moments[] = {0, 10, 22.75, 59.5};
    for (size_t i = 0; i < YD_COUNT(moments); i++) {
        for (int end = 0; end < 2; end++) {
            yd_gate gate = shown(&dialler, moments[i], &SITES[end]);
            assert_true(gate.ticks == 20 * moments[i] && gate.linked && gate.kawoosh);
            assert_true(yd_gate_sites_equal(&gate.far, &SITES[1 - end]));
            yd_station other = yd_station_at(&SITES[1 - end]);
            assert_string_equal(gate.address, other.address);
        }
        assert_true(is_idle(&dialler, moments[i], &SITES[2]));
    }
    assert_true(is_idle(&dialler, 60, &SITES[0]) && is_idle(&dialler, 60, &SITES[1]));
    assert_int_equal(dialler.roster.kawooshes, 2);
    assert_true(yd_gate_sites_equal(yd_dialler_partner(&dialler, &SITES[1]), &SITES[0]));
    assert_null(yd_dialler_partner(&dialler, &SITES[2]));
    yd_dialler_destroy(&dialler);
}

TEST(a_call_survives_a_new_list_but_not_a_new_call_or_a_lost_gate) {
    yd_dialler dialler = connect_two(SITES, 3);
    yd_station all[] = {yd_station_at(&SITES[0]), yd_station_at(&SITES[1]),
                        yd_station_at(&SITES[2])};
    shown(&dialler, 1, &SITES[0]);
    yd_dialler_hurry(&dialler, &SITES[1]);
    yd_gate hurried = shown(&dialler, 1, &SITES[0]);
    assert_true(yd_gate_is_open(&hurried) && hurried.kawoosh && hurried.ticks < 455.01);

    yd_dialler_set_stations(&dialler, &(yd_stations){all, 3, 3});
    assert_close(shown(&dialler, 2, &SITES[1]).ticks, 475, 0.01);
    assert_int_equal(dialler.roster.kawooshes, 2);

    yd_dialler_dial(&dialler, &all[2], &all[1], 2);
    assert_true(is_idle(&dialler, 3, &SITES[0]) && shown(&dialler, 3, &SITES[1]).ticks == 20);
    yd_dialler_set_stations(&dialler, &(yd_stations){all, 2, 3});
    assert_true(is_idle(&dialler, 4, &SITES[1]));
    yd_dialler_destroy(&dialler);
}

TEST(each_cue_comes_once_at_its_tick_whatever_the_frame_rate) {
    static const int expected[YD_CUES][8] = {
        [YD_ROLL] = {0, -1},   [YD_LOCK] = {55, 120, 185, 250, 315, 380, 445, -1},
        [YD_OPEN] = {455, -1}, [YD_AMBIENT] = {495, 580, 665, -1},
        [YD_CLOSE] = {-1},
    };
    seed_chance(3);
    for (yd_cue cue = 0; cue < YD_CUES; cue++) {
        const int *next = expected[cue];
        for (double before = -1; before < 700;) {
            double ticks = before + (1 + chance(100)) / 8.0;
            bool is_due = *next > before && *next <= ticks && *next >= 0;
            assert_int_equal(yd_cue_is_due(cue, before, ticks), is_due);
            next += is_due;
            before = ticks;
        }
        assert_int_equal(*next, -1);
        assert_int_equal(yd_cue_is_due(cue, -1, 466), cue == YD_OPEN); /* after a skip */
    }
}

/* Cameras */

static bool flies(const yd_dialler *dialler, const yd_gate_site *site, const double from[3],
                  const double to[3], yd_pose *pose) {
    double start[3];
    yd_gate_to_world(site, from, start);
    yd_gate_to_world(site, to, pose->eye);
    return yd_passage_fly(dialler, start, pose);
}

TEST(a_camera_comes_out_as_it_went_in_for_all_facings_and_speeds) {
    seed_chance(5);
    for (int trial = 0; trial < 160; trial++) {
        yd_gate_site sites[2] = {{{7, 8, 9}, trial % 4}, {{-20000, 300, 50}, trial / 4 % 4}};
        yd_dialler dialler = connect_two(sites, 2);
        const yd_gate_site *near = &sites[trial / 16 % 2];
        const yd_gate_site *far = &sites[1 - trial / 16 % 2];
        double x = chance(30) / 10.0 - 1.5;
        double step = exp2(chance(16) - 3);
        shown(&dialler, 30, near);

        yd_pose pose = {.yaw = -90 * near->facing + 10, .pitch = 5};
        assert_true(flies(&dialler, near, (double[]){x, 2, step}, (double[]){x, 2, -step}, &pose));
        double local[3];
        yd_gate_from_world(far, pose.eye, local);
        assert_true(fabs(local[0] + x) < 1e-9 && fabs(local[1] - 2) < 1e-9);
        assert_true(local[2] >= step && local[2] < step + 0.2);
        assert_true(remainder(pose.yaw - (180 - 90 * far->facing + 10), 360) == 0);
        assert_true(pose.pitch == 5);
        yd_dialler_destroy(&dialler);
    }
}

TEST(only_the_front_of_an_open_mouth_takes_a_camera) {
    yd_dialler dialler = connect_two(SITES, 3);
    const double front[] = {0, 0, 3};
    const double back[] = {0, 0, -3};
    yd_pose pose = {};
    shown(&dialler, 22.7, &SITES[0]);
    assert_false(flies(&dialler, &SITES[0], front, back, &pose));
    shown(&dialler, 22.8, &SITES[0]);
    assert_true(flies(&dialler, &SITES[0], front, back, &pose));
    assert_false(flies(&dialler, &SITES[0], back, front, &pose));
    assert_false(flies(&dialler, &SITES[0], front, (double[]){0, 0, 0.1}, &pose));
    assert_false(flies(&dialler, &SITES[0], (double[]){2, 2, 3}, (double[]){2, 2, -3}, &pose));
    assert_false(flies(&dialler, &SITES[2], front, back, &pose));
    yd_dialler_destroy(&dialler);
}

TEST(a_corridor_of_two_gates_is_flown_at_any_speed) {
    static const yd_gate_site facing_each_other[] = {{{0, 0, 10}, 0}, {{0, 0, 0}, 2}};
    yd_dialler dialler = connect_two(facing_each_other, 2);
    shown(&dialler, 30, &facing_each_other[0]);
    yd_pose pose = {.eye = {0, 3, 4000}};
    assert_true(yd_passage_fly(&dialler, (double[]){0, 3, 5}, &pose));
    assert_true(pose.eye[2] > 0 && pose.eye[2] < 10);
    yd_dialler_destroy(&dialler);
}

static void assert_at(const yd_path *path, double seconds, double x, double y, double z) {
    yd_pose pose = yd_path_pose(path, seconds);
    assert_true(hypot(hypot(pose.eye[0] - x, pose.eye[1] - y), pose.eye[2] - z) < 0.25);
}

static yd_path rerouted(const double *stopped_s) {
    static const yd_waypoint waypoints[] = {
        {0, .pose.eye = {0, 3, -30}}, {40, .pose.eye = {0, 3, 10}}, {50, .pose.eye = {0, 3, -10}},
        {50, .pose.eye = {0, 3, 80}}, {51, .pose.eye = {0, 3, 90}},
    };
    yd_dialler dialler = connect_two(SITES, 2);
    yd_path path = {};
    for (size_t i = 0; i < YD_COUNT(waypoints); i++) {
        YD_PUSH(path, waypoints[i]);
    }
    yd_passage_reroute(&dialler, stopped_s, &path);
    yd_dialler_destroy(&dialler);
    return path;
}

TEST(a_path_goes_through_and_back_and_its_own_cut_is_left_alone) {
    yd_path path = rerouted(nullptr);
    assert_at(&path, 29, 0, 3, -1);
    assert_at(&path, 31, 4999, 43, -70);
    assert_true(remainder(yd_path_pose(&path, 31).yaw - 90, 360) == 0);
    assert_at(&path, 44, 4998, 43, -70);
    assert_at(&path, 49, 0, 3, -8);
    assert_at(&path, 50.5, 0, 3, 85);
    yd_path_smooth(&path, 4);
    assert_at(&path, 31, 4999, 43, -70);
    free(path.items);

    path = rerouted(&(double){10}); /* when the gate is still dialling */
    assert_at(&path, 31, 0, 3, 1);
    free(path.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_ends_keep_step_until_the_timeout),
        cmocka_unit_test(a_call_survives_a_new_list_but_not_a_new_call_or_a_lost_gate),
        cmocka_unit_test(each_cue_comes_once_at_its_tick_whatever_the_frame_rate),
        cmocka_unit_test(a_camera_comes_out_as_it_went_in_for_all_facings_and_speeds),
        cmocka_unit_test(only_the_front_of_an_open_mouth_takes_a_camera),
        cmocka_unit_test(a_corridor_of_two_gates_is_flown_at_any_speed),
        cmocka_unit_test(a_path_goes_through_and_back_and_its_own_cut_is_left_alone),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
