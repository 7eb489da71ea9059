/* goanna:v1 on a real server, with the mod and `serve`. The tests share them, and go in order. */
#include "base/files.h"
#include "base/jobs.h"
#include "base/numbers.h"
#include "goanna/client.h"
#include "goanna/fine.h"
#include "goanna/summary.h"
#include "serve/service.h"
#include "sources/guess.h"
#include "support/probe.h"

#include <unistd.h>

#define GRANT "far_fine=1\nfar_rendering=true\nfar_rendering_distance=256\nfar_summaries=true"
#define NO_GRANT "far_fine=0\nfar_rendering=false\nfar_rendering_distance=0\nfar_summaries=false"

/* A hill of stone, with a sign for ore deep in it, and a room with a lamp. */
static const char BUILD_HILL[] =
    "minetest.emerge_area(vector.new(0, 0, 0), vector.new(0, 0, 0), function()\n"
    "  minetest.after(0, function()\n"
    "    local function fill(name, x, y, z, size)\n"
    "      for i = 0, size ^ 3 - 1 do\n"
    "        local offset = vector.floor(vector.new(i % size, i / size % size, i / size / size))\n"
    "        minetest.swap_node(vector.new(x, y, z) + offset, {name = name})\n"
    "      end\n"
    "    end\n"
    "    fill('yard:stone', 17, 1, 17, 14) fill('yard:sign', 20, 4, 20, 2)\n"
    "    fill('air', 24, 5, 24, 4) fill('yard:lamp', 25, 5, 25, 1)\n"
    "    rawset(_G, 'is_built', true)\n"
    "  end)\n"
    "end)";

static test_server server;
static yd_service *service;
static pthread_t service_thread;
static atomic_bool service_stops;
static yd_error error;

static probe *ada;
static size_t heard_count; /* of her messages, how many have been looked at */
static yd_goanna_message reply;
static yd_goanna_body body;
static yd_goanna_summary summary;
static yd_goanna_fine fine;

static void say(const char *text) { probe_say_on(ada, YD_GOANNA_CHANNEL, yd_string_of(text)); }

static const char *next_from_server(void) {
    for (double since_s = yd_now_s();; probe_listen(ada, 0.02)) {
        while (heard_count < ada->heard.count) {
            const probe_message *message = &ada->heard.items[heard_count++];
            if (message->sender[0] == '\0') {
                return message->text;
            }
        }
        keep_waiting(since_s, "a message");
    }
}

static void await_text(const char *text) {
    while (strcmp(next_from_server(), text) != 0) {
    }
}

/* Leaves it in `reply`, and `summary` or `fine`. Any other reply before it fails the test. */
static const char *ask(const char *request) {
    say(request);
    const char *text = nullptr;
    do {
        text = next_from_server();
    } while (!yd_goanna_message_read(yd_string_of(text), &reply) ||
             reply.kind == YD_GOANNA_CHANGED);
    yd_bytes echo = {};
    yd_goanna_request_write(&reply, &echo);
    assert_true(yd_string_is(yd_string_of_bytes(&echo), request));
    free(echo.items);
    assert_true(reply.kind == YD_GOANNA_FINE ? yd_goanna_fine_read(&body, reply.body, &fine)
                                             : yd_goanna_summary_read(&body, reply.body, &summary));
    return text;
}

static bool has_name(const char *name) {
    bool found = false;
    for (size_t i = 0; i < body.palette.count; i++) {
        found |= yd_string_is(body.palette.items[i], name);
    }
    return found;
}

static void set(const char *setting, const char *value) {
    order(&server, "minetest.settings:set('%s', '%s')", setting, value);
}

