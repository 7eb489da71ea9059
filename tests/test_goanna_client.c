/* The client's end of goanna:v1, in simulated time, against a server that the test plays. */
#include "base/numbers.h"
#include "goanna/client.h"
#include "goanna/fine.h"
#include "goanna/summary.h"
#include "sources/guess.h"
#include "support/goanna_lines.h"
#include "support/sections.h"

#define GRANT "far_fine=1\nfar_rendering=true\nfar_rendering_distance=1024\nfar_summaries=true"

enum { MAX_ASKED = 1024, IN_STONE = 1, IN_AIR = 2 };

typedef yd_goanna_record record_maker(yd_block_position block);

static yd_error error;
static yd_horizon *horizon;
static yd_exchange exchange;
static void *client;
static record_maker *world;
static yd_goanna_body body;

/* What the client has asked since the last call of `step`, and how much in all. */
static yd_goanna_message asked[MAX_ASKED];
static int asked_count, hellos, totals[2];

static yd_class guess(void *, yd_string name) { return yd_guess_class(name); }

static void hear(yd_string text) { assert_ok(yd_goanna_dialect.hear(client, text, &error), error); }

static void take_request(yd_string text) {
    if (yd_string_is(text, "hello")) {
        hellos++;
        return;
    }
    yd_reader rest = yd_reader_of(text);
    yd_string verb = yd_read_until(&rest, '?');
    char *reply = yd_format("%.*s ada%.*s -", YD_SHOWN(verb), (int)rest.left, rest.next);
    yd_goanna_message *request = &asked[asked_count++];
    assert_true(yd_goanna_message_read(yd_string_of(reply), request));
    request->player = yd_string_of("ada");
    totals[request->kind]++;
    free(reply);
}

static int step(double seconds) {
    exchange.now_s += seconds;
    assert_ok(yd_goanna_dialect.step(client, &error), error);
    asked_count = 0;
    for (size_t i = 0; i < exchange.outgoing.count; i++) {
        take_request(yd_string_of_bytes(&exchange.outgoing.items[i]));
        free(exchange.outgoing.items[i].items);
    }
    exchange.outgoing.count = 0;
    return asked_count;
}

static void send(yd_goanna_message message, yd_bytes *text) {
    message.body = yd_string_of_bytes(text);
    yd_bytes whole = {};
    write_goanna_line(&message, &whole);
    hear(yd_string_of_bytes(&whole));
    free(whole.items);
    free(text->items);
}

static void use_palette(void) {
    body.palette.count = 0;
    YD_PUSH(body.palette, yd_string_of("default:stone"));
    YD_PUSH(body.palette, yd_string_of("air"));
}

static void send_summary(yd_goanna_message request) {
    static yd_goanna_summary summary;
    yd_key area = yd_goanna_key_of(request.block, YD_GOANNA_AREA_LEVEL);
    for (int i = 0; i < YD_GOANNA_RECORDS; i++) {
        summary.records[i] = world(yd_goanna_record_block(area, i));
    }
    yd_bytes text = {};
    use_palette();
    yd_goanna_summary_write(&body, &summary, &text);
    send(request, &text);
}

/* Stone up to that height, and sunlit air above it. With -1 it is unavailable. */
static void send_fine(yd_goanna_message request, int height) {
    static yd_goanna_fine fine;
    fine.run_count = 0;
    for (int z = 0; height >= 0 && z < YD_BLOCK_WIDTH; z++) {
        fine.runs[fine.run_count++] = (yd_goanna_run){(uint16_t)(16 * height), IN_STONE, 0, 0};
        fine.runs[fine.run_count++] = (yd_goanna_run){(uint16_t)(256 - 16 * height), IN_AIR, 15, 0};
    }
    yd_bytes text = {};
    use_palette();
    yd_goanna_fine_write(&body, &fine, &text);
    send(request, &text);
}

/* Answers until nothing is awaited. */
static void serve(int fine_height) {
    for (int steps = 0; step(0.001) > 0 || exchange.awaited > 0; steps++) {
        assert_in_range(steps, 0, 500);
        for (int i = 0; i < asked_count; i++) {
            if (asked[i].kind == YD_GOANNA_SUMMARY) {
                send_summary(asked[i]);
            } else {
                send_fine(asked[i], fine_height);
            }
        }
    }
}

