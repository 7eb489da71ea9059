/* The player's body and hands, in the yard of tests/game as a real server sent it. Time is
 * simulated. */
#include "support/recorded.h"

#include "play/hands.h"

enum { X, Y, Z };

static yd_game *game;
static double highest;

#define FEET game->body.mover.position

static void put_at(double x, double y, double z) {
    game->body = yd_body_create();
    memcpy(FEET, (double[]){x, y, z}, sizeof FEET);
    highest = y;
}

static void hold_in_steps(unsigned keys, double seconds, double step_s) {
    game->intent.held = keys;
    for (long steps = lround(seconds / step_s); steps > 0; steps--) {
        yd_game_step(game, step_s);
        highest = fmax(highest, FEET[Y]);
    }
}

static void hold(unsigned keys, double seconds) { hold_in_steps(keys, seconds, 0.01); }

static int count_said(int opcode) {
    int count = 0;
    for (size_t i = 0; i < game->outbox.count; i++) {
        yd_reader message = yd_reader_of(yd_string_of_bytes(&game->outbox.items[i]));
        count += yd_read_u16(&message) == opcode;
    }
    return count;
}

/* The damage that the server has been told of. */
static int damage_told(void) {
    int damage = 0;
    for (size_t i = 0; i < game->outbox.count; i++) {
        yd_reader message = yd_reader_of(yd_string_of_bytes(&game->outbox.items[i]));
        damage += yd_read_u16(&message) == YD_SAY_DAMAGE ? yd_read_u16(&message) : 0;
    }
    return damage;
}

TEST(speeds_are_the_servers) {
    hold(YD_KEY_FORWARD | YD_KEY_LEFT, 1);
    assert_close(hypot(game->body.mover.velocity[X], game->body.mover.velocity[Z]), 4, 1e-5);
    assert_true(FEET[X] < -2 && FEET[Z] > 2);
    hold(YD_KEY_BACK | YD_KEY_SNEAK, 1);
    assert_close(game->body.mover.velocity[Z], -1.35, 1e-5);
    game->rules.speed_factor = 0.5;
    game->body.yaw = 90;
    hold(YD_KEY_FORWARD, 1);
    assert_close(game->body.mover.velocity[X], -2, 1e-5);
}

TEST(a_slab_is_a_step_a_node_is_a_jump_and_two_are_a_wall) {
    put_at(4, 0.5, 0);
    hold(YD_KEY_FORWARD, 2);
    assert_close(highest, 1, 1e-5);
    assert_close(FEET[Z], 4.2, 1e-5);
    hold(YD_KEY_FORWARD | YD_KEY_JUMP, 4);
    hold(0, 1);
    assert_close(FEET[Y], 1.5, 1e-5);
    assert_close(FEET[Z], 7.2, 1e-5);
}

TEST(a_jump_is_as_high_at_any_rate_of_steps) {
    for (int i = 0; i < 3; i++) {
        put_at(0, 0.5, 0);
        hold_in_steps(YD_KEY_JUMP, 2, (double[]){0.002, 0.01, 0.03}[i]);
        assert_close(highest - 0.5, 6.5 * 6.5 / (4 * 9.81), 0.01);
    }
}

TEST(a_ladder_is_climbed_and_a_sneaker_stays_on_top) {
    put_at(8, 0.5, 1);
    hold(YD_KEY_JUMP, 1);
    assert_close(game->body.mover.velocity[Y], 3, 1e-5);
    hold(0, 0.5);
    double resting = FEET[Y];
    hold(0, 1);
    assert_true(resting > 3 && FEET[Y] == resting);
    hold(YD_KEY_JUMP | YD_KEY_FORWARD, 1.3);
    hold(YD_KEY_SNEAK | YD_KEY_FORWARD, 4);
    assert_close(FEET[Y], 6.5, 1e-5);
    hold(YD_KEY_FORWARD, 2);
    assert_close(FEET[Y], 0.5, 1e-5);
}

TEST(a_swimmer_sinks_slowly_and_can_rise) {
    put_at(14, 5, 0);
    hold(0, 2);
    assert_true(FEET[Y] < 4.8 && FEET[Y] > 4);
    hold(YD_KEY_JUMP, 3);
    assert_true(FEET[Y] > 7.5 && highest < 9.5);
    assert_int_equal(damage_told(), 0);
}

