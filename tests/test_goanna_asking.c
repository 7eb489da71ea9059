/* How the client asks for surface tiles, and what it makes of a bad network or a bad server. */
#include "base/numbers.h"
#include "support/goanna_visit.h"

static double distance_to(const yd_goanna_tile *tile) {
    double width = 16.0 * tile->step;
    double x = exchange.outlook.eye[YD_X] + 0.5;
    double z = exchange.outlook.eye[YD_Z] + 0.5;
    return hypot(yd_within(x, tile->x * width, (tile->x + 1) * width) - x,
                 yd_within(z, tile->z * width, (tile->z + 1) * width) - z);
}

static int count_of(int tile_step) {
    int count = 0;
    for (size_t i = 0; i < history.count; i++) {
        count += history.items[i].step == tile_step;
    }
    return count;
}

static void nothing_known(const yd_goanna_tile *, yd_goanna_surface *made) {
    memset(made->samples, 0, sizeof made->samples);
    made->forest.count = 0;
}

TEST(the_overview_comes_first_and_then_near_to_far) {
    join_server(100, 300, INFINITY, 1e6);
    grant_tiles(3000, 1);
    assert_true(exchange.grant.far_nodes == 3000);
    serve_tiles(nothing_known);
    for (size_t i = 1; i < history.count; i++) {
        const yd_goanna_tile *last = &history.items[i - 1];
        const yd_goanna_tile *tile = &history.items[i];
        int fall = yd_max(last->step, 16) - yd_max(tile->step, 16);
        assert_true(fall > 0 || (fall == 0 && distance_to(last) < distance_to(tile) + 1e-6));
        assert_true(tile->version == 1 && distance_to(tile) <= fmin(128 * tile->step, 3000));
    }
    for (int tile_step = 4; tile_step <= 16; tile_step *= 2) {
        assert_in_range(count_of(tile_step), 201, 240); /* a circle of eight tiles' radius */
    }
}

TEST(only_what_the_view_needs_is_asked_for) {
    join_server(100, 300, 700, 20);
    exchange.outlook.eye[YD_Y] = 300;
    serve_tiles(triangles_fill);
    assert_true(count_of(128) == 4 && count_of(16) > 0 && count_of(8) == 0 && count_of(4) == 0);

    join_server(100, 300, 700, 20);
    yd_forecast_destroy(exchange.forecast);
    exchange.forecast = nullptr;
    grant_tiles(4096, 2);
    serve_tiles(triangles_fill);
    assert_true(history.count == 0 && exchange.grant.far_nodes == 256);
}

/* A bad network, and a bad server */

/* Leaves the one tile that is wanted in `asked`. */
static yd_goanna_tile ask_for_one(void) {
    join_server(500, 500, 1, 0);
    assert_int_equal(step_client(0), 1);
    return asked[0];
}

static bool is_shown(void) {
    step_client(0.5);
    return ground_at(500, 500, 6) != NOTHING;
}

static void send_slice(yd_goanna_tile tile, int part, int count) {
    yd_string body = body_of(tile, triangles_fill);
    size_t first = body.length * (size_t)part / (size_t)count;
    size_t end = body.length * (size_t)(part + 1) / (size_t)count;
    send_part(tile, (yd_string){body.text + first, end - first}, part, count);
}

static void send_third(yd_goanna_tile tile, int part) { send_slice(tile, part, 3); }

TEST(lost_and_spoiled_parts_are_asked_for_again) {
    yd_goanna_tile tile = ask_for_one();
    send_third(tile, 2);
    send_third(tile, 0);
    assert_true(step_client(29) == 0 && exchange.awaited == 1);
    assert_int_equal(step_client(2), 1);
    send_third(tile, 1); /* the other two have been thrown away */
    send_part(tile, yd_string_of("another"), 1, 3);
    send_third(tile, 0);
    send_third(tile, 2);
    send_third(tile, 2);
    assert_false(is_shown());
    send_third(tile, 1);
    assert_true(is_shown());
}

TEST(what_was_not_asked_for_is_discarded) {
    yd_goanna_tile tile = ask_for_one();
    yd_goanna_tile other = tile;
    other.revision[0] = '0';
    send_tile(other, triangles_fill);
    other = tile;
    other.version = 1;
    send_tile(other, triangles_fill);
    other = tile;
    other.x = -1;
    send_tile(other, triangles_fill);
    assert_false(is_shown());
    send_tile(tile, triangles_fill);
    assert_true(is_shown());
    exchange.outlook.eye[YD_X] = -500;
    assert_true(step_client(0) == 1 && asked[0].x == -1);
}

TEST(assemblies_are_bounded) {
    static char slice[YD_GOANNA_MAX_BODY_BYTES + 1];
    memset(slice, 'A', sizeof slice);
    join_server(0, 0, 1, 0);
    assert_int_equal(step_client(0), 4);
    send_third(asked[3], 0);
    send_part(asked[3], (yd_string){slice, sizeof slice}, 0, 3); /* too long to count at all */
    send_third(asked[3], 1);
    send_third(asked[3], 2);
    for (int i = 0; i < 3 * 94; i++) { /* of which 16 MiB has room for 279 */
        send_slice(asked[i % 3], i / 3, 95);
    }
    for (int i = 0; i < 3; i++) {
        send_slice(asked[i], 94, 95);
    }
    assert_int_equal(step_client(31), 1);
}

TEST(silence_and_nonsense_end_the_waiting) {
    ask_for_one();
    assert_true(step_client(31) == 1 && step_client(31) == 1 && exchange.awaited == 1);
    assert_true(step_client(31) == 0 && exchange.awaited == 0);
    assert_true(step_client(300) == 1 && exchange.awaited == 0);
    send_tile(asked[0], triangles_fill);
    assert_true(is_shown());

    send_part(ask_for_one(), yd_string_of("default:dirt|AAAA"), 0, 0);
    assert_true(!is_shown() && exchange.awaited == 0 && step_client(31) == 0);
}

TEST(a_new_revision_drops_the_prediction) {
    yd_goanna_tile tile = ask_for_one();
    send_tile(tile, triangles_fill);
    assert_true(is_shown());
    grant_tiles(4096, 2);
    assert_true(is_shown() && history.count == 1);
    hear_text(yd_string_of("surface_revision=0123456789012345678901234567890123456789"));
    assert_true(!is_shown() && asked_count == 1 && asked[0].revision[0] == '0');
    send_tile(asked[0], triangles_fill);
    assert_true(is_shown());
    hear_text(yd_string_of("surface_tiles=3"));
    assert_true(!is_shown() && asked_count == 0 && exchange.grant.far_nodes == 256);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_overview_comes_first_and_then_near_to_far),
        cmocka_unit_test(only_what_the_view_needs_is_asked_for),
        cmocka_unit_test(lost_and_spoiled_parts_are_asked_for_again),
        cmocka_unit_test(what_was_not_asked_for_is_discarded),
        cmocka_unit_test(assemblies_are_bounded),
        cmocka_unit_test(silence_and_nonsense_end_the_waiting),
        cmocka_unit_test(a_new_revision_drops_the_prediction),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
