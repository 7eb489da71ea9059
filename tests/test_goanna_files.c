/* The ready-made replies of goanna:v1, against the nodes that they were made from. */
#include "base/files.h"
#include "base/numbers.h"
#include "goanna/fine.h"
#include "goanna/summary.h"
#include "support/goannas.h"
#include "terrain/draft.h"

#include <sys/stat.h>
#include <unistd.h>

constexpr yd_key AREA = {{-17, -1, 2}, YD_GOANNA_AREA_LEVEL};

static yd_goanna_body body;
static yd_goanna_summary summary;
static yd_goanna_fine fine;

static yd_key section_in_area(int outer, int inner) {
    return yd_key_child(yd_key_child(AREA, outer), inner);
}

static bool has_name(int number, test_node node) {
    return number > 0 && yd_string_is(body.palette.items[number - 1], test_node_names[node]);
}

/* Of a mapblock, with x, y and z from its corner. */
static test_node node_in(landscape *land, yd_block_position block, int x, int y, int z,
                         uint8_t *light) {
    return land(16 * block.at[0] + x, 16 * block.at[1] + y, 16 * block.at[2] + z, light);
}

static void check_fine(const test_replies *replies, landscape *land, yd_block_position block) {
    yd_string text = prepared_body(replies, AREA, yd_goanna_record_of(block));
    assert_true(yd_goanna_fine_read(&body, text.length ? text : yd_string_of("-"), &fine));
    bool complete = true;
    const yd_goanna_run *run = fine.runs;
    for (int i = 0, in_run = 0; i < YD_BLOCK_NODES; i++) {
        uint8_t light = 0;
        test_node node = node_in(land, block, i & 15, i >> 4 & 15, i >> 8, &light);
        complete &= node != IGNORE;
        if (fine.run_count > 0) {
            assert_true(has_name(run->name, node) && run->param1 == light);
            in_run = (in_run + 1) % run->count;
            run += in_run == 0;
        }
    }
    assert_int_equal(fine.run_count > 0, complete);
}

/* The slow twin of a summary's cell. Returns how many of its nodes are unknown. */
static int check_cell(landscape *land, yd_block_position block, int cell, int lights[2]) {
    int unknown = 0;
    int liquid_top = 0;
    int votes[TEST_NODES] = {};
    for (int column = 0; column < 16; column++) {
        test_node highest = AIR;
        for (int y = 0; y < 4; y++) {
            uint8_t light = 0;
            test_node node = node_in(land, block, cell % 4 * 4 + column % 4, cell / 4 % 4 * 4 + y,
                                     cell / 16 * 4 + column / 4, &light);
            unknown += node == IGNORE;
            liquid_top = node == WATER ? yd_max(liquid_top, y + 1) : liquid_top;
            highest = node == AIR || node == WATER || node == IGNORE ? highest : node;
            lights[0] = yd_max(lights[0], yd_light_by_day(light));
            lights[1] = yd_max(lights[1], yd_light_by_night(light));
        }
        votes[highest] += highest != AIR;
    }
    const yd_goanna_record *record = &summary.records[yd_goanna_record_of(block)];
    int solid = record->solids[cell];
    int most = 0;
    int given = 0;
    for (test_node node = 0; node < TEST_NODES; node++) {
        most = yd_max(most, votes[node]);
        given += solid != YD_GOANNA_UNKNOWN_CELL && has_name(solid, node) ? votes[node] : 0;
    }
    assert_int_equal(given, most);
    assert_true(most > 0 || solid == (unknown == 64 && record->flags ? YD_GOANNA_UNKNOWN_CELL : 0));
    assert_int_equal(record->liquid_tops[cell], liquid_top);
    assert_true(liquid_top == 0 || has_name(record->liquid, WATER));
    return unknown;
}

static void check_record(landscape *land, yd_block_position block) {
    int unknown = 0;
    int lights[2] = {};
    for (int cell = 0; cell < YD_GOANNA_RECORD_CELLS; cell++) {
        unknown += check_cell(land, block, cell, lights);
    }
    const yd_goanna_record *record = &summary.records[yd_goanna_record_of(block)];
    assert_int_equal(record->flags, (unknown < YD_BLOCK_NODES ? YD_GOANNA_HAS_DATA : 0) |
                                        (unknown == 0 ? YD_GOANNA_COMPLETE : 0));
    assert_true(record->day_light == lights[0] && record->night_light == lights[1]);
}

static void read_summary(const test_replies *replies) {
    yd_string text = prepared_body(replies, AREA, YD_GOANNA_RECORDS);
    assert_true(yd_goanna_summary_read(&body, text, &summary));
}

/* Mapblocks that are whole, in part unknown, and not there at all. */
static test_node patchwork(int x, int y, int z, uint8_t *light) {
    test_node node = jumble(x, y, z, light);
    if (x & 16 && z & 16) {
        *light = 0;
        return IGNORE;
    }
    return node == IGNORE && !(x & 16) ? STONE : node;
}