TEST(replies_have_the_layout_of_the_captures) {
    say("hello");
    await_text(GRANT);
    assert_string_equal(ask("farfine? 1 18446744073709551615 10 0 -10"),
                        "farfine ada 1 18446744073709551615 10 0 -10 -");
    const char *text = ask("farfine? 1 4 -1 2 -2");
    assert_mentions(text, "farfine ada 1 4 -1 2 -2 air|e");
    assert_memory_equal(body.payload.items, "\x10\x00\x00\x01\x0F\x00", 6);
    assert_null(strchr(text, '='));

    text = ask("farsum? 7 16 0 0 0 8");
    assert_int_equal(strlen(strchr(text, '|') + 1), 62806);
    const yd_goanna_record *paving = &summary.records[yd_goanna_record_at(2, 0, 0)];
    assert_true(paving->flags == 0x18 && paving->day_light == 15);
    assert_true(yd_string_is(body.palette.items[paving->solids[0] - 1], "yard:stone"));
    assert_int_equal(paving->solids[yd_goanna_cell_at(0, 1, 0)], 0);
    assert_int_equal(summary.records[yd_goanna_record_at(7, 0, 0)].flags, 0);
}

TEST(an_unknown_area_is_as_captured) {
    const char *text = ask("farsum? 7 16 8 0 -16 8");
    yd_bytes captured = load_file(public_path("goanna-v1/farsum-unknown.msg"));
    size_t start = strlen("farsum ada 7 16 40 0 -48 8 ");
    assert_int_equal(reply.body.length, captured.count - start);
    assert_memory_equal(strchr(text, '|'), captured.items + start, reply.body.length);
    free(captured.items);
}

TEST(nothing_buried_is_in_any_reply) {
    char request[64];
    for (int i = 0; i < YD_OCTANTS; i++) {
        snprintf(request, sizeof request, "farsum? 7 16 %d %d %d 8", -8 * (i & 1), -4 * (i & 2),
                 -2 * (i & 4));
        ask(request);
        assert_false(has_name("yard:sign") || has_name("yard:lamp"));
        for (int record = 0; record < YD_GOANNA_RECORDS; record++) {
            assert_int_equal(summary.records[record].night_light, 0);
        }
    }
    ask("farfine? 1 1 1 0 1");
    assert_true(has_name(YD_FILLER_NAME) && !has_name("yard:sign") && !has_name("yard:lamp"));
    int air = 0;
    for (int i = 0; i < fine.run_count; i++) {
        air += fine.runs[i].count * yd_string_is(body.palette.items[fine.runs[i].name - 1], "air");
        assert_int_equal(yd_light_by_night(fine.runs[i].param1), 0);
    }
    assert_int_equal(air, 16 * 16 * 15 - 14 * 14 * 14);
}

TEST(opening_the_room_shows_it) {
    order(&server, "for y = 9, 14 do minetest.dig_node(vector.new(25, y, 25)) end");
    do {
        await_text("farfine_changed 1 0 1");
        ask("farfine? 1 2 1 0 1");
    } while (!has_name("yard:lamp"));
    assert_false(has_name("yard:sign"));
}

/* A player's requests of one kind are answered in order, so silence shows at the next answer. */
TEST(bad_requests_get_nothing) {
    static const char *const refused[] = {
        "farsum? 7 16 24 0 0 8",      "farsum? 7 16 0 24 0 8",
        "farsum? 7 16 0 0 -32 8",     "farsum? 7 16 4 0 0 8",
        "farsum? 6 16 0 0 0 8",       "farsum? 7 16 0 0 0 8\n",
        "farsum? 7 16 +0 0 0 8",      "farsum? 7 16 0  0 0 8",
        "farfine? 1 1 17 0 0",        "farfine? 1 1 0 -18 0",
        "farfine? 1 1 12 0 12",       "farfine? 1 1 0 0 0 0",
        "farfine? 2 1 0 0 0",         "farfine? 1 123456789012345678901 0 0 0",
        "farfine? 1 1 0 0 ../../map",
    };
    for (size_t i = 0; i < YD_COUNT(refused); i++) {
        say(refused[i]);
    }
    ask("farsum? 7 16 16 16 -24 8");
    ask("farfine? 1 3 15 -17 0");
}

