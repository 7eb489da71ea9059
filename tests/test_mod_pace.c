/* That one stream holds up neither chat nor other streams, on a real server. */
#include "support/mod_trial.h"

#include "base/numbers.h"

enum { SMALLEST_WINDOW = 16 * 1024, LARGEST_WINDOW = 512 * 1024 };

TEST(chat_waits_behind_no_more_than_the_window) {
    probe_leave(greet("scout")); /* the mod is ready */
    probe *client = probe_join(&trial, "talker");
    client->withholds = true;
    probe_say(client, "hello\n");
    ask_many_times(client, LARGE, 40);
    probe_say(client, "got 0\ngot 1\ngot 2\ngot 16384\n");
    for (double since_s = yd_now_s(); client->stream.count < SMALLEST_WINDOW; catch_up(client)) {
        keep_waiting(since_s, "a full window");
    }
    order(&trial, "return 'a tick later'");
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
    return strtol(order(&trial, "return %s", variable), nullptr, 10);
}

TEST(a_flood_does_not_hold_up_others) {
    probe *flood = greet("flood");
    probe *calm = greet("calm");
    order(&trial, "%s", WATCH_FLOOD);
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

static int start(void **) {
    start_trial(true);
    put_text("prepared", "yonder 1\n");
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chat_waits_behind_no_more_than_the_window),
        cmocka_unit_test(a_flood_does_not_hold_up_others),
    };
    return cmocka_run_group_tests(tests, start, stop_trial);
}
