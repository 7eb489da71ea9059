/* Gates from end to end: a real server with both mods, `serve`, a session and GL. The world is that
 * of tests/mods/crossroads. The tests move the mod's clock and the viewer's, and wait for neither.
 */
#include "support/probe.h"
#include "support/studio.h"

#include "base/files.h"
#include "base/numbers.h"
#include "gate/simple.h"
#include "serve/service.h"

#include <unistd.h>

enum { FAR_NODES = 150, PIXELS = WIDTH * HEIGHT, HALFWAY_X = 2500 };

constexpr double LONGER_THAN_DIALLING_S = 30;

static const yd_gate_site NEAR = {{-15, 0, 10}, 1};
static const yd_gate_site FAR = {{4985, 0, 10}, 2};

/* The player starts five nodes before the near gate. */
static const char *const SETTINGS[] = {
    "enable_mod_channels=true",     "yonder_gates=true",
    "yonder_gate_timeout=0",        "yonder_far_distance=512",
    "static_spawnpoint=-20,0.5,10", "max_block_generate_distance=0",
    "max_block_send_distance=2",    nullptr};

static yd_error error;
static test_server server;
static yd_session *session;
static studio set;
static yd_gates gates;
static size_t kawooshes;

/* The visit */

static void join(void) {
    yd_session_desc desc = {
        .plain = true,
        .intent = {.fov = 120, .far_nodes = FAR_NODES + 10, .split_nodes = 200},
    };
    session = open_session(&server, nullptr, desc);
}

static void leave(void) {
    yd_session_close(session);
    session = nullptr;
}

/* As it will be that much later. Null if the viewer does not know of it. */
static const yd_gate *gate_in(double seconds, const yd_gate_site *site) {
    kawooshes =
        yd_gate_board_show(yd_session_gates(session), yd_now_s() + seconds, &gates).kawooshes;
    for (size_t i = 0; i < gates.count; i++) {
        if (memcmp(&gates.items[i].site, site, sizeof *site) == 0) {
            return &gates.items[i];
        }
    }
    return nullptr;
}

typedef enum phase { UNKNOWN, IDLE, DIALLING, OPEN } phase;

static phase phase_of(const yd_gate_site *site) {
    const yd_gate *gate = gate_in(0, site);
    if (!gate || yd_gate_is_idle(gate)) {
        return gate ? IDLE : UNKNOWN;
    }
    return yd_gate_is_open(gate) ? OPEN : DIALLING;
}

static size_t kawooshes_to_come(void) {
    gate_in(LONGER_THAN_DIALLING_S, &NEAR);
    return kawooshes;
}

static void dial(const char *name) {
    assert_string_equal(order(&server, "return crossroads.dial('%s')", name), "true");
}

static void open_at_once(void) {
    order(&server, "crossroads.hurry()");
    await_answer(&server, "return crossroads.gate('near').connection.link.open", "true");
}

static void hang_up(void) { order(&server, "yonder_gate.hang_up(crossroads.bases.near)"); }

/* Frames */

static const yd_frame_desc FRAME = {.hours = 12, .clear_horizons = true};

typedef struct stride {
    yd_pose pose;
    double velocity[3];
    size_t awaited;
} stride;

static stride look_at_player(void) {
    yd_session_state state;
    yd_game *game = yd_session_lock(session, &state);
    stride now = {.pose = {.yaw = game->body.yaw}, .awaited = state.far.awaited};
    yd_game_eye(game, now.pose.eye);
    memcpy(now.velocity, game->body.mover.velocity, sizeof now.velocity);
    yd_session_unlock(session);
    assert_false(state.over);
    return now;
}

static void hold_keys(unsigned keys) {
    yd_session_lock(session, nullptr)->intent.held = keys;
    yd_session_unlock(session);
}

/* Takes in what has come, as a window does. True if there was nothing, and the view is complete. */
static bool take_frame(double later_s) {
    gate_in(later_s, &NEAR);
    bool is_still = !follow_source(&set, nullptr);
    return step(&set) && is_still;
}