TEST(a_damaged_file_is_not_taken_for_nothing) {
    char *path = yd_format("%s/yonder/goanna/-1_-1/-1_0_-1", server.folder);
    assert_int_equal(truncate(path, (off_t)yd_file_size(path) - 1), 0);
    say("farsum? 7 16 -8 0 -8 8");
    ask("farsum? 7 16 0 0 0 8");
    yd_bytes file = load_file(path);
    memset(&file.items[file.count - 20], 0, 20);
    YD_PUSH(file, 0);
    assert_ok(yd_write_bytes_to_file(path, file.items, file.count, &error), error);
    say("farsum? 7 16 -8 0 -8 8");
    ask("farsum? 7 16 0 0 0 8");
    assert_int_equal(unlink(path), 0);
    free(file.items);
    free(path);
}

TEST(a_privilege_withdraws_the_grant_from_everyone) {
    set("yonder_far_privilege", "interact"); /* which she has */
    await_text(NO_GRANT);
    say("farfine? 1 4 0 0 0");
    probe_chat(ada, "/privs");
    probe_await_chat(ada, "interact");
    order(&server, "return 'a tick later'");
    set("yonder_far_privilege", "");
    assert_string_equal(next_from_server(), GRANT);
    ask("farfine? 1 5 0 0 0");
}

/* The order hands the mod all of these within one tick. */
TEST(a_flood_is_cut_short) {
    order(&server,
          "for i = 1, 99 do\n"
          "  for _, hear in ipairs(minetest.registered_on_modchannel_message) do\n"
          "    hear('goanna:v1', 'ada', 'hello')\n"
          "    hear('goanna:v1', 'ada', ('farfine? 1 6 %%d 9 %%d'):format(i %% 9, i %% 11))\n"
          "  end\n"
          "end");
    int grants = 0;
    int blocks = 0;
    for (double since_s = yd_now_s(); reply.token != 7; keep_waiting(since_s, "a turn")) {
        say("farfine? 1 7 0 0 0"); /* which is dropped while her queue is full */
        probe_listen(ada, 0.02);
        for (; heard_count < ada->heard.count; heard_count++) {
            yd_string text = yd_string_of(ada->heard.items[heard_count].text);
            grants += yd_string_is(text, GRANT);
            blocks += yd_goanna_message_read(text, &reply) && reply.token == 6;
        }
    }
    assert_in_range(grants, 0, 3);
    assert_in_range(blocks, 16, 16 + 32);
}

/* Our own client */

static yd_class guess(void *, yd_string name) { return yd_guess_class(name); }

static bool shows_ground(yd_session *session, int x, int y, int z) {
    yd_names *names = yd_names_create();
    yd_layer_access access = yd_layer_access_create(names);
    yd_section_query query = {yd_key_of_node((int[]){x, y, z}, 0), false, &access,
                              yd_draft_create()};
    const yd_section *section = nullptr;
    assert_ok(yd_horizon_read(yd_session_horizon(session), &query, &section, &error), error);
    bool found = section && yd_section_cell(section, yd_cell_around((int[]){x, y, z}, 0))->ground;
    yd_section_release(section);
    yd_draft_destroy(query.draft);
    yd_layer_access_destroy(&access);
    yd_names_destroy(names);
    return found;
}

static void await_ground(yd_session *session, int x, int y, int z, bool is_there) {
    for (double since_s = yd_now_s(); shows_ground(session, x, y, z) != is_there;) {
        keep_waiting(since_s, "the horizon");
        probe_listen(ada, 0.02);
    }
}

static yd_far_state state_of(yd_session *session) {
    yd_session_state state;
    yd_session_lock(session, &state);
    yd_session_unlock(session);
    return state.far;
}

