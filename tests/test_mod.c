/* The mod on a real server, with this test in the place of `serve`. The tests share the server,
 * and each leaves it granting. */
#include "support/probe.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/text.h"
#include "far/lines.h"
#include "luanti/mapblock.h"

#include <time.h>

enum { FAR = 1024, KIB = 1024, SMALLEST_WINDOW = 16 * KIB, LARGEST_WINDOW = 512 * KIB };

/* A family's children are this many seeded bytes, but for the last, which is unknown. */
enum { SMALL_CHILD = KIB, LARGE_CHILD = 20 * KIB, UNKNOWN_CHILD = 7 };

constexpr char SMALL[] = "1 0 0 0";
constexpr char LARGE[] = "2 -1 0 -1";
constexpr char PREPARED[] = "yonder 1\ngoanna 0\nshown yard:stone\n";

static test_server server;

/* Files */

static const char *path_of(const char *name) {
    static char path[512];
    snprintf(path, sizeof path, "%s/yonder/%s", server.folder, name);
    return path;
}

static void put_bytes(const char *name, yd_string bytes) {
    yd_error error;
    char *folder = yd_format("%s", path_of(name));
    *strrchr(folder, '/') = '\0';
    assert_ok(yd_make_folders(folder, &error), error);
    assert_ok(yd_write_bytes_to_file(path_of(name), bytes.text, bytes.length, &error), error);
    free(folder);
}

static void put(const char *name, const char *text) { put_bytes(name, yd_string_of(text)); }

static yd_bytes make_child(int octant, int size) {
    yd_bytes child = {};
    seed_chance((uint64_t)octant + 1);
    for (int i = 0; octant != UNKNOWN_CHILD && i < size; i++) {
        yd_write_u8(&child, (size_t)chance(256));
    }
    return child;
}

static yd_bytes make_family(int child_size) {
    yd_bytes file = {};
    yd_bytes lines = {};
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_bytes child = make_child(octant, child_size);
        yd_hash_write(&file, yd_string_of_bytes(&child));
        yd_write_u8(&file, octant + 1 < YD_OCTANTS ? ' ' : '\n');
        yd_line_write(&lines, yd_string_of_bytes(&child));
        free(child.items);
    }
    yd_write_text(&file, yd_string_of_bytes(&lines));
    free(lines.items);
    return file;
}

static void put_family(const char *name, int child_size) {
    yd_bytes file = make_family(child_size);
    put_bytes(name, yd_string_of_bytes(&file));
    free(file.items);
}

static void expect_in_file(const char *path, const char *part, bool present) {
    yd_error error;
    char *text = yd_text_load(path, &error);
    assert_ok(text, error);
    if ((strstr(text, part) != nullptr) != present) {
        fail_msg("\"%s\" is %s %s", part, present ? "not in" : "in", text);
    }
    free(text);
}

/* Clients */

static void set(const char *setting, const char *value) {
    order(&server, "minetest.settings:set('%s', '%s')", setting, value);
}

static void await_grant(probe *client, int far_nodes) {
    do {
        probe_await_kind(client, YD_GRANT_RECORD);
    } while (client->records.far_nodes != far_nodes);
}

static probe *greet(const char *player) {
    probe *client = probe_join(&server, player);
    probe_say(client, "hello\n");
    await_grant(client, FAR);
    return client;
}

/* The next answer to a want. */
static yd_record_kind await_reply(probe *client) {
    yd_record_kind kind = YD_NO_RECORD;
    while (kind != YD_FAMILY_RECORD && kind != YD_REFUSED_RECORD) {
        kind = probe_await(client);
    }
    return kind;
}

static yd_record_kind ask(probe *client, const char *want) {
    probe_say(client, "want %s\n", want);
    return await_reply(client);
}