static void leave(void) {
    if (client) {
        yd_goanna_dialect.destroy(client);
        yd_horizon_writer_destroy(exchange.writer);
        yd_forecast_destroy(exchange.forecast);
        free(exchange.outgoing.items);
    }
}

static void rejoin(double far_nodes, double split_nodes) {
    leave();
    exchange = (yd_exchange){
        .player = "ada",
        .writer = yd_horizon_writer_create(horizon),
        .outlook = {{40, 30, 40}, {0, 0, 1}, 90, far_nodes, .split_nodes = split_nodes},
        .now_s = 1000,
        .class_of = guess,
    };
    client = yd_goanna_dialect.create(&exchange);
    hellos = totals[0] = totals[1] = 0;
    assert_true(step(0) == 0 && hellos == 1 && exchange.awaited > 0);
    hear(yd_string_of(GRANT));
}

static void join(record_maker *chosen, double far_nodes, double split_nodes) {
    leave();
    client = nullptr;
    yd_horizon_close(horizon);
    horizon = yd_horizon_open(nullptr, &error);
    assert_ok(horizon, error);
    world = chosen;
    rejoin(far_nodes, split_nodes);
}

/* What is put for that node: '#' for ground, '.' for lit air, '_' for dark air, or '?'. */
static char found_by(yd_horizon_writer *writer, int x, int y, int z, int level) {
    const yd_section *section = nullptr;
    yd_key key = yd_key_of_node((int[]){x, y, z}, level);
    assert_ok(yd_horizon_get(writer, key, &section, &error), error);
    int at = yd_cell_around((int[]){x, y, z}, level);
    char found = '?';
    if (section && yd_cell_known(yd_section_cell(section, at))) {
        bool solid = yd_section_cell(section, at)->ground_top > (y & ((1 << level) - 1));
        found = "_.##"[2 * solid + (*yd_section_lights(section, at) > 0)];
    }
    yd_section_release(section);
    return found;
}

static char found_at(int x, int y, int z, int level) {
    return found_by(exchange.writer, x, y, z, level);
}

static char predicted_at(int x, int y, int z) {
    return found_by(yd_forecast_writer(exchange.forecast), x, y, z, 2);
}

static size_t take_changes(void) {
    yd_changes changes = {};
    assert_ok(yd_horizon_take_changes(horizon, &changes, &error), error);
    free(changes.keys.items);
    return changes.keys.count;
}

/* Worlds. Each is ground up to some number of cells, and with `skin` only that many are marked. */

static yd_goanna_record ground_up_to(yd_block_position block, int height, int skin) {
    yd_goanna_record record = {.flags = skin ? 0x38 : 0x18};
    for (int cell = 0; cell < YD_GOANNA_RECORD_CELLS; cell++) {
        int y = 4 * block.at[YD_Y] + cell / 4 % 4;
        record.solids[cell] = y < height && (!skin || y >= height - skin) ? IN_STONE : 0;
        record.day_light |= record.solids[cell] ? 0 : 15;
    }
    return record;
}

/* Two mapblocks square, with its ground up to y = 8. */
static yd_goanna_record islet(yd_block_position block) {
    bool is_on = block.at[YD_X] >> 1 == 1 && block.at[YD_Z] >> 1 == 1;
    return is_on ? ground_up_to(block, 2, 0) : (yd_goanna_record){};
}

static yd_goanna_record raised_islet(yd_block_position block) {
    return islet(block).flags ? ground_up_to(block, 7, 0) : (yd_goanna_record){};
}

static yd_goanna_record nothing(yd_block_position) { return (yd_goanna_record){}; }

/* A strip along +X, with a peak in area 2 and a pit in area 6. */
static yd_goanna_record road(yd_block_position block) {
    int along = block.at[YD_X] >> 3;
    int height = 2 + (along == 2) * 70 - (along == 6) * 10;
    bool is_on = block.at[YD_Z] == 2 && along >= 0 && block.at[YD_X] % 8 == 3;
    return is_on ? ground_up_to(block, height, 0) : (yd_goanna_record){};
}

/* Predicted. One mapblock's column ends at y = 40, and the next at 160. */
static yd_goanna_record shells(yd_block_position block) {
    if (block.at[YD_Z] != 2 || block.at[YD_X] < 2 || block.at[YD_X] > 4) {
        return (yd_goanna_record){};
    }
    return ground_up_to(block, (const int[]){10, 41, 40}[block.at[YD_X] - 2],
                        block.at[YD_X] == 3 ? 33 : 1);
}

