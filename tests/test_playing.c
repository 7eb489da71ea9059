/* A player on a real server: first on a good network, and then all again on a bad one. */
#include "support/servers.h"

#include "base/numbers.h"

static test_server server;
static yd_session *session;

/* Both give the rest of their arguments the game, as `game`, while it stands still. */
#define WITH_GAME(...)                                                                             \
    do {                                                                                           \
        yd_game *game = yd_session_lock(session, nullptr);                                         \
        __VA_ARGS__;                                                                               \
        yd_session_unlock(session);                                                                \
    } while (0)

#define AWAIT(condition)                                                                           \
    do {                                                                                           \
        bool met = false;                                                                          \
        for (double since_s = yd_now_s(); !met; keep_waiting(since_s, #condition)) {               \
            WITH_GAME(met = (condition));                                                          \
        }                                                                                          \
    } while (0)

#define FEET game->body.mover.position

static void go_to(double x, double y, double z) {
    order(&server, "player():set_pos(vector.new(%g, %g, %g))", x, y, z);
    AWAIT(FEET[0] == x && FEET[2] == z && game->body.mover.standing);
}

static void await_node(const char *place, const char *name) {
    char lua[128];
    snprintf(lua, sizeof lua, "return minetest.get_node(vector.new(%s)).name", place);
    await_answer(&server, lua, name);
}

static bool points_at(const yd_game *game, const char *name) {
    return game->hands.pointed.kind == YD_AT_NODE &&
           yd_string_is(game->hands.pointed_def->name, name);
}

static bool has_heard(const yd_game *game, const char *text) {
    bool found = false;
    for (size_t i = 0; i < game->chat.count; i++) {
        found |= strstr(yd_chat_get(&game->chat, i)->text, text) != nullptr;
    }
    return found;
}

static yd_widget *widget_named(const yd_game *game, const char *name) {
    const yd_form *form = &game->dialog.form;
    for (size_t i = 0; i < form->widgets.count; i++) {
        if (strcmp(form->widgets.items[i].name, name) == 0) {
            return &form->widgets.items[i];
        }
    }
    fail_with(name);
}

static yd_session *join_as(const char *player) {
    yd_session_desc desc = {.intent = {.fov = 180, .far_nodes = 64}};
    return open_session(&server, player, desc);
}

TEST(walking_does_not_upset_the_anticheat) {
    go_to(0, 0.5, 0);
    /* For longer than the five seconds in which a server says nothing. */
    WITH_GAME(game->intent.held = YD_KEY_FORWARD);
    AWAIT(FEET[2] > 20);
    WITH_GAME(game->intent.held = YD_KEY_FORWARD | YD_KEY_LEFT | YD_KEY_JUMP,
              game->body.wants_to_go_fast = true);
    AWAIT(FEET[2] > 28);
    WITH_GAME(game->intent.held = 0);
    AWAIT(game->body.mover.standing && game->body.mover.velocity[2] == 0);
    char lua[128];
    WITH_GAME(snprintf(lua, sizeof lua,
                       "return vector.distance(player():get_pos(), vector.new(%f, 0.5, %f)) < 0.01",
                       FEET[0], FEET[2]));
    await_answer(&server, lua, "true");
    assert_string_equal(order(&server, "return noted('cheat')"), "");
}

TEST(the_anticheat_is_awake_and_is_obeyed) {
    WITH_GAME(FEET[0] -= 3000);
    await_answer(&server, "return noted('cheat'):sub(1, 14)", "moved_too_fast");
    AWAIT(FEET[0] > -32);
}

TEST(chat_and_commands_go_both_ways) {
    WITH_GAME(yd_game_say(game, yd_string_of("héllo 𝕐")), yd_game_say(game, yd_string_of("/show")));
    await_answer(&server, "return noted('chat')", "héllo 𝕐");
    AWAIT(has_heard(game, "<tester> héllo 𝕐") && has_heard(game, "Grüße 2Jfrom 𝕐onder"));
    AWAIT(game->rules.hours == 9 && !(game->hud.flags & YD_SHOW_MINIMAP) &&
          yd_game_slot_count(game) == 6);
    AWAIT(yd_icons_get(&game->icons, yd_string_of("yard_tile.png")) != nullptr);
    yd_string stretched = yd_string_of("yard_tile.png^[resize:7x5");
    AWAIT(yd_icons_get(&game->icons, stretched) &&
          yd_icons_get(&game->icons, stretched)->width == 7);
}

TEST(a_form_is_answered) {
    AWAIT(game->dialog.kind == YD_SERVER_DIALOG);
    WITH_GAME(yd_write_text(&widget_named(game, "word")->value, yd_string_of("a];b")),
              yd_dialog_answer(&game->dialog, widget_named(game, "pass"), &game->outbox));
    await_answer(&server, "return noted('yard:gate')", "pass=Pass quit=true who=nobody word=a];b");
}

TEST(a_node_has_a_form) {
    order(&server, "minetest.set_node(vector.new(-6, 2, 2), {name = 'yard:sign'})");
    go_to(-6, 0.5, 0);
    AWAIT(points_at(game, "yard:sign") && (game->intent.tapped = YD_KEY_PLACE | YD_KEY_SPECIAL) &&
          game->dialog.kind == YD_NODE_DIALOG);
    WITH_GAME(yd_write_text(&widget_named(game, "text")->value, yd_string_of("er")),
              yd_dialog_answer(&game->dialog, widget_named(game, "text"), &game->outbox),
              game->intent.tapped = 0);
    await_answer(&server, "return minetest.get_meta(vector.new(-6, 2, 2)):get_string('text')",
                 "older");
}

TEST(digging_needs_the_right_tool) {
    order(&server, "forget()");
    go_to(20, 0.5, 0);
    WITH_GAME(game->intent.held = YD_KEY_DIG);
    await_node("20, 2, 2", "air");
    AWAIT(points_at(game, "yard:stone") && game->hands.dug_s > 1);
    await_node("20, 2, 3", "yard:stone");
    WITH_GAME(game->intent.slot = 1);
    await_node("20, 2, 3", "air");
    WITH_GAME(game->intent.held = 0);
    AWAIT(game->inventory.main[1].wear > 30000);
    assert_string_equal(order(&server, "return noted('cheat')"), "");
}

TEST(placing_and_using) {
    AWAIT(points_at(game, "yard:glass"));
    WITH_GAME(game->intent.slot = 0, game->intent.tapped = YD_KEY_PLACE);
    await_node("20, 2, 3", "yard:lamp");
    AWAIT(points_at(game, "yard:lamp") && game->inventory.main[0].count == 4);
    order(&server, "player():set_hp(10)");
    WITH_GAME(game->intent.slot = 2, game->intent.tapped = YD_KEY_DIG);
    AWAIT(game->health == 12 && game->inventory.main[2].count == 1);
}

static const yd_object *object_labelled(const yd_game *game, const char *part) {
    for (size_t i = 0; i < game->objects.all.count; i++) {
        if (strstr(yd_object_label(game->objects.all.items[i]), part)) {
            return game->objects.all.items[i];
        }
    }
    return nullptr;
}

TEST(others_are_seen_and_can_be_punched) {
    yd_session *other = join_as("other");
    go_to(-3, 0.5, 3);
    AWAIT(object_labelled(game, "other") && object_labelled(game, "crate"));
    WITH_GAME(game->body.pitch = -30, game->intent.slot = 1, game->intent.held = YD_KEY_DIG);
    AWAIT((game->intent.held = game->hands.pointed.kind == YD_AT_OBJECT ? YD_KEY_DIG : 0,
           !object_labelled(game, "crate")));
    yd_session_close(other);
    order(&server, "minetest.kick_player('other')"); /* in case its goodbye was lost */
    AWAIT(!object_labelled(game, "other"));
}

TEST(a_fall_kills_and_the_player_respawns) {
    order(&server, "player():set_pos(vector.new(0, 30, 0))");
    AWAIT(game->health == 0 && game->dialog.kind != YD_NO_DIALOG);
    assert_string_equal(order(&server, "return player():get_hp()"), "0");
    WITH_GAME(yd_dialog_answer(&game->dialog, nullptr, &game->outbox));
    AWAIT(game->health == 20 && game->dialog.kind == YD_NO_DIALOG);
    assert_string_equal(order(&server, "return player():get_hp()"), "20");
}

static int arrive(const char *world, bool through_relay) {
    setenv("XDG_DATA_HOME", scratch_path("data"), 1);
    server = start_server(world, (const char *[]){"max_block_generate_distance=2", nullptr});
    if (through_relay) {
        put_relay_before(&server);
    }
    session = join_as("tester");
    AWAIT(game->placed && game->body.mover.standing && game->objects.own);
    return 0;
}

static int arrive_directly(void **) { return arrive("direct", false); }

static int arrive_through_relay(void **) { return arrive("relayed", true); }

static int depart(void **) {
    yd_error error;
    assert_ok(yd_session_leave(session, &error), error);
    yd_session_close(session);
    stop_server(&server);
    return 0;
}

/* They are one story, and must run in this order. */
int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walking_does_not_upset_the_anticheat),
        cmocka_unit_test(the_anticheat_is_awake_and_is_obeyed),
        cmocka_unit_test(chat_and_commands_go_both_ways),
        cmocka_unit_test(a_form_is_answered),
        cmocka_unit_test(a_node_has_a_form),
        cmocka_unit_test(digging_needs_the_right_tool),
        cmocka_unit_test(placing_and_using),
        cmocka_unit_test(others_are_seen_and_can_be_punched),
        cmocka_unit_test(a_fall_kills_and_the_player_respawns),
    };
    return cmocka_run_group_tests(tests, arrive_directly, depart) +
           cmocka_run_group_tests(tests, arrive_through_relay, depart);
}