static void ask_many_times(probe *client, const char *want, int times) {
    yd_bytes text = {};
    for (int i = 0; i < times; i++) {
        yd_write_text(&text, yd_string_of("want "));
        yd_write_text(&text, yd_string_of(want));
        yd_write_u8(&text, '\n');
    }
    probe_say_on(client, client->channel, yd_string_of_bytes(&text));
    free(text.items);
}

static void expect_children(const probe *client, int child_size, unsigned kept) {
    assert_int_equal(client->records.kept, kept);
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_bytes expected = make_child(octant, kept >> octant & 1 ? 0 : child_size);
        assert_true(yd_strings_equal(yd_string_of_bytes(&client->records.children[octant]),
                                     yd_string_of_bytes(&expected)));
        free(expected.items);
    }
}

/* Chat shares the stream's queue, so all that was sent before the answer has come too. */
static void catch_up(probe *client) {
    probe_chat(client, "/privs");
    probe_await_chat(client, "Privileges of");
}

/* Tests */

static void expect_advice(probe *boss, const char *part) {
    probe_await_chat(boss, part);
    char *log = yd_format("%s/log", server.folder);
    expect_in_file(log, part, true);
    free(log);
}

TEST(the_operator_is_told_what_to_do) {
    probe *player = probe_join(&server, "player");
    probe *boss = probe_join(&server, "boss");
    expect_advice(boss, "enable_mod_channels = true");
    set("enable_mod_channels", "true");
    char *command = yd_format("yonder serve '%s'", server.folder);
    expect_advice(boss, command);
    free(command);
    put("prepared", "yonder 2\n");
    expect_advice(boss, "another version");
    put("prepared", "yonder 1\r\ngoanna 0\r\n");
    expect_advice(boss, "binary mode");
    put("prepared", PREPARED);
    expect_advice(boss, "Far terrain is ready");

    probe_chat(boss, "/yonder");
    probe_await_chat(boss, "reaches 1024 nodes, for everyone. yonder serve is not running.\nOver ");
    catch_up(player);
    probe_chat(player, "/yonder");
    probe_await_chat(player, "missing privileges");
    probe_leave(player);
    probe_leave(boss);
}

TEST(nothing_is_granted_until_what_is_hidden_has_gone) {
    probe *boss = greet("boss");
    probe_chat(boss, "/set -n yonder_hidden_areas (9, 8, 7) (1, 2)");
    expect_advice(boss, "\"(9, 8, 7) (1, 2)\" is not two corners");
    assert_int_equal(ask(boss, SMALL), YD_REFUSED_RECORD);
    assert_int_equal(boss->records.far_nodes, 0);

    set("yonder_hidden_areas", "(9, 8, 7) (1, 2, -3)");
    expect_advice(boss, "may show what is now hidden");
    expect_in_file(path_of("rules"), "\narea 1 2 -3 9 8 7\n", true);
    assert_int_equal(ask(boss, SMALL), YD_REFUSED_RECORD);

    put("prepared", "yonder 1\ngoanna 0\narea 1 2 -3 9 8 7\n");
    await_grant(boss, FAR);
    set("yonder_hidden_areas", "");
    probe_leave(boss);
}

TEST(a_client_is_sent_only_what_it_lacks) {
    probe *client = greet("thrifty");
    assert_int_equal(ask(client, LARGE), YD_FAMILY_RECORD);
    expect_children(client, LARGE_CHILD, 0);

    yd_bytes file = make_family(SMALL_CHILD);
    const char *hashes = (const char *)file.items;
    const char *stale = "0123456789ab";
    probe_say(client, "want %s %.12s %s %.12s - - - - %s\n", SMALL, hashes, stale, &hashes[2 * 13L],
              stale);
    assert_int_equal(await_reply(client), YD_FAMILY_RECORD);
    expect_children(client, SMALL_CHILD, 0b101);

    assert_int_equal(ask(client, "1 5 0 5"), YD_FAMILY_RECORD);
    expect_children(client, 0, 0);
    file.count--;
    put_bytes("horizon/1/0_0/5_0_5", yd_string_of_bytes(&file));
    assert_int_equal(ask(client, "1 5 0 5"), YD_REFUSED_RECORD);
    free(file.items);
    probe_leave(client);
}

