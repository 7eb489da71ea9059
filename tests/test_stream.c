/* The client's end of our far protocol, against a stand-in for the mod, in simulated time. */
#include "base/files.h"
#include "base/numbers.h"
#include "base/table.h"
#include "base/tree.h"
#include "far/lines.h"
#include "far/records.h"
#include "far/stream.h"
#include "support/sections.h"
#include "terrain/reduce.h"

#include <inttypes.h>
#include <sqlite3.h>

enum { WORLD_LEVEL = 3, GRANT_NODES = 512 }; /* so the coarsest parents are of that level */

typedef struct visit {
    yd_exchange exchange;
    void *state;
    yd_bytes stream; /* all that the server has said */
    yd_keys wants, predictions;
    size_t sections_sent;
    const char *revision; /* with one, only the first half of the world has been generated */
} visit;

static yd_names *names;
static yd_table world; /* each section's bytes */
static yd_error error;

/* The server */

static yd_string bytes_at(yd_key key) {
    const yd_bytes *bytes = yd_table_get(&world, yd_key_pack(key));
    return bytes ? yd_string_of_bytes(bytes) : yd_string_of("");
}

static void publish(yd_key key, const yd_section *section) {
    yd_bytes *bytes = yd_table_get(&world, yd_key_pack(key));
    bytes = bytes ? bytes : YD_NEW(yd_bytes, 1);
    yd_table_put(&world, yd_key_pack(key), bytes);
    yd_codec *codec = yd_codec_create(names);
    bytes->count = 0;
    yd_codec_encode(codec, section, bytes);
    yd_codec_destroy(codec);
}

/* A strip of hills, 256 nodes along x. */
static const yd_section *build(yd_key key) {
    const yd_section *section = nullptr;
    if (key.at[YD_Y] != 0 || key.at[YD_Z] != 0) {
        return nullptr;
    }
    if (key.level == 0) {
        section = section_of(rolling_hills, key);
    } else {
        const yd_section *children[YD_OCTANTS] = {build(yd_key_child(key, 0)),
                                                  build(yd_key_child(key, 1))};
        yd_reducer *reducer = yd_reducer_create();
        section = yd_reducer_run(reducer, children, key.level);
        yd_reducer_destroy(reducer);
        yd_section_release(children[0]);
        yd_section_release(children[1]);
    }
    publish(key, section);
    return section;
}

static int next_number(yd_reader *fields) {
    char *text = yd_string_copy(yd_read_until(fields, ' '));
    int number = (int)strtol(text, nullptr, 10);
    free(text);
    return number;
}

static size_t turn_in(const yd_keys *asked, yd_key parent) {
    size_t turn = 0;
    while (turn < asked->count && yd_key_pack(asked->items[turn]) != yd_key_pack(parent)) {
        turn++;
    }
    return turn;
}

static bool is_generated(const visit *client, yd_key key) {
    return !client->revision || yd_key_first_node(key, YD_X) < 128;
}

static void answer_want(visit *client, yd_reader *fields, bool predicted) {
    yd_key parent = {.level = next_number(fields)};
    for (int axis = 0; axis < 3; axis++) {
        parent.at[axis] = next_number(fields);
    }
    assert_in_range(parent.level, 1, WORLD_LEVEL);
    yd_keys *asked = predicted ? &client->predictions : &client->wants;
    YD_PUSH(*asked, parent);
    yd_bytes lines = {};
    char marks[YD_OCTANTS + 1] = "--------";
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_string bytes = bytes_at(yd_key_child(parent, octant));
        yd_bytes hash = {};
        yd_hash_write(&hash, bytes);
        bool held = yd_strings_equal(yd_read_until(fields, ' '), yd_string_of_bytes(&hash));
        if (bytes.length > 0 && (predicted || is_generated(client, yd_key_child(parent, octant)))) {
            marks[octant] = held ? '=' : '+';
        }
        if (marks[octant] == '+') {
            yd_line_write(&lines, bytes);
            client->sections_sent++;
        }
        free(hash.items);
    }
    yd_write_format(&client->stream, "%s %d %d %d %d %s\n", predicted ? "predicted" : "family",
                    parent.level, parent.at[0], parent.at[1], parent.at[2], marks);
    yd_write_text(&client->stream, yd_string_of_bytes(&lines));
    free(lines.items);
}

