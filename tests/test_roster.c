/* A viewer's clocks for gates, and the records that set them, in simulated time. */
#include "far/gate_board.h"
#include "gate/roster.h"
#include "support/testing.h"

constexpr double OPENING_S = (double)YD_GATE_OPENING_TICK / YD_GATE_TICKS_A_SECOND;

static const yd_gate_site SITE = {{1, 2, 3}, 1};

static yd_roster roster;
static yd_gates gates;

static void put(uint64_t connection, double age_s, double now_s) {
    yd_gate gate = {SITE, "ABCDEFA", .ticks = age_s * YD_GATE_TICKS_A_SECOND};
    yd_roster_put(&roster, connection ? &gate : &(yd_gate){.site = SITE}, connection, now_s);
}

static yd_gate shown_at(double now_s) {
    yd_roster_show(&roster, now_s, &gates);
    assert_int_equal(gates.count, 1);
    return gates.items[0];
}

static int forget(void **) {
    yd_roster_destroy(&roster);
    return 0;
}

TEST(late_and_repeated_news_moves_no_ring_and_bursts_once) {
    for (uint64_t connection = 1; connection <= 200; connection++) {
        seed_chance(connection);
        double start_s = 1000.0 * (double)connection;
        put(connection, 1, start_s + 3);
        for (int since_ms = 3000; since_ms < 60000; since_ms += chance(4000)) {
            double since_s = since_ms / 1000.0;
            put(connection, since_s - chance(3000) / 1000.0, start_s + since_s);
            yd_gate gate = shown_at(start_s + since_s);
            assert_close(gate.ticks, (since_s - 2) * YD_GATE_TICKS_A_SECOND, 1e-3);
            assert_true(gate.kawoosh);
            assert_int_equal(roster.kawooshes, connection - 1 + yd_gate_is_open(&gate));
        }
    }
}

TEST(a_kawoosh_is_counted_though_no_frame_saw_it) {
    put(1, 0, 0);
    put(0, 0, 60);
    yd_gate gate = shown_at(61);
    assert_true(yd_gate_is_idle(&gate) && !gate.kawoosh);
    assert_int_equal(roster.kawooshes, 1);
}

TEST(there_is_none_for_a_late_arrival_or_a_call_cut_short) {
    put(1, OPENING_S, 0);
    assert_false(shown_at(0.1).kawoosh);
    put(2, 0, 10);
    put(0, 0, 10 + OPENING_S - 0.1);
    shown_at(100);
    put(3, 0, 200);
    yd_roster_remove(&roster, SITE.base);
    put(3, OPENING_S + 0.1, 200 + OPENING_S + 0.1);
    assert_false(shown_at(300).kawoosh);
    assert_int_equal(roster.kawooshes, 0);
}

TEST(a_gate_that_goes_and_returns_bursts_once) {
    put(1, 0, 0);
    yd_roster_remove(&roster, SITE.base);
    put(1, 10, 10);
    assert_true(shown_at(OPENING_S + 0.1).kawoosh);
    yd_roster_remove(&roster, SITE.base);
    put(1, OPENING_S - 0.1, OPENING_S + 0.2); /* which was long on its way */
    assert_false(shown_at(OPENING_S + 0.5).kawoosh);
    assert_int_equal(roster.kawooshes, 1);
}

/* Records */

/* False if any is bad. */
static bool post(yd_gate_board *board, yd_string stream, double now_s) {
    yd_records records = {};
    yd_record_kind kind = YD_NO_RECORD;
    for (yd_reader rest = yd_reader_of(stream);
         kind != YD_BAD_RECORD && yd_reader_has_more(&rest);) {
        kind = yd_records_read(&records, &rest);
        if (kind == YD_GATES_RECORD || kind == YD_GATE_RECORD || kind == YD_NO_GATE_RECORD) {
            yd_gate_board_post(board, kind, &records, now_s);
        }
    }
    yd_records_destroy(&records);
    return kind != YD_BAD_RECORD;
}

static const char LINKED[] = "gate -1 2 3 1 77 AB0-+FA 1500 5000 -6 7 2\n";