TEST(changes_are_passed_on_once) {
    probe *client = greet("watcher");
    ask(client, SMALL);
    put("changes", "word\n");
    probe_await_kind(client, YD_DOUBT_RECORD);
    ask(client, SMALL);
    ask(client, LARGE);
    put("changes", "word\nfamily 1 0 0 0\nfamily 1 0 0 1\nfamily 1 0 0 0\nfamily 2 -1 0 -1\n");
    for (int level = 1; level <= 2; level++) {
        assert_int_equal(probe_await(client), YD_CHANGED_RECORD);
        assert_int_equal(client->records.parent.level, level);
    }
    probe_leave(client);
}

TEST(a_stream_is_private) {
    probe *alice = greet("alice");
    probe *eve = probe_join(&server, "eve");
    assert_string_not_equal(alice->channel, eve->channel);
    probe_join_channel(eve, "yonder1:");
    probe_join_channel(eve, "yonder1:alice");
    assert_int_equal(ask(alice, SMALL), YD_FAMILY_RECORD);

    /* Were the name to leak, the engine would pass this on, but the mod does not heed it. */
    size_t before = alice->stream.count;
    probe_say_on(eve, alice->channel, yd_string_of("hello\nwant 1 0 0 0\n"));
    catch_up(eve);
    order(&server, "return 'a tick later'");
    catch_up(eve);
    catch_up(alice);
    assert_string_equal(alice->heard.items[alice->heard.count - 1].sender, "eve");
    assert_int_equal(alice->stream.count, before);
    assert_int_equal(eve->heard.count, 0);
    probe_leave(eve);
    probe_leave(alice);
}

TEST(wants_beyond_the_grant_are_refused) {
    put_family("horizon/1/0_0/15_0_0", SMALL_CHILD);
    put_family("horizon/1/1_0/17_0_0", SMALL_CHILD);
    put_family("horizon/4/0_0/0_0_0", SMALL_CHILD);
    put_family("horizon/5/0_0/0_0_0", SMALL_CHILD);
    probe *client = greet("curious");
    assert_int_equal(ask(client, "1 15 0 0"), YD_FAMILY_RECORD);
    assert_int_equal(ask(client, "1 17 0 0"), YD_REFUSED_RECORD);
    assert_int_equal(ask(client, "1 12 12 0"), YD_REFUSED_RECORD);
    assert_int_equal(ask(client, "4 0 0 0"), YD_FAMILY_RECORD);
    assert_int_equal(ask(client, "5 0 0 0"), YD_REFUSED_RECORD);
    order(&server, "player('curious'):set_pos({x = 100, y = 1, z = 0})");
    assert_int_equal(ask(client, "1 17 0 0"), YD_FAMILY_RECORD);
    probe_leave(client);
}

TEST(revoking_drops_what_was_waiting) {
    probe *boss = probe_join(&server, "boss");
    probe *client = greet("guest");
    set("yonder_far_privilege", "horizon");
    await_grant(client, 0);
    assert_int_equal(ask(client, SMALL), YD_REFUSED_RECORD);
    probe_chat(boss, "/grant guest horizon");
    await_grant(client, FAR);

    client->withholds = true;
    ask_many_times(client, LARGE, 10);
    probe *witness = probe_join(&server, "witness");
    probe_chat(boss, "/grant witness horizon");
    probe_say(witness, "hello\n");
    await_grant(witness, FAR);
    probe_chat(boss, "/revoke guest horizon");
    probe_chat(boss, "/revoke witness horizon");
    await_grant(witness, 0);

    catch_up(client);
    size_t begun = (client->stream.count - client->stream_read) / (7UL * LARGE_CHILD) + 1;
    client->withholds = false;
    probe_say(client, "got %s\n", client->token);
    for (size_t i = 0; i < 10; i++) {
        assert_int_equal(await_reply(client), i < begun ? YD_FAMILY_RECORD : YD_REFUSED_RECORD);
    }
    assert_true(begun < 10);
    set("yonder_far_privilege", "");
    await_grant(client, FAR);
    probe_leave(witness);
    probe_leave(client);
    probe_leave(boss);
}

