/* The gate mod on a real server. The checks themselves are Lua, in tests/mods/gate_trial. */
#include "support/probe.h"

#include "base/files.h"
#include "base/numbers.h"

#include <signal.h>
#include <unistd.h>

static test_server server;
static probe *player;

static void run(const char *check) {
    order(&server, "trial.run('%s')", check);
    const char *outcome = nullptr;
    for (double since_s = yd_now_s();
         strcmp(outcome = order(&server, "return trial.outcome"), "nil") == 0;) {
        keep_waiting(since_s, check);
        if (player) {
            probe_listen(player, 0);
        }
    }
    assert_string_equal(outcome, "passed");
}

static void run_check(void **name) { run(*name); }

/* A warning of a deprecated call gives the path of the script. */
static void stop_without_complaint(void) {
    stop_server(&server);
    expect_in_file(scratch_path("world/log"), "ERROR", false);
    expect_in_file(scratch_path("world/log"), ".lua:", false);
}

static void start_again(const char *setting) {
    server = start_server("world", (const char *[]){setting, nullptr});
}

TEST(gates_and_connections_outlast_the_server) {
    run("before_a_stop_in_mid_dial");
    probe_leave(player);
    player = nullptr;
    stop_without_complaint();

    start_again("yonder_gates=true");
    run("after_a_stop_it_opens");
    kill(server.process, SIGKILL);
    stop_without_complaint();

    start_again("yonder_gates=true");
    run("after_a_kill_it_does_not_open_again");
    stop_without_complaint();

    start_again("yonder_gates=false");
    run("switched_off_gates_stand_idle");
    stop_without_complaint();
}

TEST(a_damaged_file_is_left_alone) {
    constexpr char TORN[] = "{\"format\": 1, \"gates\": [{\"base\": [1, 2,";
    stop_server(&server);
    scratch_file("world/yonder_gates.json", TORN);
    start_again("yonder_gates=true");
    run("with_a_damaged_file_nothing_changes");
    stop_server(&server);
    expect_in_file(scratch_path("world/log"), "yonder_gates.json cannot be used", true);
    expect_in_file(scratch_path("world/yonder_gates.json"), TORN, true);
}

static int start(void **) {
    yd_error error;
    assert_ok(yd_make_folders(scratch_path("world/worldmods"), &error), error);
    assert_int_equal(
        symlink(YD_PROJECT "/tests/mods/gate_trial", scratch_path("world/worldmods/gate_trial")),
        0);
    const char *settings[] = {
        "yonder_gates=true",    "static_spawnpoint=0,88,0",  "active_block_mgmt_interval=0",
        "active_block_range=1", "max_block_send_distance=1", nullptr};
    server = start_server_with_mod("world", settings);
    player = probe_join(&server, "tester");
    return 0;
}

static int stop(void **) {
    stop_server(&server);
    return 0;
}

#define CHECK(check)                                                                               \
    {                                                                                              \
        .name = #check, .test_func = run_check, .initial_state = (char[]) { #check }               \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        CHECK(gates_in_one_column_have_neighbouring_addresses),
        CHECK(a_frame_assembles_whichever_part_is_last),
        CHECK(a_wrong_frame_does_not_assemble),
        CHECK(changes_without_callbacks_are_noticed),
        CHECK(the_command_builds_a_gate_that_faces_the_player),
        CHECK(a_frame_can_be_crafted),
        CHECK(both_ends_keep_to_the_timeline),
        CHECK(the_timeout_is_a_setting),
        CHECK(refusals_have_reasons),
        CHECK(a_frame_broken_in_mid_dial_never_opens),
        CHECK(the_form_dials_and_hangs_up),
        CHECK(the_form_serves_only_those_who_may_use_the_gate),
        CHECK(travel_keeps_offset_heading_and_speed),
        CHECK(only_going_into_an_open_front_is_travel),
        CHECK(the_called_end_throws_back_unless_travel_is_two_way),
        CHECK(nobody_arrives_where_it_is_unsafe_or_forbidden),
        CHECK(the_far_side_is_sent_only_to_one_who_can_step_there),
        CHECK(dialling_generates_what_a_gate_looks_out_on),
        CHECK(each_node_of_the_bottom_row_can_be_covered),
        CHECK(covers_neither_make_nor_lose_items),
        cmocka_unit_test(gates_and_connections_outlast_the_server),
        cmocka_unit_test(a_damaged_file_is_left_alone),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