static void answer(visit *client, yd_string message) {
    for (yd_reader lines = yd_reader_of(message); yd_reader_has_more(&lines);) {
        yd_reader fields = yd_reader_of(yd_read_until(&lines, '\n'));
        yd_string verb = yd_read_until(&fields, ' ');
        if (yd_string_is(verb, "hello")) {
            yd_write_format(&client->stream, "news of a later version\ngrant %d 64 1 %s\n",
                            GRANT_NODES, client->revision ? client->revision : "more");
        } else if (yd_string_is(verb, "want") || yd_string_is(verb, "predict")) {
            answer_want(client, &fields, yd_string_is(verb, "predict"));
        }
    }
}

/* The client */

/* In pieces that end anywhere. */
static void tell(visit *client, yd_string stream) {
    for (yd_reader rest = yd_reader_of(stream); yd_reader_has_more(&rest);) {
        yd_bytes message = {};
        yd_write_format(&message, "7\n");
        yd_write_text(&message, yd_read_text(&rest, (size_t)yd_min(chance(900), (int)rest.left)));
        assert_ok(yd_stream_dialect.hear(client->state, yd_string_of_bytes(&message), &error),
                  error);
        free(message.items);
    }
}

/* One round trip. With `unheard` the server gets nothing. */
static void exchange_once(visit *client, bool unheard) {
    yd_messages *outgoing = &client->exchange.outgoing;
    size_t told = client->stream.count;
    size_t answered = client->wants.count + client->predictions.count;
    client->exchange.requests = yd_request_log_open(nullptr, &error);
    assert_ok(yd_stream_dialect.step(client->state, &error), error);
    for (size_t i = 0; i < outgoing->count; i++) {
        assert_true(outgoing->items[i].count <= 16384);
        answer(client, unheard ? yd_string_of("") : yd_string_of_bytes(&outgoing->items[i]));
        free(outgoing->items[i].items);
    }
    outgoing->count = 0;
    yd_request_tally logged = yd_request_log_tally(client->exchange.requests, YD_FROM_SERVER);
    assert_true(unheard ||
                logged.count == client->wants.count + client->predictions.count - answered);
    assert_int_equal(logged.levels[0] + logged.levels[1] + logged.levels[2], logged.count);
    yd_request_log_close(client->exchange.requests);
    client->exchange.requests = nullptr;
    yd_string all = yd_string_of_bytes(&client->stream);
    tell(client, (yd_string){all.text + told, all.length - told});
}

static void settle(visit *client) {
    int rounds = 0;
    do {
        exchange_once(client, false);
        assert_true(++rounds < 20);
    } while (client->exchange.awaited > 0);
}

static visit *begin_visit(yd_horizon *horizon, double split_nodes) {
    visit *client = YD_NEW(visit, 1);
    client->exchange = (yd_exchange){
        .writer = yd_horizon_writer_create(horizon),
        .outlook = {{100, 20, 10}, {1, 0, 0}, 40, INFINITY, .split_nodes = split_nodes},
    };
    client->state = yd_stream_dialect.create(&client->exchange);
    return client;
}

static void end_visit(visit *client) {
    exchange_once(client, true);
    yd_stream_dialect.destroy(client->state);
    yd_horizon_writer_destroy(client->exchange.writer);
    free(client->exchange.outgoing.items);
    free(client->stream.items);
    free(client->wants.items);
    free(client->predictions.items);
    yd_forecast_destroy(client->exchange.forecast);
    free(client);
}

static bool holds(visit *client, yd_key key) {
    yd_bytes held = {};
    assert_ok(yd_horizon_get_bytes(client->exchange.writer, key, &held, &error), error);
    bool same = held.count > 0 && yd_strings_equal(yd_string_of_bytes(&held), bytes_at(key));
    free(held.items);
    return same;
}

static size_t turn_of(const visit *client, yd_key parent) {
    size_t turn = turn_in(&client->wants, parent);
    assert_true(turn < client->wants.count);
    return turn;
}

/* Tests */