TEST(chat_waits_behind_no_more_than_the_window) {
    probe *client = probe_join(&server, "talker");
    client->withholds = true;
    probe_say(client, "hello\n");
    ask_many_times(client, LARGE, 40);
    probe_say(client, "got 0\ngot 1\ngot 2\ngot 16384\n");
    for (double since_s = yd_now_s(); client->stream.count < SMALLEST_WINDOW; catch_up(client)) {
        keep_waiting(since_s, "a full window");
    }
    order(&server, "return 'a tick later'");
    catch_up(client);
    assert_int_equal(client->stream.count, SMALLEST_WINDOW);

    client->withholds = false;
    probe_say(client, "got %s\n", client->token);
    for (int reply = 0; reply < 40; reply++) {
        assert_int_equal(await_reply(client), YD_FAMILY_RECORD);
        if (reply % 10 == 0) {
            size_t before = client->stream.count;
            catch_up(client);
            assert_in_range(client->stream_at_chat - before, 0, LARGEST_WINDOW);
        }
    }
    probe_leave(client);
}

/* Counts in the server's own ticks, by what /yonder says at the end of each. */
constexpr char WATCH_FLOOD[] =
    "longest, most_wants, most_unread = 0, 0, 0\n"
    "local waited, sent_before\n"
    "minetest.register_on_modchannel_message(function(_, sender, text)\n"
    "    waited = sender == 'calm' and text:find('^want') and 0 or waited\n"
    "end)\n"
    "minetest.register_globalstep(function()\n"
    "    local _, report = minetest.registered_chatcommands.yonder.func('', '')\n"
    "    local sent = report:match('calm: (%d+)')\n"
    "    waited = sent == sent_before and waited and waited + 1 or nil\n"
    "    longest, sent_before = math.max(longest, waited or 0), sent\n"
    "    local wants, unread = report:match('flood: .- (%d+) wants waiting, (%d+)')\n"
    "    most_wants = math.max(most_wants, tonumber(wants or 0))\n"
    "    most_unread = math.max(most_unread, tonumber(unread or 0))\n"
    "end)";

static long number_of(const char *variable) {
    return strtol(order(&server, "return %s", variable), nullptr, 10);
}

TEST(a_flood_does_not_hold_up_others) {
    probe *flood = greet("flood");
    probe *calm = greet("calm");
    order(&server, "%s", WATCH_FLOOD);
    for (int round = 0; round < 20; round++) {
        for (int burst = 0; burst < 5; burst++) {
            ask_many_times(flood, LARGE, 1000);
            ask_many_times(flood, "1 ../../.. 0 0", 200);
            probe_listen(flood, 0.002);
        }
        assert_int_equal(ask(calm, SMALL), YD_FAMILY_RECORD);
        expect_children(calm, SMALL_CHILD, 0);
    }
    assert_in_range(number_of("longest"), 0, 10);
    assert_in_range(number_of("most_wants"), 100, 128);
    assert_in_range(number_of("most_unread"), 0, 64);
    probe_leave(calm);
    probe_leave(flood);
}

static void expect_node(const yd_mapblock *block, int x, int y, int z, const char *name) {
    int node = (z * 16 + y) * 16 + x;
    assert_true(yd_string_is(block->names[block->nodes[node]], name));
    const char *params = order(&server,
                               "local node = minetest.get_node({x = %d, y = %d, z = %d})\n"
                               "return node.param1 * 256 + node.param2",
                               x - 16, y, z);
    assert_int_equal(block->param1[node] * 256 + block->param2[node], strtol(params, nullptr, 10));
}

