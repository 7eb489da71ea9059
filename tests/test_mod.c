/* What the mod grants, sends and says. The tests share a server, and each leaves it granting. */
#include "support/mod_trial.h"

#include "base/files.h"
#include "base/numbers.h"
#include "luanti/mapblock.h"

#include <time.h>

static void set(const char *setting, const char *value) {
    order(&trial, "minetest.settings:set('%s', '%s')", setting, value);
}

/* Each test has its own, since a name stays taken for a moment after its player has left. */
static probe *appoint(const char *player) {
    probe *boss = greet(player);
    order(&trial, "minetest.set_player_privs('%s', {server = true, privs = true, shout = true})",
          player);
    return boss;
}

static void expect_advice(probe *boss, const char *part) {
    probe_await_chat(boss, part);
    char *log = yd_format("%s/log", trial.folder);
    expect_in_file(log, part, true);
    free(log);
}

TEST(the_operator_is_told_what_to_do) {
    probe *player = probe_join(&trial, "player");
    probe *boss = probe_join(&trial, "boss");
    expect_advice(boss, "enable_mod_channels = true");
    set("enable_mod_channels", "true");
    char *command = yd_format("yonder serve '%s'", trial.folder);
    expect_advice(boss, command);
    free(command);
    put_text("prepared", "yonder 2\n");
    expect_advice(boss, "another version");
    put_text("prepared", "yonder 1\r\ngoanna 0\r\n");
    expect_advice(boss, "binary mode");
    put_text("prepared", "yonder 1\ngoanna 0\nshown yard:stone\n");
    expect_advice(boss, "Far terrain is ready");

    probe_chat(boss, "/yonder");
    probe_await_chat(boss, "reaches 1024 nodes, for everyone. yonder serve is not running.\n"
                           "Nothing is predicted without yonder serve.\nOver ");
    catch_up(player);
    probe_chat(player, "/yonder");
    probe_await_chat(player, "missing privileges");
    probe_leave(player);
    probe_leave(boss);
}

TEST(nothing_is_granted_until_what_is_hidden_has_gone) {
    probe *boss = appoint("warden");
    probe_chat(boss, "/set -n yonder_hidden_areas (9, 8, 7) (1, 2)");
    expect_advice(boss, "\"(9, 8, 7) (1, 2)\" is not two corners");
    assert_int_equal(ask(boss, SMALL), YD_REFUSED_RECORD);
    assert_int_equal(boss->records.far_nodes, 0);

    set("yonder_hidden_areas", "(9, 8, 7) (1, 2, -3)");
    expect_advice(boss, "may show what is now hidden");
    expect_in_file(trial_path("rules"), "\narea 1 2 -3 9 8 7\n", true);
    assert_int_equal(ask(boss, SMALL), YD_REFUSED_RECORD);

    put_text("prepared", "yonder 1\ngoanna 0\narea 1 2 -3 9 8 7\n");
    await_grant(boss, TRIAL_FAR);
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
    put_file("horizon/1/0_0/5_0_5", yd_string_of_bytes(&file));
    assert_int_equal(ask(client, "1 5 0 5"), YD_REFUSED_RECORD);
    free(file.items);
    probe_leave(client);
}

TEST(changes_are_passed_on_once) {
    probe *client = greet("watcher");
    ask(client, SMALL);
    put_text("changes", "word\n");
    probe_await_kind(client, YD_DOUBT_RECORD);
    ask(client, SMALL);
    ask(client, LARGE);
    put_text("changes", "word\nfamily 1 0 0 0\nfamily 1 0 0 1\nfamily 1 0 0 0\nfamily 2 -1 0 -1\n");
    for (int level = 1; level <= 2; level++) {
        assert_int_equal(probe_await(client), YD_CHANGED_RECORD);
        assert_int_equal(client->records.parent.level, level);
    }
    probe_leave(client);
}

TEST(a_stream_is_private) {
    probe *alice = greet("alice");
    probe *eve = probe_join(&trial, "eve");
    assert_string_not_equal(alice->channel, eve->channel);
    probe_join_channel(eve, "yonder1:");
    probe_join_channel(eve, "yonder1:alice");
    assert_int_equal(ask(alice, SMALL), YD_FAMILY_RECORD);

    /* Were the name to leak, the engine would pass this on, but the mod does not heed it. */
    size_t before = alice->stream.count;
    probe_say_on(eve, alice->channel, yd_string_of("hello\nwant 1 0 0 0\n"));
    catch_up(eve);
    order(&trial, "return 'a tick later'");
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
    order(&trial, "player('curious'):set_pos({x = 100, y = 1, z = 0})");
    assert_int_equal(ask(client, "1 17 0 0"), YD_FAMILY_RECORD);
    probe_leave(client);
}