TEST(lines_come_back_as_bytes) {
    uint8_t bytes[600];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (uint8_t)(i < 256 ? i : (size_t)chance(12));
    }
    yd_bytes line = {};
    yd_bytes back = {};
    yd_line_write(&line, (yd_string){(const char *)bytes, sizeof bytes});
    assert_null(memchr(line.items, 0, line.count));
    assert_ptr_equal(memchr(line.items, '\n', line.count), &line.items[line.count - 1]);
    line.count--;
    assert_true(yd_line_read(yd_string_of_bytes(&line), &back));
    assert_int_equal(back.count, sizeof bytes);
    assert_memory_equal(back.items, bytes, sizeof bytes);
    assert_false(yd_line_read(yd_string_of("cut\1"), &back));
    free(line.items);
    free(back.items);
}

TEST(what_the_outlook_needs_comes_coarse_first_and_in_view_first) {
    yd_horizon *horizon = yd_horizon_open(nullptr, &error);
    visit *client = begin_visit(horizon, 30);
    settle(client);
    assert_true(client->exchange.grant.far_nodes == GRANT_NODES);
    assert_true(holds(client, (yd_key){{3, 0, 0}, 0}));
    assert_true(holds(client, (yd_key){{3, 0, 0}, 1}));
    assert_false(holds(client, (yd_key){{7, 0, 0}, 0})); /* too far for that detail */
    assert_true(turn_of(client, (yd_key){.level = 2}) < turn_of(client, (yd_key){{1, 0, 0}, 1}));
    assert_true(turn_of(client, (yd_key){{2, 0, 0}, 1}) < turn_of(client, (yd_key){.level = 1}));

    client->exchange.outlook.eye[YD_X] = 240;
    settle(client);
    assert_true(holds(client, (yd_key){{7, 0, 0}, 0}));
    end_visit(client);
    yd_horizon_close(horizon);
}

TEST(what_is_behind_is_awaited_apart) {
    for (int way = -1; way <= 1; way += 2) {
        yd_horizon *horizon = yd_horizon_open(nullptr, &error);
        visit *client = begin_visit(horizon, 1000);
        yd_exchange *exchange = &client->exchange;
        exchange->outlook.eye[YD_X] = 300;
        exchange->outlook.ahead[YD_X] = way;
        do {
            exchange_once(client, false);
        } while (exchange->awaited > exchange->awaited_out_of_view);
        assert_int_equal(holds(client, (yd_key){}), way < 0);
        assert_int_equal(exchange->awaited == 0, way < 0);
        end_visit(client);
        yd_horizon_close(horizon);
    }
}

TEST(nothing_that_is_held_comes_again) {
    yd_horizon *horizon = yd_horizon_open(nullptr, &error);
    visit *client = begin_visit(horizon, INFINITY);
    settle(client);
    assert_int_equal(client->sections_sent, 8 + 4 + 2);
    end_visit(client);

    client = begin_visit(horizon, INFINITY);
    settle(client);
    assert_int_equal(client->sections_sent, 0);

    static const char *const notices[] = {"changed 1 3 0 0\n", "doubt\n"};
    for (size_t i = 0; i < YD_COUNT(notices); i++) {
        yd_key dug = {{7, 0, 0}, 0};
        const yd_section *other = section_of(rolling_hills, (yd_key){{9 + (int)i, 0, 0}, 0});
        publish(dug, other);
        yd_section_release(other);
        tell(client, yd_string_of(notices[i]));
        settle(client);
        assert_true(holds(client, dug));
        assert_int_equal(client->sections_sent, i + 1);
    }
    end_visit(client);
    yd_horizon_close(horizon);
}

TEST(what_another_client_has_stored_is_split_further) {
    const char *path = scratch_path("horizon.sqlite");
    yd_horizon *shared[] = {yd_horizon_open(path, &error), yd_horizon_open(path, &error)};
    for (int i = 0; i < 2; i++) {
        visit *client = begin_visit(shared[i], i ? 1000 : 30);
        settle(client);
        assert_int_equal(holds(client, (yd_key){{7, 0, 0}, 0}), i);
        end_visit(client);
        yd_horizon_close(shared[i]);
    }
}