TEST(the_search_follows_the_surface) {
    join(road, INFINITY, 0);
    assert_int_equal(step(0), 8);
    assert_int_equal(asked[0].block.at[YD_X] | asked[0].block.at[YD_Z], 0);
    rejoin(INFINITY, 0);
    serve(-1);
    assert_int_equal(found_at(2 * 128 + 50, 287, 40, 2), '#');
    assert_int_equal(found_at(2 * 128 + 50, 288, 40, 2), '.');
    assert_int_equal(found_at(6 * 128 + 50, -33, 40, 2), '#');
    assert_int_equal(found_at(8 * 128 + 50, 7, 40, 2), '#');
    assert_int_equal(found_at(8 * 128 + 50, 7, 40, 5), '#');
    assert_int_equal(found_at(9 * 128 + 50, 7, 40, 2), '?'); /* beyond the grant */
    assert_int_equal(found_at(50, -1, 40, 2), '?');
    assert_int_equal(found_at(50, 128, 40, 2), '?');
    /* Sea level within 512 nodes, the road and its verges beyond that, the peak and the pit. */
    assert_int_equal(totals[YD_GOANNA_SUMMARY], 49 + 14 + 2 + 1);
    assert_int_equal(totals[YD_GOANNA_FINE], 0);
}

TEST(a_shell_is_a_prediction_and_is_solid_beneath_its_skin) {
    join(shells, 140, 100);
    exchange.forecast = yd_forecast_create(nullptr);
    serve(-1);
    assert_int_equal(predicted_at(40, 40, 40), '.');
    assert_int_equal(predicted_at(40, 0, 40), '#');
    assert_int_equal(predicted_at(70, 160, 40), '.');
    assert_int_equal(predicted_at(70, 130, 40), '#');
    assert_int_equal(predicted_at(70, 0, 40), '#'); /* whose skin is in the area above */
    assert_true(totals[YD_GOANNA_FINE] == 0 && take_changes() == 0);
    assert_int_equal(found_at(40, 0, 40, 2), '?');

    join(shells, 140, 100); /* with no wish for a prediction */
    serve(-1);
    assert_int_equal(take_changes(), 0);
}

/* Leaves in `asked` the requests for the islet's four mapblocks. */
static void approach_islet(void) {
    join(islet, 30, 100);
    for (int i = 0; i < 4 && step(0) != 4; i++) {
        for (int request = 0; request < asked_count; request++) {
            send_summary(asked[request]);
        }
    }
    assert_int_equal(totals[YD_GOANNA_FINE], 4);
}

static char found_in(yd_goanna_message request, int y, int level) {
    return found_at(16 * request.block.at[YD_X], y, 16 * request.block.at[YD_Z], level);
}

static void notify(yd_block_position block) {
    send((yd_goanna_message){YD_GOANNA_CHANGED, .block = block}, &(yd_bytes){});
}

TEST(what_has_not_come_is_enlarged) {
    approach_islet();
    send_fine(asked[0], 5);
    send_fine(asked[1], -1);
    step(1);
    assert_int_equal(exchange.awaited, 2);
    for (int level = 0; level < 2; level++) {
        assert_int_equal(found_in(asked[0], 4, level), '#');
        assert_int_equal(found_in(asked[0], 6, level), '.');
        for (int i = 1; i < 4; i++) {
            assert_int_equal(found_in(asked[i], 7, level), '#');
            assert_int_equal(found_in(asked[i], 8, level), '.');
        }
    }
}

TEST(only_our_own_replies_count) {
    approach_islet();
    step(1);
    take_changes();
    yd_goanna_message reply = asked[0];
    reply.player = yd_string_of("adam");
    send_fine(reply, 5);
    world = raised_islet;
    send_summary((yd_goanna_message){YD_GOANNA_SUMMARY, .player = reply.player});
    reply = asked[0];
    reply.token += 100;
    send_fine(reply, 5);
    step(1);
    assert_true(take_changes() == 0 && exchange.awaited == 4);
}

TEST(a_recording_is_taken_as_it_comes) {
    join(islet, 30, 100);
    exchange.player = nullptr;
    yd_goanna_message reply = {YD_GOANNA_SUMMARY, .player = yd_string_of("someone")};
    send_summary(reply);
    reply = (yd_goanna_message){YD_GOANNA_FINE, {{2, 0, 2}}, 77, .player = reply.player};
    send_fine(reply, 5);
    assert_true(found_in(reply, 4, 0) == '#' && found_in(reply, 5, 0) == '.');
}