TEST(replies_say_what_the_nodes_do) {
    test_replies replies = create_replies("twin");
    landscape *lands[] = {patchwork, patchwork, rolling_hills, rolling_hills};
    const yd_key keys[] = {section_in_area(0, 0), section_in_area(5, 6), section_in_area(2, 3),
                           section_in_area(7, 7)};
    reshuffle_jumble(1);
    for (size_t i = 0; i < YD_COUNT(keys); i++) {
        put_reply_section(&replies, keys[i], section_of(lands[i], keys[i]));
    }
    prepare_replies(&replies, AREA, nullptr);
    for (size_t i = 0; i < YD_COUNT(keys) * YD_OCTANTS; i++) {
        yd_block_position block = yd_goanna_block_in(keys[i / YD_OCTANTS], (int)(i % YD_OCTANTS));
        check_fine(&replies, lands[i / YD_OCTANTS], block);
        read_summary(&replies);
        check_record(lands[i / YD_OCTANTS], block);
    }
    destroy_replies(&replies);
}

static test_node hills_with_a_post(int x, int y, int z, uint8_t *light) {
    test_node node = rolling_hills(x, y, z, light);
    return (x & 31) == 20 && (y & 31) == 3 && (z & 31) == 17 ? TRUNK : node;
}

static ino_t inode_of(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_ino;
}

TEST(only_changes_are_written_and_reported) {
    test_replies replies = create_replies("changes");
    char *path = path_of_replies(&replies, AREA);
    yd_key key = section_in_area(3, 2);
    yd_goanna_changes changes = {};
    prepare_replies(&replies, AREA, &changes);
    assert_false(yd_path_exists(replies.folder));

    put_reply_section(&replies, key, section_of(rolling_hills, key));
    prepare_replies(&replies, AREA, &changes);
    assert_int_equal(changes.count, YD_OCTANTS);
    ino_t first = inode_of(path);
    changes.count = 0;
    prepare_replies(&replies, AREA, &changes);
    assert_true(changes.count == 0 && inode_of(path) == first);

    put_reply_section(&replies, key, section_of(hills_with_a_post, key));
    prepare_replies(&replies, AREA, &changes);
    yd_block_position edited = yd_goanna_block_in(key, 5);
    assert_int_equal(changes.count, 1);
    assert_memory_equal(changes.items, &edited, sizeof edited);

    assert_int_equal(truncate(path, 100), 0);
    prepare_replies(&replies, AREA, nullptr);
    check_fine(&replies, hills_with_a_post, edited);

    put_reply_section(&replies, key, nullptr);
    changes.count = 0;
    prepare_replies(&replies, AREA, &changes);
    assert_true(changes.count == YD_OCTANTS && !yd_path_exists(path));
    free(changes.items);
    free(path);
    destroy_replies(&replies);
}

/* Each 4 × 4 × 4 nodes have a name of their own, which ends in a number. */
static const yd_section *catalogue(yd_names *names, const char *start, int digits) {
    yd_draft *draft = yd_draft_create();
    for (int cell = 0; cell < YD_SECTION_CELLS; cell++) {
        char name[YD_MAX_NAME_BYTES + 1];
        snprintf(name, sizeof name, "%s%0*d", start, digits, cell & yd_cell_at(28, 28, 28));
        yd_material material = yd_material_of(yd_names_intern(names, yd_string_of(name)), 7);
        yd_cell node = yd_cell_of_node(YD_SOLID, material);
        draft->indices[cell] = yd_draft_intern(draft, &node);
    }
    const yd_section *section = yd_draft_finish_leaf(draft);
    yd_draft_destroy(draft);
    return section;
}

static void check_catalogue(const char *start, int digits, size_t expected_names) {
    test_replies replies = create_replies("names");
    put_reply_section(&replies, section_in_area(0, 0), catalogue(replies.names, start, digits));
    prepare_replies(&replies, AREA, nullptr);
    read_summary(&replies);
    assert_int_equal(body.palette.count, expected_names);
    assert_true(yd_string_is(body.palette.items[expected_names - 1], YD_FILLER_NAME));
    size_t longest_start = strlen("farsum abcdefghijklmnopqrst 7 16 -2048 -2048 -2048 8 ");
    assert_in_range(longest_start + prepared_body(&replies, AREA, YD_GOANNA_RECORDS).length, 0,
                    YD_GOANNA_MAX_MESSAGE_BYTES);
    assert_true(yd_goanna_fine_read(&body, prepared_body(&replies, AREA, 0), &fine));
    assert_int_equal(fine.runs[0].param2, 7);
    destroy_replies(&replies);
}

TEST(names_that_cannot_be_sent_become_filler) {
    check_catalogue("a", 1, YD_GOANNA_SUMMARY_MAX_NAMES);
    check_catalogue("mod:", 20, 107);
    check_catalogue("a|b,", 1, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replies_say_what_the_nodes_do),
        cmocka_unit_test(only_changes_are_written_and_reported),
        cmocka_unit_test(names_that_cannot_be_sent_become_filler),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