static test_node open_sky(int, int, int, uint8_t *light) {
    *light = YD_SUNLIGHT;
    return AIR;
}

TEST(finer_levels_go_when_nothing_is_left_to_split) {
    yd_key cleared = {{1, 0, 0}, 1};
    yd_horizon *horizon = yd_horizon_open(nullptr, &error);
    visit *client = begin_visit(horizon, 30);
    settle(client);
    assert_true(holds(client, yd_key_child(cleared, 1)));

    const yd_section *air = section_of(open_sky, cleared);
    publish(cleared, air);
    tell(client, yd_string_of("changed 2 0 0 0\n"));
    settle(client);
    assert_true(holds(client, cleared));
    assert_false(holds(client, yd_key_child(cleared, 1)));

    yd_section_release(air);
    yd_section_release(build(cleared));
    end_visit(client);
    yd_horizon_close(horizon);
}

TEST(wants_that_are_lost_are_made_again) {
    yd_horizon *horizon = yd_horizon_open(nullptr, &error);
    visit *client = begin_visit(horizon, 30);
    exchange_once(client, false);
    for (int round = 0; round < 3; round++) {
        exchange_once(client, true);
    }
    exchange_once(client, false);
    assert_int_equal(client->wants.count, 0);
    client->exchange.now_s += 30;
    settle(client);
    assert_true(holds(client, (yd_key){{3, 0, 0}, 0}));
    end_visit(client);
    yd_horizon_close(horizon);
}

static void assert_sound(yd_horizon_writer *writer, yd_key key) {
    yd_bytes held = {};
    const yd_section *section = nullptr;
    assert_ok(yd_horizon_get_bytes(writer, key, &held, &error), error);
    assert_ok(yd_horizon_get(writer, key, &section, &error), error);
    assert_true(section || held.count == 0);
    yd_section_release(section);
    free(held.items);
}

TEST(an_altered_stream_stores_only_sound_sections) {
    yd_horizon *horizon = yd_horizon_open(nullptr, &error);
    visit *honest = begin_visit(horizon, 30);
    honest->exchange.outlook.far_nodes = 5;
    settle(honest);
    for (int trial = 0; trial < 100; trial++) {
        uint8_t *byte = &honest->stream.items[chance(trial % 2 ? 90 : (int)honest->stream.count)];
        uint8_t flips = (uint8_t)(1 + chance(255));
        *byte ^= flips;
        visit *client = begin_visit(horizon, 0);
        tell(client, yd_string_of_bytes(&honest->stream));
        *byte ^= flips;
        for (int level = 0; level < WORLD_LEVEL; level++) {
            assert_sound(client->exchange.writer, (yd_key){{3 >> level, 0, 0}, level});
        }
        end_visit(client);
    }
    end_visit(honest);
    yd_horizon_close(horizon);
}

/* Prediction */

static const yd_key GENERATED = {{3, 0, 0}, 0};
static const yd_key UNGENERATED = {{7, 0, 0}, 0};

static visit *begin_predicted_visit(yd_horizon *horizon, const char *cache) {
    visit *client = begin_visit(horizon, INFINITY);
    client->revision = "0123456789abcdef";
    client->exchange.forecast = yd_forecast_create(scratch_path(cache));
    return client;
}

static bool foresees(const visit *client, yd_key key) {
    yd_horizon_writer *writer = yd_forecast_writer(client->exchange.forecast);
    return writer && yd_horizon_has(yd_horizon_of_writer(writer), key);
}

TEST(a_prediction_comes_after_what_is_real_and_only_where_that_is_not) {
    yd_horizon *horizon = yd_horizon_open(nullptr, &error);
    visit *client = begin_predicted_visit(horizon, "first");
    for (int round = 0; round < 2; round++) {
        exchange_once(client, false);
    }
    assert_true(client->wants.count > 0 && client->predictions.count == 0);
    settle(client);
    assert_true(holds(client, GENERATED) && !foresees(client, GENERATED));
    assert_true(foresees(client, UNGENERATED) && !holds(client, UNGENERATED));
    const yd_keys *asked = &client->predictions;
    assert_true(turn_in(asked, (yd_key){{2, 0, 0}, 1}) < turn_in(asked, (yd_key){{3, 0, 0}, 1}));
    end_visit(client);

    client = begin_predicted_visit(horizon, "first");
    settle(client);
    assert_true(foresees(client, UNGENERATED));
    assert_int_equal(client->sections_sent, 0);
    end_visit(client);
    yd_horizon_close(horizon);
}