/* That the first nodes of area (0, 1, 0) are stone. */
static void forge_summary(void) {
    summary = (yd_goanna_summary){{{YD_GOANNA_HAS_DATA, .solids = {1}}}};
    body.palette.count = 0;
    YD_PUSH(body.palette, yd_string_of("yard:stone"));
    yd_bytes text = {};
    yd_write_format(&text, "farsum tester 7 16 0 8 0 8 ");
    yd_goanna_summary_write(&body, &summary, &text);
    probe_say_on(ada, YD_GOANNA_CHANNEL, yd_string_of_bytes(&text));
    free(text.items);
}

TEST(our_client_sees_digging_and_not_forgery) {
    yd_session_desc desc = {.horizon = YD_GOANNA_HORIZON,
                            .class_of = guess,
                            .intent = {.fov = 90, .far_nodes = 100, .split_nodes = 100}};
    yd_session *session = open_session(&server, nullptr, desc);
    await_ground(session, 40, 0, 40, true);
    await_ground(session, 40, 1, 40, false); /* which a summary is too coarse to show */

    order(&server, "minetest.register_on_modchannel_message(function(_, sender, text)\n"
                   "  if sender == 'ada' and #text > 1000 then rawset(_G, 'forged', text) end\n"
                   "end)");
    say("far_rendering=false");
    forge_summary();
    for (double since_s = yd_now_s();
         strcmp(order(&server, "return rawget(_G, 'forged') ~= nil"), "true") != 0;) {
        keep_waiting(since_s, "the forgery");
        probe_listen(ada, 0.02);
    }
    order(&server, "minetest.load_area(vector.new(40, 0, 40))\n"
                   "minetest.dig_node(vector.new(40, 0, 40))");
    await_ground(session, 40, 0, 40, false);
    assert_false(shows_ground(session, 0, 128, 0));
    assert_true(state_of(session).grant.far_nodes == 256);

    order(&server, "minetest.mod_channel_join('goanna:v1'):send_all(forged)");
    await_ground(session, 0, 128, 0, true);
    yd_session_close(session);
}

static void *follow(void *) {
    yd_error failure;
    if (!yd_service_follow(service, &service_stops, &failure)) {
        yd_log("%s", failure.message);
    }
    return nullptr;
}

static int start(void **) {
    setenv("XDG_DATA_HOME", scratch_path("data"), true);
    server = start_server_with_mod(
        "world",
        (const char *[]){"enable_mod_channels=true", "yonder_goanna=true",
                         "yonder_far_distance=256", "max_block_generate_distance=0",
                         "max_block_send_distance=1", "server_map_save_interval=0.1", nullptr});
    order(&server, "%s", BUILD_HILL);
    await_answer(&server, "return rawget(_G, 'is_built')", "true");
    ada = probe_join(&server, "ada");
    probe_join_channel(ada, YD_GOANNA_CHANNEL);
    service = yd_service_create(
        &(yd_service_desc){server.folder, scratch_path("cache"), .threads = 1}, &error);
    assert_ok(service && yd_thread_start(&service_thread, follow, nullptr, &error), error);
    await_text(GRANT);
    for (double since_s = yd_now_s(); !has_name(YD_FILLER_NAME);) {
        keep_waiting(since_s, "the hill");
        ask("farfine? 1 1 1 0 1");
    }
    return 0;
}

static int stop(void **) {
    service_stops = true;
    pthread_join(service_thread, nullptr);
    yd_service_destroy(service);
    probe_leave(ada);
    stop_server(&server);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replies_have_the_layout_of_the_captures),
        cmocka_unit_test(an_unknown_area_is_as_captured),
        cmocka_unit_test(nothing_buried_is_in_any_reply),
        cmocka_unit_test(opening_the_room_shows_it),
        cmocka_unit_test(bad_requests_get_nothing),
        cmocka_unit_test(a_damaged_file_is_not_taken_for_nothing),
        cmocka_unit_test(a_privilege_withdraws_the_grant_from_everyone),
        cmocka_unit_test(a_flood_is_cut_short),
        cmocka_unit_test(our_client_sees_digging_and_not_forgery),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