TEST(records_fill_the_board) {
    yd_gate_board *board = yd_gate_board_create(false);
    assert_false(yd_gate_board_show(board, 0, &gates).is_told);
    assert_true(post(board, yd_string_of("gates\n"), 0));
    assert_true(yd_gate_board_show(board, 0, &gates).is_told && gates.count == 0);

    assert_true(post(board, yd_string_of("gate -1 2 3 1 77 AAAAAAA 1000\n"), 10));
    assert_int_equal(yd_gate_board_links(board).count, 0);
    assert_true(post(board, yd_string_of(LINKED), 11));
    yd_gate_board_show(board, 12, &gates);
    assert_string_equal(gates.items[0].address, "AB0-+FA");
    assert_close(gates.items[0].ticks, 60, 1e-4);
    yd_links links = yd_gate_board_links(board);
    assert_int_equal(links.count, 1);
    assert_memory_equal(links.far, (&(yd_gate_site){{5000, -6, 7}, 2}), sizeof(yd_gate_site));

    assert_true(post(board, yd_string_of("nogate -1 2 3\nnogate 9 9 9\n"), 13));
    yd_gate_board_show(board, 13, &gates);
    assert_int_equal(gates.count + yd_gate_board_links(board).count, 0);
    yd_gate_board_destroy(board);
}

TEST(a_recording_has_each_gate_as_it_was_last_told) {
    yd_gate_board *board = yd_gate_board_create(true);
    post(board, yd_string_of("gate 0 0 0 0 1 ABCDEFA 0\ngate 0 0 0 0 1 ABCDEFA 30000\n"), 5);
    yd_gate_board_show(board, 99, &gates);
    assert_close(gates.items[0].ticks, 600, 1e-4);
    yd_gate_board_destroy(board);
}

TEST(records_past_a_limit_are_refused_or_passed_over) {
    static const char *const bad[] = {
        "gate 0 0 0\n",
        "gate 0 0 0 4\n",
        "gate 40000 0 0 0\n",
        "gate 0 0 0 0 0 ABCDEFA 0\n",
        "gate 0 0 0 0 1 ABCDEF 0\n",
        "gate 0 0 0 0 1 ABCDEFAB 0\n",
        "gate 0 0 0 0 1 abcdefa 0\n",
        "gate 0 0 0 0 1 ABCDEFA -1\n",
        "gate 0 0 0 0 1 ABCDEFA 0 1 2 3\n",
        "nogate 0 0\n",
    };
    yd_gate_board *board = yd_gate_board_create(false);
    for (size_t i = 0; i < YD_COUNT(bad); i++) {
        assert_false(post(board, yd_string_of(bad[i]), 0));
    }
    for (int i = 0; i < YD_MAX_TOLD_GATES + 10; i++) {
        char *record = yd_format("gate %d 0 0 0 1 ABCDEFA 0 1 2 3 0\n", i);
        assert_true(post(board, yd_string_of(record), 0));
        free(record);
    }
    yd_gate_board_show(board, 0, &gates);
    assert_int_equal(gates.count, YD_MAX_TOLD_GATES);
    assert_int_equal(yd_gate_board_links(board).count, YD_MAX_LINKS);
    yd_gate_board_destroy(board);
}

static void assert_sound(const yd_gate *gate) {
    size_t glyphs = strspn(gate->address, YD_GATE_ALPHABET);
    assert_true(yd_gate_is_idle(gate) ? !gate->linked : glyphs == YD_GATE_ADDRESS_GLYPHS);
    assert_in_range(gate->site.facing, 0, YD_GATE_FACINGS - 1);
    assert_in_range(gate->far.facing, 0, YD_GATE_FACINGS - 1);
    assert_true(gate->ticks >= 0);
}

/* A line feed among the altered bytes makes every truncation. */
TEST(an_altered_record_gives_only_a_sound_gate) {
    for (size_t trial = 0; trial < 256 * strlen(LINKED); trial++) {
        char record[sizeof LINKED];
        memcpy(record, LINKED, sizeof record);
        record[trial / 256] = (char)(trial % 256);
        yd_gate_board *board = yd_gate_board_create(false);
        post(board, (yd_string){record, strlen(LINKED)}, 0);
        yd_gate_board_show(board, 0, &gates);
        for (size_t i = 0; i < gates.count; i++) {
            assert_sound(&gates.items[i]);
        }
        yd_gate_board_destroy(board);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(late_and_repeated_news_moves_no_ring_and_bursts_once, forget),
        cmocka_unit_test_teardown(a_kawoosh_is_counted_though_no_frame_saw_it, forget),
        cmocka_unit_test_teardown(there_is_none_for_a_late_arrival_or_a_call_cut_short, forget),
        cmocka_unit_test_teardown(a_gate_that_goes_and_returns_bursts_once, forget),
        cmocka_unit_test(records_fill_the_board),
        cmocka_unit_test(a_recording_has_each_gate_as_it_was_last_told),
        cmocka_unit_test(records_past_a_limit_are_refused_or_passed_over),
        cmocka_unit_test(an_altered_record_gives_only_a_sound_gate),
    };
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    free(gates.items);
    return failures;
}