static bool all_has_changed(const visit *client) {
    yd_changes changes = {};
    yd_forecast_take_changes(client->exchange.forecast, &changes);
    free(changes.keys.items);
    return changes.unlisted;
}

TEST(a_new_revision_drops_the_prediction_and_none_only_hides_it) {
    yd_horizon *horizon = yd_horizon_open(nullptr, &error);
    visit *client = begin_predicted_visit(horizon, "revised");
    settle(client);
    assert_false(all_has_changed(client));

    size_t asked = client->predictions.count;
    tell(client, yd_string_of("grant 512 64 0\n"));
    settle(client);
    assert_true(all_has_changed(client) && !foresees(client, UNGENERATED));
    assert_int_equal(client->predictions.count, asked);
    tell(client, yd_string_of("grant 512 64 1 0123456789abcdef\n"));
    assert_true(all_has_changed(client) && foresees(client, UNGENERATED));

    tell(client, yd_string_of("grant 512 64 1 fedcba9876543210\n"));
    assert_true(all_has_changed(client) && !foresees(client, UNGENERATED));
    assert_true(holds(client, GENERATED));
    settle(client);
    assert_true(foresees(client, UNGENERATED));
    tell(client, yd_string_of("grant 512 64 1 0123456789abcdef\n"));
    assert_false(foresees(client, UNGENERATED));
    end_visit(client);
    yd_horizon_close(horizon);
}

static bool waits_after(visit *client, const char *news) {
    tell(client, yd_string_of(news));
    for (int round = 0; round < 20; round++) {
        exchange_once(client, false);
    }
    return client->exchange.awaited > 0;
}

TEST(a_server_that_is_preparing_is_awaited_but_not_for_ever) {
    yd_horizon *horizon = yd_horizon_open(nullptr, &error);
    visit *client = begin_predicted_visit(horizon, "prepared");
    settle(client);
    assert_true(waits_after(client, "grant 0 64 1 preparing\n"));
    assert_false(waits_after(client, "grant 512 64 1 0123456789abcdef\n"));
    assert_true(waits_after(client, "grant 512 64 1 0123456789abcdef preparing\n"));
    assert_true(foresees(client, UNGENERATED));
    client->exchange.now_s += 121;
    settle(client);
    end_visit(client);
    yd_horizon_close(horizon);
}

TEST(a_server_that_is_preparing_is_asked_for_less) {
    yd_horizon *horizon = yd_horizon_open(nullptr, &error);
    visit *client = begin_predicted_visit(horizon, "spared");
    exchange_once(client, true);
    assert_true(waits_after(client, "grant 512 64 1 0123456789abcdef preparing\n"));
    assert_true(holds(client, GENERATED) && client->predictions.count == 0);

    size_t asked = client->wants.count;
    assert_true(waits_after(client, "changed 3 0 0 0\n") && client->wants.count == asked);
    client->exchange.now_s += 4;
    assert_true(waits_after(client, "") && client->wants.count == asked + 1);

    assert_false(waits_after(client, "grant 512 64 1 0123456789abcdef\n"));
    assert_true(foresees(client, UNGENERATED));
    end_visit(client);
    yd_horizon_close(horizon);
}

static void overwrite_all_in(const char *folder) {
    yd_paths paths = yd_list_folder(folder);
    assert_true(paths.count > 0);
    for (size_t i = 0; i < paths.count; i++) {
        assert_ok(yd_write_bytes_to_file(paths.items[i], "damaged", 7, &error), error);
    }
    yd_paths_destroy(&paths);
}