TEST(a_change_disowns_what_is_on_its_way) {
    approach_islet();
    yd_goanna_message first = asked[0];
    notify(first.block);
    send_fine(first, 5);
    assert_int_equal(step(0), 1);
    assert_int_equal(found_in(first, 6, 0), '?');
    assert_memory_equal(&asked[0].block, &first.block, sizeof first.block);
    assert_int_not_equal(asked[0].token, first.token);
    send_fine(asked[0], 6);
    step(0);
    assert_true(found_in(first, 5, 0) == '#' && found_in(first, 6, 0) == '.');

    assert_int_equal(step(7), 1); /* by when the summary has changed too */
    assert_int_equal(asked[0].kind, YD_GOANNA_SUMMARY);
    assert_int_equal(asked[0].block.at[YD_X] | asked[0].block.at[YD_Z], 0);
}

TEST(polls_find_changes_and_otherwise_change_nothing) {
    join(islet, 30, 100);
    serve(5);
    take_changes();
    int before[] = {totals[0], totals[1]};
    for (int i = 0; i < 30; i++) {
        exchange.now_s += 3;
        serve(5);
    }
    assert_int_equal(totals[YD_GOANNA_SUMMARY] - before[YD_GOANNA_SUMMARY], 1);
    assert_in_range(totals[YD_GOANNA_FINE] - before[YD_GOANNA_FINE], 4, 8);
    assert_int_equal(take_changes(), 0);

    world = nothing;
    exchange.now_s += 100;
    serve(5);
    assert_int_equal(totals[YD_GOANNA_SUMMARY] - before[YD_GOANNA_SUMMARY], 2);
    assert_int_equal(take_changes(), 0);

    world = raised_islet; /* in which the first mapblocks are buried, and so are not asked for */
    exchange.now_s += 100;
    serve(9);
    assert_true(found_at(40, 12, 40, 0) == '#' && found_at(40, 12, 40, 1) == '#');
    assert_true(found_at(40, 24, 40, 0) == '#' && found_at(40, 25, 40, 0) == '.');
}

TEST(an_earlier_visit_is_not_waited_for) {
    approach_islet();
    send_fine(asked[0], 5);
    step(0);
    rejoin(30, 100);
    serve(5);
    assert_in_range(totals[YD_GOANNA_SUMMARY], 0, 1); /* at leisure */
    assert_in_range(totals[YD_GOANNA_FINE], 3, 4);
    take_changes();
    rejoin(30, 100);
    for (int i = 0; i < 3; i++) {
        step(0);
    }
    assert_int_equal(exchange.awaited, 0);
    for (int i = 0; i < 20; i++) {
        exchange.now_s += 3;
        serve(5);
    }
    assert_true(totals[YD_GOANNA_FINE] >= 4 && take_changes() == 0);
}

TEST(silence_and_withdrawal_end_the_waiting) {
    join(islet, INFINITY, 0);
    assert_int_equal(step(0), 8);
    assert_int_equal(step(9), 0);
    assert_true(step(2) == 8 && exchange.awaited > 0);
    step(11);
    assert_int_equal(exchange.awaited, 0);

    hear(yd_string_of("far_rendering=false"));
    assert_true(exchange.grant.given && exchange.grant.far_nodes == 0);
    assert_int_equal(step(100), 0);
    send_summary((yd_goanna_message){YD_GOANNA_SUMMARY, .player = yd_string_of("ada")});
    assert_int_equal(found_at(40, 0, 40, 2), '?');
    hear(yd_string_of("far_rendering=true"));
    assert_true(exchange.grant.far_nodes == 1024 && step(0) == 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_follows_the_surface),
        cmocka_unit_test(a_shell_is_a_prediction_and_is_solid_beneath_its_skin),
        cmocka_unit_test(what_has_not_come_is_enlarged),
        cmocka_unit_test(only_our_own_replies_count),
        cmocka_unit_test(a_recording_is_taken_as_it_comes),
        cmocka_unit_test(a_change_disowns_what_is_on_its_way),
        cmocka_unit_test(polls_find_changes_and_otherwise_change_nothing),
        cmocka_unit_test(an_earlier_visit_is_not_waited_for),
        cmocka_unit_test(silence_and_withdrawal_end_the_waiting),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
