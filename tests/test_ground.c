/* Light after edits, against a slow twin; and blocks that are let go and wanted back. */
#include "support/recorded.h"

#include "base/numbers.h"
#include "play/light.h"

/* A box of the yard that is wider than light can spread from the edits in its middle. */
enum { WIDTH = 40, HEIGHT = 19, NODES = WIDTH * WIDTH * HEIGHT };

static yd_node_position place_of(int number) {
    return (yd_node_position){
        {number % WIDTH - 28, number / WIDTH / WIDTH - 3, number / WIDTH % WIDTH - 28}};
}

static bool is_on_border(int number) {
    int x = number % WIDTH;
    int z = number / WIDTH % WIDTH;
    int y = number / WIDTH / WIDTH;
    return x % (WIDTH - 1) == 0 || z % (WIDTH - 1) == 0 || y % (HEIGHT - 1) == 0;
}

/* Starts from darkness inside the box, and applies the rule to every node until nothing changes. */
static void light_slowly(yd_ground *ground, int shift, int levels[NODES]) {
    static const int steps[6] = {WIDTH * WIDTH, -WIDTH * WIDTH, WIDTH, -WIDTH, 1, -1};
    static const yd_node_def *defs[NODES];
    for (int i = 0; i < NODES; i++) {
        defs[i] = yd_ground_def(ground, place_of(i));
        levels[i] = is_on_border(i) ? yd_light_at(ground, place_of(i)) >> shift & 15
                                    : defs[i]->light_source;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = NODES - 1; i >= 0; i--) {
            for (int side = 0; side < 6 && !is_on_border(i) && defs[i]->passes_light; side++) {
                int beside = levels[i + steps[side]];
                int offered =
                    side == 0 && beside == 15 && defs[i]->passes_sunlight ? 15 : beside - 1;
                changed |= offered > levels[i];
                levels[i] = yd_max(levels[i], offered);
            }
        }
    }
}

static void expect_true_light(yd_ground *ground) {
    static int levels[NODES];
    for (int shift = 0; shift <= 4; shift += 4) {
        light_slowly(ground, shift, levels);
        for (int i = 0; i < NODES; i++) {
            assert_int_equal(yd_light_at(ground, place_of(i)) >> shift & 15, levels[i]);
        }
    }
}

TEST(light_follows_edits) {
    static const char *const names[] = {"air",         "air",        "yard:stone",
                                        "yard:stone",  "yard:stone", "yard:glass",
                                        "yard:leaves", "yard:lamp",  "yard:torch"};
    yd_game *game = replay_game(SIZE_MAX);
    expect_true_light(game->ground); /* so the twin agrees with the server */
    seed_chance(2);
    for (int edit = 1; edit <= 1200; edit++) {
        yd_node_position place = {{chance(6) - 11, chance(7) - 2, chance(6) - 11}};
        int kinds =
            (int)YD_COUNT(names) - (chance(8) ? 2 : 0); /* few lamps, so that some is dark */
        yd_change_node(game->ground, place, node_named(game, names[chance(kinds)]));
        if (edit % 100 == 0) {
            expect_true_light(game->ground);
        }
    }
    yd_game_destroy(game);
}

static size_t count_places(yd_outbox *outbox, int opcode) {
    size_t count = 0;
    for (size_t i = 0; i < outbox->count; i++) {
        yd_reader message = yd_reader_of(yd_string_of_bytes(&outbox->items[i]));
        count += yd_read_u16(&message) == opcode ? yd_read_u8(&message) : 0;
    }
    yd_outbox_destroy(outbox);
    return count;
}

TEST(far_blocks_are_let_go_and_asked_for_again_only_when_near) {
    yd_game *game = replay_game(SIZE_MAX);
    yd_ground *ground = yd_ground_create(game->nodes, 1);
    const recorded_messages *messages = messages_of_recording();
    size_t sent = 0;
    for (size_t i = 0; i < messages->count; i++) {
        yd_reader fields = yd_reader_of(messages->items[i]);
        if (yd_read_u16(&fields) == YD_GOT_BLOCK) {
            yd_ground_receive(ground, &fields);
            sent++;
        }
    }
    yd_outbox outbox = {};
    yd_node_position home = {{0, 0, 0}};
    yd_ground_settle(ground, home, &outbox);
    assert_int_equal(count_places(&outbox, YD_SAY_BLOCKS_RECEIVED), sent);
    assert_true(yd_string_is(yd_ground_def(ground, home)->name, "yard:stone"));

    yd_ground_settle(ground, (yd_node_position){{1000, 0, 0}}, &outbox);
    assert_int_equal(yd_ground_node(ground, home).id, YD_IGNORE_ID);
    assert_int_equal(count_places(&outbox, YD_SAY_BLOCKS_DROPPED), 0);
    size_t held = yd_ground_block_count(ground);
    yd_ground_settle(ground, home, &outbox);
    assert_int_equal(count_places(&outbox, YD_SAY_BLOCKS_DROPPED), held);
    yd_ground_destroy(ground);
    yd_game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_follows_edits),
        cmocka_unit_test(far_blocks_are_let_go_and_asked_for_again_only_when_near),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