TEST(a_prediction_comes_whatever_is_wrong_with_the_cache) {
    yd_horizon *horizon = yd_horizon_open(nullptr, &error);
    scratch_file("in the way", "a file");
    static const char *const caches[] = {"in the way/cache", "damaged", "damaged"};
    for (size_t i = 0; i < YD_COUNT(caches); i++) {
        visit *client = begin_predicted_visit(horizon, caches[i]);
        settle(client);
        assert_true(foresees(client, UNGENERATED) && client->sections_sent > 0);
        end_visit(client);
        if (i > 0) {
            overwrite_all_in(scratch_path(caches[i]));
        }
    }
    yd_horizon_close(horizon);
}

TEST(a_damaged_record_of_a_prediction_is_found_before_it_is_drawn) {
    yd_horizon *horizon = yd_horizon_open(nullptr, &error);
    visit *client = begin_predicted_visit(horizon, "rotten");
    settle(client);
    end_visit(client);
    yd_paths paths = yd_list_folder(scratch_path("rotten"));
    sqlite3 *file = nullptr;
    sqlite3_open(paths.items[0], &file);
    char *sql =
        yd_format("UPDATE records SET checksum = 0 WHERE key = %" PRIu64, yd_key_pack(UNGENERATED));
    assert_int_equal(sqlite3_exec(file, sql, nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(file);
    free(sql);
    yd_paths_destroy(&paths);

    for (int again = 0; again < 2; again++) {
        client = begin_predicted_visit(horizon, "rotten");
        settle(client);
        assert_true(foresees(client, UNGENERATED));
        assert_int_equal(client->sections_sent == 0, again);
        end_visit(client);
    }
    yd_horizon_close(horizon);
}

TEST(records_past_a_limit_are_refused) {
    static const char *const bad[] = {
        "family 0 0 0 0 --------\n", "family 11 0 0 0 --------\n", "family 10 1 0 0 --------\n",
        "family 1 0 0 0 ---\n",      "changed 1 0 0 1e3\n",        "grant 999999999999 0 0\n",
        "predicted 1 0 0 0\n",       "unpredicted 11 0 0 0\n",
    };
    for (size_t i = 0; i < YD_COUNT(bad); i++) {
        yd_records records = {};
        yd_reader piece = yd_reader_of(yd_string_of(bad[i]));
        assert_int_equal(yd_records_read(&records, &piece), YD_BAD_RECORD);
        yd_records_destroy(&records);
    }
    yd_records records = {};
    char *endless = YD_NEW(char, YD_MAX_LINE_BYTES + 1);
    yd_reader piece = yd_reader_over(endless, YD_MAX_LINE_BYTES + 1);
    assert_int_equal(yd_records_read(&records, &piece), YD_BAD_RECORD);
    free(endless);
    yd_records_destroy(&records);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_come_back_as_bytes),
        cmocka_unit_test(what_the_outlook_needs_comes_coarse_first_and_in_view_first),
        cmocka_unit_test(what_is_behind_is_awaited_apart),
        cmocka_unit_test(nothing_that_is_held_comes_again),
        cmocka_unit_test(what_another_client_has_stored_is_split_further),
        cmocka_unit_test(finer_levels_go_when_nothing_is_left_to_split),
        cmocka_unit_test(wants_that_are_lost_are_made_again),
        cmocka_unit_test(an_altered_stream_stores_only_sound_sections),
        cmocka_unit_test(a_prediction_comes_after_what_is_real_and_only_where_that_is_not),
        cmocka_unit_test(a_new_revision_drops_the_prediction_and_none_only_hides_it),
        cmocka_unit_test(a_server_that_is_preparing_is_awaited_but_not_for_ever),
        cmocka_unit_test(a_server_that_is_preparing_is_asked_for_less),
        cmocka_unit_test(a_prediction_comes_whatever_is_wrong_with_the_cache),
        cmocka_unit_test(a_damaged_record_of_a_prediction_is_found_before_it_is_drawn),
        cmocka_unit_test(records_past_a_limit_are_refused),
    };
    names = create_test_names();
    yd_section_release(build((yd_key){.level = WORLD_LEVEL}));
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    for (size_t i = 0; i < world.capacity; i++) {
        const yd_bytes *bytes = world.entries[i].value;
        free(bytes ? bytes->items : nullptr);
    }
    yd_table_free_values(&world);
    yd_names_destroy(names);
    return failures;
}