TEST(edits_are_handed_on_and_nothing_is_generated) {
    probe *client = greet("builder");
    order(&server, "minetest.emerge_area({x = -16, y = 0, z = 0}, {x = -1, y = 15, z = 15})");
    await_answer(&server, "return minetest.get_node({x = -1, y = 0, z = 0}).name", "yard:stone");
    char *now = yd_format("%lld\n", (long long)time(nullptr));
    put("following", now);
    free(now);
    while (!client->records.followed) {
        await_grant(client, FAR);
    }
    assert_int_equal(ask(client, "1 12 0 0"), YD_FAMILY_RECORD);
    order(&server, "for _, on_dig in ipairs(minetest.registered_on_dignodes) do\n"
                   "    on_dig({x = 770, y = 0, z = 0}, {name = 'yard:stone'})\n"
                   "end\n"
                   "minetest.set_node({x = -2, y = 1, z = 3}, {name = 'yard:lamp', param2 = 200})\n"
                   "minetest.node_dig({x = -1, y = 0, z = 2}, {name = 'yard:stone'})");
    for (double since_s = yd_now_s(); !yd_path_exists(path_of("edits/-1_0_0"));) {
        keep_waiting(since_s, "an edit");
    }
    yd_bytes file = load_file(path_of("edits/-1_0_0"));
    yd_block_decoder *decoder = yd_block_decoder_create();
    yd_mapblock block;
    assert_true(yd_block_decode(decoder, file.items, file.count, &block) && block.generated);
    expect_node(&block, 15, 0, 2, "air");
    expect_node(&block, 15, 0, 3, "yard:stone");
    expect_node(&block, 14, 1, 3, "yard:lamp");
    expect_node(&block, 14, 2, 3, "air");

    assert_false(yd_path_exists(path_of("edits/48_0_0")));
    assert_string_equal(order(&server, "local at = {x = 770, y = 0, z = 0}\n"
                                       "return minetest.compare_block_status(at, 'emerging')"),
                        "false");
    yd_block_decoder_destroy(decoder);
    free(file.items);
    probe_leave(client);
}

/* A warning of a deprecated call gives the path of the script. */
TEST(the_engine_has_no_complaint) {
    char *log = yd_format("%s/log", server.folder);
    expect_in_file(log, "ERROR", false);
    expect_in_file(log, ".lua", false);
    expect_in_file(log, "global variable", false);
    free(log);
}

static int start(void **) {
    server = start_server_with_mod(
        "world", (const char *[]){"enable_mod_channels=false", "name=boss",
                                  "yonder_far_distance=1024", "max_block_generate_distance=0",
                                  "chat_message_limit_per_10sec=0", nullptr});
    put_family("horizon/1/0_0/0_0_0", SMALL_CHILD);
    put_family("horizon/2/-1_-1/-1_0_-1", LARGE_CHILD);
    return 0;
}

static int stop(void **) {
    stop_server(&server);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_operator_is_told_what_to_do),
        cmocka_unit_test(nothing_is_granted_until_what_is_hidden_has_gone),
        cmocka_unit_test(a_client_is_sent_only_what_it_lacks),
        cmocka_unit_test(changes_are_passed_on_once),
        cmocka_unit_test(a_stream_is_private),
        cmocka_unit_test(wants_beyond_the_grant_are_refused),
        cmocka_unit_test(revoking_drops_what_was_waiting),
        cmocka_unit_test(chat_waits_behind_no_more_than_the_window),
        cmocka_unit_test(edits_are_handed_on_and_nothing_is_generated),
        cmocka_unit_test(a_flood_does_not_hold_up_others),
        cmocka_unit_test(the_engine_has_no_complaint),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