TEST(flying_speed_and_noclip_need_their_privileges) {
    game->body.wants_to_fly = game->body.wants_to_go_fast = game->body.wants_noclip = true;
    hold(YD_KEY_JUMP | YD_KEY_BACK, 2);
    assert_true(highest < 2 && FEET[Z] >= -8);
    game->rules.may_fly = true;
    hold(YD_KEY_JUMP, 1);
    assert_true(FEET[Y] > 4);
    hold(YD_KEY_SNEAK, 3);
    assert_close(FEET[Y], 0.5, 1e-5);
    game->rules.may_go_fast = true;
    hold(YD_KEY_FORWARD, 0.5);
    assert_close(game->body.mover.velocity[Z], 20, 1e-5);
    game->rules.may_noclip = true;
    hold(YD_KEY_SNEAK, 0.2);
    assert_true(FEET[Y] < 0);
}

TEST(a_long_fall_hurts) {
    put_at(0, 5, 0);
    hold(0, 2);
    assert_int_equal(damage_told(), 0);
    put_at(0, 10.5, 0);
    hold(0, 2);
    assert_int_equal(damage_told(), 6); /* at 19.8 nodes a second */
}

TEST(nobody_moves_where_nothing_has_arrived) {
    put_at(500, 20.2, 500);
    hold(YD_KEY_FORWARD, 1);
    assert_true(FEET[Y] == 20.2 && FEET[Z] == 500);
}

TEST(no_wandering_ends_inside_a_node) {
    seed_chance(1);
    put_at(6, 0.5, 4);
    for (int turn = 0; turn < 400; turn++) {
        game->body.yaw =
            atan2(FEET[X] - (turn / 20 % 2 ? 4 : 8), 6 - FEET[Z]) * 180 / M_PI + chance(90) - 45;
        hold_in_steps(YD_KEY_FORWARD | (unsigned)chance(YD_KEY_DIG), 0.2, chance(2) ? 0.01 : 0.2);
        for (int corner = 0; corner < 4; corner++) {
            double point[3] = {FEET[X] + (corner & 1 ? 0.29 : -0.29), FEET[Y] + 0.01,
                               FEET[Z] + (corner & 2 ? 0.29 : -0.29)};
            assert_false(yd_string_is(yd_ground_def(game->ground, yd_node_around(point))->name,
                                      "yard:stone"));
        }
    }
    assert_true(highest > 2);
}

TEST(no_node_is_placed_where_the_player_is) {
    game->body.pitch = -90;
    hold(YD_KEY_PLACE, 1);
    assert_int_equal(count_said(YD_SAY_INTERACTION), 0);
    game->body.pitch = -45;
    hold(YD_KEY_PLACE, 0.3);
    assert_true(count_said(YD_SAY_INTERACTION) > 0);
}

TEST(a_dug_node_goes_at_once_and_comes_back_if_the_server_never_answers) {
    yd_node_position sand = {{20, 2, 2}};
    put_at(20, 0.5, 0);
    hold(YD_KEY_DIG, 0.35);
    assert_int_equal(yd_ground_node(game->ground, sand).id, node_named(game, "yard:sand").id);
    hold(YD_KEY_DIG, 0.1);
    assert_int_equal(yd_ground_node(game->ground, sand).id, YD_AIR_ID);
    yd_hands_take_back(game);
    assert_int_equal(yd_ground_node(game->ground, sand).id, node_named(game, "yard:sand").id);
}

static int enter(void **) {
    game = replay_game(SIZE_MAX);
    yd_dialog_close(&game->dialog);
    game->rules.factors = yd_rules_create().factors;
    put_at(0, 0.5, 0);
    return 0;
}

static int leave(void **) {
    yd_game_destroy(game);
    return 0;
}

#define IN_THE_YARD(test) cmocka_unit_test_setup_teardown(test, enter, leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_THE_YARD(speeds_are_the_servers),
        IN_THE_YARD(a_slab_is_a_step_a_node_is_a_jump_and_two_are_a_wall),
        IN_THE_YARD(a_jump_is_as_high_at_any_rate_of_steps),
        IN_THE_YARD(a_ladder_is_climbed_and_a_sneaker_stays_on_top),
        IN_THE_YARD(a_swimmer_sinks_slowly_and_can_rise),
        IN_THE_YARD(flying_speed_and_noclip_need_their_privileges),
        IN_THE_YARD(a_long_fall_hurts),
        IN_THE_YARD(nobody_moves_where_nothing_has_arrived),
        IN_THE_YARD(no_node_is_placed_where_the_player_is),
        IN_THE_YARD(a_dug_node_goes_at_once_and_comes_back_if_the_server_never_answers),
        IN_THE_YARD(no_wandering_ends_inside_a_node),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