static void complete(double later_s) {
    for (int calm = 0; calm < 30; calm++) {
        WAIT_FOR(take_frame(later_s) && look_at_player().awaited == 0);
        usleep(5000);
    }
}

static void open_window(void) {
    yd_source_desc source = {yd_session_store_folder(session), scratch_path("cache"), 64 * YD_MIB,
                             .plain = true, .horizon = yd_session_horizon(session)};
    set = open_studio_on(yd_source_open(&source, &error), 128 * YD_MIB);
    yd_terrain_show_frames(yd_source_terrain(set.source), false);
    set.view.settings.gates = &gates;
    set.view.settings.far_nodes = FAR_NODES;
    set.view.settings.moving = true;
    set.view.settings.camera.pose = look_at_player().pose;
}

/* From the server's own map. */
static yd_image picture_of_the_world(yd_pose pose) {
    yd_source_desc source = {server.folder, scratch_path("cache"), 64 * YD_MIB, .plain = true};
    studio world = open_studio_on(yd_source_open(&source, &error), 128 * YD_MIB);
    world.view.settings.far_nodes = FAR_NODES;
    yd_image picture = picture_at(&world, pose, FRAME.hours);
    close_studio(&world);
    return picture;
}

/* In hundredths of a square in the middle of the picture, which is within the ring. */
static int unlike_in_the_middle(const yd_image *a, const yd_image *b) {
    enum { SIDE = 24 };
    int unlike = 0;
    for (int i = 0; i < 3 * SIDE * SIDE; i++) {
        int pixel = MIDDLE + (i / 3 / SIDE - SIDE / 2) * WIDTH + i / 3 % SIDE - SIDE / 2;
        unlike += abs(a->rgb[3 * pixel + i % 3] - b->rgb[3 * pixel + i % 3]) > 8;
    }
    return 100 * unlike / (3 * SIDE * SIDE);
}

/* Tests of a journey */

TEST(dialling_loads_the_far_side_and_the_open_gate_shows_it) {
    join();
    WAIT_FOR(phase_of(&NEAR) == IDLE);
    order(&server, "player():set_look_horizontal(-math.pi / 2)");
    WAIT_FOR(look_at_player().pose.yaw < -89);
    open_window();
    complete(0);
    yd_key ahead = yd_key_of_node((int[]){4985, 0, 100}, 0);
    assert_false(yd_horizon_has(yd_session_horizon(session), ahead));

    dial("far");
    WAIT_FOR(phase_of(&NEAR) != IDLE && yd_horizon_has(yd_session_horizon(session), ahead));
    complete(0);
    assert_memory_equal(&gate_in(0, &NEAR)->far, &FAR, sizeof FAR);
    open_at_once();
    complete(LONGER_THAN_DIALLING_S);
    assert_int_equal(kawooshes, 1);

    yd_image through = draw(&set, FRAME);
    yd_pose beyond = set.view.settings.camera.pose;
    yd_gate_carry(&NEAR, &FAR, beyond.eye);
    beyond.yaw = 0;
    yd_image direct = picture_of_the_world(beyond);
    assert_in_range(unlike_in_the_middle(&through, &direct), 0, 1);
    yd_image_destroy(&direct);
    beyond.eye[YD_X] += 3;
    direct = picture_of_the_world(beyond);
    assert_in_range(unlike_in_the_middle(&through, &direct), 5, 100);
    yd_image_destroy(&direct);
    yd_image_destroy(&through);
}

static void expect_walking_out(stride now) {
    assert_close(now.pose.eye[YD_X], FAR.base[YD_X], 0.1);
    assert_close(now.pose.eye[YD_Y], 2.125, 0.1);
    assert_close(remainder(now.pose.yaw, 360), 0, 0.1);
    assert_close(now.velocity[YD_X], 0, 0.1);
    assert_true(now.pose.eye[YD_Z] > FAR.base[YD_Z] && now.velocity[YD_Z] > 3);
}