TEST(revoking_drops_what_was_waiting) {
    probe *boss = appoint("host");
    probe *client = greet("guest");
    set("yonder_far_privilege", "horizon");
    await_grant(client, 0);
    assert_int_equal(ask(client, SMALL), YD_REFUSED_RECORD);
    probe_chat(boss, "/grant guest horizon");
    await_grant(client, TRIAL_FAR);

    client->withholds = true;
    ask_many_times(client, LARGE, 10);
    probe *witness = probe_join(&trial, "witness");
    probe_chat(boss, "/grant witness horizon");
    probe_say(witness, "hello\n");
    await_grant(witness, TRIAL_FAR);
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
    await_grant(client, TRIAL_FAR);
    probe_leave(witness);
    probe_leave(client);
    probe_leave(boss);
}

static void expect_node(const yd_mapblock *block, int x, int y, int z, const char *name) {
    int node = (z * 16 + y) * 16 + x;
    assert_true(yd_string_is(block->names[block->nodes[node]], name));
    const char *params = order(&trial,
                               "local node = minetest.get_node({x = %d, y = %d, z = %d})\n"
                               "return node.param1 * 256 + node.param2",
                               x - 16, y, z);
    assert_int_equal(block->param1[node] * 256 + block->param2[node], strtol(params, nullptr, 10));
}

TEST(edits_are_handed_on_and_nothing_is_generated) {
    probe *client = greet("builder");
    order(&trial, "minetest.emerge_area({x = -16, y = 0, z = 0}, {x = -1, y = 15, z = 15})");
    await_answer(&trial, "return minetest.get_node({x = -1, y = 0, z = 0}).name", "yard:stone");
    char *now = yd_format("%lld\n", (long long)time(nullptr));
    put_text("following", now);
    free(now);
    while (!client->records.followed) {
        await_grant(client, TRIAL_FAR);
    }
    assert_int_equal(ask(client, "1 12 0 0"), YD_FAMILY_RECORD);
    order(&trial, "for _, on_dig in ipairs(minetest.registered_on_dignodes) do\n"
                  "    on_dig({x = 770, y = 0, z = 0}, {name = 'yard:stone'})\n"
                  "end\n"
                  "minetest.set_node({x = -2, y = 1, z = 3}, {name = 'yard:lamp', param2 = 200})\n"
                  "minetest.node_dig({x = -1, y = 0, z = 2}, {name = 'yard:stone'})");
    for (double since_s = yd_now_s(); !yd_path_exists(trial_path("edits/-1_0_0"));) {
        keep_waiting(since_s, "an edit");
    }
    yd_bytes file = load_file(trial_path("edits/-1_0_0"));
    yd_block_decoder *decoder = yd_block_decoder_create();
    yd_mapblock block;
    assert_true(yd_block_decode(decoder, file.items, file.count, &block) && block.generated);
    expect_node(&block, 15, 0, 2, "air");
    expect_node(&block, 15, 0, 3, "yard:stone");
    expect_node(&block, 14, 1, 3, "yard:lamp");
    expect_node(&block, 14, 2, 3, "air");

    assert_false(yd_path_exists(trial_path("edits/48_0_0")));
    assert_string_equal(order(&trial, "local at = {x = 770, y = 0, z = 0}\n"
                                      "return minetest.compare_block_status(at, 'emerging')"),
                        "false");
    yd_block_decoder_destroy(decoder);
    free(file.items);
    probe_leave(client);
}

/* A warning of a deprecated call gives the path of the script. */
TEST(the_engine_has_no_complaint) {
    char *log = yd_format("%s/log", trial.folder);
    expect_in_file(log, "ERROR", false);
    expect_in_file(log, ".lua:", false);
    expect_in_file(log, "global variable", false);
    free(log);
}

static int start(void **) {
    start_trial(false);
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
        cmocka_unit_test(edits_are_handed_on_and_nothing_is_generated),
        cmocka_unit_test(the_engine_has_no_complaint),
    };
    return cmocka_run_group_tests(tests, start, stop_trial);
}