TEST(the_first_frame_after_arriving_is_whole) {
    hold_keys(YD_KEY_FORWARD);
    stride now = look_at_player();
    for (double since_s = yd_now_s(); now.pose.eye[YD_X] < HALFWAY_X; now = look_at_player()) {
        set.view.settings.camera.pose = now.pose;
        take_frame(LONGER_THAN_DIALLING_S);
        assert_true(phase_of(&NEAR) != UNKNOWN || look_at_player().pose.eye[YD_X] > HALFWAY_X);
        keep_waiting(since_s, "the journey");
    }
    expect_walking_out(now);
    set.view.settings.camera.pose = now.pose;
    assert_ok(yd_renderer_update(set.renderer, &set.view, set.scene, &error), error);
    yd_image first = draw(&set, FRAME);
    hold_keys(0);

    yd_image whole = picture_of_the_world(now.pose);
    int terrain = 0;
    int holes = 0;
    int wrong = 0;
    for (int i = 0; i < PIXELS; i++) {
        terrain += whole.depth[i] > 0;
        holes += whole.depth[i] > 0 && first.depth[i] == 0;
        wrong += fabsf(whole.depth[i] - first.depth[i]) > 0.5F;
    }
    assert_in_range(terrain, PIXELS / 3, PIXELS);
    assert_int_equal(holes, 0);
    assert_in_range(wrong, 0, PIXELS / 100);
    yd_image_destroy(&whole);
    yd_image_destroy(&first);

    WAIT_FOR(phase_of(&FAR) == OPEN && phase_of(&NEAR) != DIALLING);
    assert_int_equal(kawooshes_to_come(), 1);
    assert_close(look_at_player().pose.eye[YD_Y], 2.125, 0.1);
    assert_string_equal(order(&server, "return player():get_pos().x > 4000 and noted('cheat')"),
                        "");
    order(&server, "player():set_pos(minetest.setting_get_pos('static_spawnpoint'))");
    WAIT_FOR(phase_of(&NEAR) == OPEN);
    close_studio(&set);
}

/* Tests of the kawoosh. Each begins where the last one ended. */

static void rejoin(phase expected) {
    leave();
    join();
    WAIT_FOR(phase_of(&NEAR) != UNKNOWN);
    assert_int_equal(phase_of(&NEAR), expected);
}

static void restart_server(void) {
    leave();
    stop_server(&server);
    server = start_server("world", SETTINGS);
}

TEST(there_is_no_kawoosh_after_a_reconnect_or_a_restart) {
    rejoin(OPEN);
    assert_int_equal(kawooshes_to_come(), 0);
    restart_server();
    rejoin(OPEN);
    assert_int_equal(kawooshes_to_come(), 0);
}

TEST(nor_when_a_frame_is_broken_in_mid_dial) {
    dial("far");
    WAIT_FOR(phase_of(&NEAR) == DIALLING);
    order(&server,
          "minetest.load_area(crossroads.bases.far) minetest.remove_node(crossroads.bases.far)");
    WAIT_FOR(phase_of(&NEAR) == IDLE && phase_of(&FAR) == UNKNOWN);
    assert_int_equal(kawooshes_to_come(), 0);
    order(&server, "yonder_gate.build(crossroads.bases.far, 2)");
}

TEST(but_there_is_one_after_a_restart_in_mid_dial) {
    dial("far");
    WAIT_FOR(phase_of(&NEAR) == DIALLING);
    assert_int_equal(kawooshes, 0);
    restart_server();
    rejoin(DIALLING);
    open_at_once();
    assert_int_equal(kawooshes_to_come(), 1);
}

TEST(the_simple_nodes_are_known_by_name) {
    const yd_nodes *nodes = yd_session_lock(session, nullptr)->nodes;
    yd_session_unlock(session);
    int count = 0;
    for (uint16_t id = 0; id < UINT16_MAX; id++) {
        const yd_node_def *def = yd_nodes_get(nodes, id);
        count += yd_is_simple_gate(def->name);
        assert_int_equal(yd_is_simple_gate(def->name), yd_node_rating(def, YD_SIMPLE_GATE_GROUP));
    }
    assert_true(count > 0);
    leave();
}

/* Tests of the grant */

static bool is_sent(probe *client, const char *family) {
    probe_say(client, "want %s\n", family);
    yd_record_kind kind = YD_NO_RECORD;
    while (kind != YD_FAMILY_RECORD && kind != YD_REFUSED_RECORD) {
        kind = probe_await(client);
    }
    return kind == YD_FAMILY_RECORD;
}

static yd_gate await_near_gate(probe *client, bool idle) {
    const yd_gate *gate = &client->records.gate;
    do {
        probe_await_kind(client, YD_GATE_RECORD);
    } while (memcmp(&gate->site, &NEAR, sizeof NEAR) != 0 || yd_gate_is_idle(gate) != idle);
    return *gate;
}

TEST(only_what_the_far_gate_looks_out_on_is_sent_and_only_until_it_closes) {
    static const char ahead[] = "1 77 0 1";
    hang_up();
    probe *client = probe_join(&server, "onlooker");
    probe_say(client, "hello\n");
    await_near_gate(client, true);
    assert_false(is_sent(client, ahead));

    dial("far");
    assert_true(await_near_gate(client, false).linked);
    assert_true(is_sent(client, ahead) && client->records.children[0].count > 0);
    assert_false(is_sent(client, "1 77 0 -1")); /* behind it */
    assert_false(is_sent(client, "1 77 0 9"));  /* beyond the range */
    hang_up();
    assert_false(is_sent(client, ahead));

    dial("hut");
    assert_false(await_near_gate(client, false).linked);
    assert_false(is_sent(client, "1 77 0 -1"));
    yd_string told = yd_string_of_bytes(&client->stream);
    assert_null(memmem(told.text, told.length, "4985 0 -20", strlen("4985 0 -20")));
    probe_leave(client);
}

/* Setting up */

static void link_mod(const char *folder, const char *name) {
    assert_ok(yd_make_folders(scratch_path("world/worldmods"), &error), error);
    assert_int_equal(symlink(folder, scratch_path(name)), 0);
}

static int start(void **) {
    setenv("XDG_DATA_HOME", scratch_path("data"), true);
    link_mod(YD_PROJECT "/mod", "world/worldmods/yonder");
    link_mod(YD_PROJECT "/tests/mods/crossroads", "world/worldmods/crossroads");
    server = start_server("world", SETTINGS);
    order(&server, "crossroads.build()");
    await_answer(&server, "return crossroads.gate('hut') ~= nil", "true");
    stop_server(&server); /* which saves the map */

    yd_service_desc desc = {
        .world = server.folder, .cache_folder = scratch_path("cache"), .threads = 2};
    yd_service *service = yd_service_create(&desc, &error);
    assert_ok(service && yd_service_run_once(service, &error), error);
    yd_service_destroy(service);
    server = start_server("world", SETTINGS);
    return 0;
}

static int stop(void **) {
    leave();
    stop_server(&server);
    free(gates.items);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dialling_loads_the_far_side_and_the_open_gate_shows_it),
        cmocka_unit_test(the_first_frame_after_arriving_is_whole),
        cmocka_unit_test(there_is_no_kawoosh_after_a_reconnect_or_a_restart),
        cmocka_unit_test(nor_when_a_frame_is_broken_in_mid_dial),
        cmocka_unit_test(but_there_is_one_after_a_restart_in_mid_dial),
        cmocka_unit_test(the_simple_nodes_are_known_by_name),
        cmocka_unit_test(only_what_the_far_gate_looks_out_on_is_sent_and_only_until_it_closes),
    };
    return run_in_one_studio(tests, YD_COUNT(tests), start, stop);
}
