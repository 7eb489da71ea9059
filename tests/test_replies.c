/* The parts of `serve` that answer requests: their queue, their files, and what they leave out. */
#include "base/files.h"
#include "base/tree.h"
#include "serve/predicted_mask.h"
#include "serve/reply_files.h"
#include "serve/request_queue.h"
#include "support/sections.h"

static yd_error error;

/* Requests */

static void put_list(yd_request_queue *queue, const char *asker, const char *text) {
    yd_request_list list;
    const char *path = scratch_file(asker, text);
    yd_request_list_take(path, &list);
    assert_false(yd_path_exists(path));
    yd_request_queue_put(queue, &list);
}

/* The level of each, as a digit. */
static void expect_levels(yd_request_queue *queue, const char *levels) {
    for (; *levels; levels++) {
        yd_request request;
        assert_true(yd_request_queue_next(queue, &request));
        assert_int_equal(request.numbers[0], *levels - '0');
    }
}

TEST(only_a_plain_name_is_a_request) {
    static const char *const bad[] = {
        "",
        "family",
        "family_1_0_0",
        "family_1_0_0_0_",
        "family_1_0_0_0_0",
        "family_1_0_0_00",
        "family_1_0_0_-0",
        "family_1_0_0_0 1",
        "family_1_0_0_0/../x",
        "family_1_0_0_9999999999",
        "other_1_0_0_0",
        "../family_1_0_0_0",
    };
    yd_request request;
    for (size_t i = 0; i < YD_COUNT(bad); i++) {
        assert_false(yd_request_parse(yd_string_of(bad[i]), &request));
    }
    assert_true(yd_request_parse(yd_string_of("family_3_-12_0_7"), &request));
    assert_memory_equal(request.numbers, ((int[]){3, -12, 0, 7}), sizeof request.numbers);

    yd_bytes file = {};
    static const char *const nowhere[] = {"family_0_0_0_0", "family_11_0_0_0", "family_10_0_1_0"};
    for (size_t i = 0; i < YD_COUNT(nowhere); i++) {
        assert_true(yd_request_parse(yd_string_of(nowhere[i]), &request));
        yd_reply_make(&(yd_reply_kit){}, &request, &file);
        assert_true(file.count == 2 && memcmp(file.items, "0\n", 2) == 0);
    }
    free(file.items);
}

TEST(askers_take_turns_and_a_list_replaces_the_last) {
    yd_request_queue queue = {};
    put_list(&queue, "1", "family_1_0_0_0\nfamily_2_0_0_0\nnonsense\nfamily_3_0_0_0\n");
    put_list(&queue, "2", "family_4_0_0_0\n");
    put_list(&queue, "3", "family_5_0_0_0\nfamily_6_0_0_0\n");
    expect_levels(&queue, "14");
    put_list(&queue, "1", "family_7_0_0_0\nfamily_8_0_0_0\nfamily_9_0_0_0\n");
    expect_levels(&queue, "5768");
    put_list(&queue, "1", "");
    assert_false(yd_request_queue_next(&queue, &(yd_request){}));
    free(queue.lists.items);
}

TEST(the_queue_is_bounded) {
    yd_bytes text = {};
    for (int x = 0; x < 2 * YD_MAX_REQUESTS_AN_ASKER; x++) {
        yd_write_format(&text, "family_1_%d_0_0\n", x);
    }
    YD_PUSH(text, 0);
    yd_request_list list;
    yd_request_list_take(scratch_file("long", (const char *)text.items), &list);
    yd_request_queue queue = {};
    for (list.asker = 0; list.asker < YD_MAX_ASKERS + 10; list.asker++) {
        yd_request_queue_put(&queue, &list);
    }
    int count = 0;
    while (yd_request_queue_next(&queue, &(yd_request){})) {
        count++;
    }
    assert_int_equal(count, YD_MAX_ASKERS * YD_MAX_REQUESTS_AN_ASKER);
    free(queue.lists.items);
    free(text.items);
}

static size_t count_in(const char *folder) {
    yd_paths paths = yd_list_folder(scratch_path(folder));
    size_t count = paths.count;
    yd_paths_destroy(&paths);
    return count;
}

TEST(replies_are_kept_within_a_budget_and_for_one_revision) {
    enum { MOST_FILES = 8, BUDGET = MOST_FILES * 4096 };
    const char *folder = scratch_path("replies");
    yd_bytes contents = {};
    yd_write_format(&contents, "0\n");
    yd_reply_files *files = yd_reply_files_open(folder, 1, BUDGET);
    for (int x = 0; x < 4 * MOST_FILES; x++) {
        assert_ok(yd_reply_files_put(files, &(yd_request){0, {1, x}}, &contents, &error), error);
        assert_in_range(count_in("replies/0000000000000001"), 1, MOST_FILES);
    }
    yd_reply_files_close(files);
    yd_reply_files_close(yd_reply_files_open(folder, 1, BUDGET));
    assert_true(count_in("replies/0000000000000001") > MOST_FILES / 2);
    yd_reply_files_close(yd_reply_files_open(folder, 2, BUDGET));
    assert_int_equal(count_in("replies"), 0);
    free(contents.items);
}

/* Masking */

/* The ground's top is at y = 9, and on it stand a block of stone and one of leaves. */
static test_node lawn(int x, int y, int z, uint8_t *light) {
    *light = y > 9 ? YD_SUNLIGHT : 0;
    if (y >= 10 && y < 14 && x < 4 && z < 8) {
        return z < 4 ? STONE : LEAVES;
    }
    return y > 9 ? AIR : GRASS;
}

/* Gives the bytes that would be sent of the section at the origin. */
static yd_bytes mask(const char *lines, int level, yd_names *names) {
    yd_serve_rules rules;
    char *text = yd_format("yonder 1\n%s\n", lines);
    assert_ok(yd_serve_rules_load(scratch_file("rules", text), &rules, &error), error);
    yd_key key = {.level = level};
    yd_draft *draft = yd_draft_create();
    yd_codec *codec = yd_codec_create(names);
    const yd_section *whole = section_of(lawn, key);
    const yd_section *masked = yd_mask_predicted(&rules, names, key, whole, draft);
    yd_bytes bytes = {};
    yd_codec_encode(codec, masked, &bytes);
    yd_section_release(masked);
    yd_section_release(whole);
    yd_codec_destroy(codec);
    yd_draft_destroy(draft);
    yd_serve_rules_destroy(&rules);
    free(text);
    return bytes;
}

static const yd_section *as_received(yd_bytes bytes, int level, yd_names *names) {
    yd_codec *codec = yd_codec_create(names);
    const yd_section *section = yd_codec_decode(codec, bytes.items, bytes.count, level);
    assert_non_null(section);
    yd_codec_destroy(codec);
    free(bytes.items);
    return section;
}

static const yd_cell *cell_at(const yd_section *section, int level, int x, int y, int z) {
    return yd_section_cell(section, yd_cell_at(x >> level, y >> level, z >> level));
}

TEST(a_hidden_name_is_not_sent_and_leaves_no_mark) {
    yd_names *names = create_test_names();
    char *rules = yd_format("hide %s\nhide %s", yd_names_text(names, name_of(STONE)).text,
                            yd_names_text(names, name_of(LEAVES)).text);
    for (int level = 0; level < 2; level++) {
        yd_names *heard = yd_names_create();
        const yd_section *section = as_received(mask(rules, level, names), level, heard);
        assert_int_equal(yd_names_count(heard), 2); /* filler, which is always there, and grass */
        assert_int_equal(cell_at(section, level, 0, 13, 0)->ground,
                         cell_at(section, level, 20, 9, 20)->ground);
        assert_false(yd_cell_has_matter(cell_at(section, level, 0, 13, 6)));
        yd_section_release(section);
        yd_names_destroy(heard);
    }
    free(rules);
    yd_names_destroy(names);
}

TEST(a_hidden_area_is_a_hole_unless_it_is_buried) {
    yd_names *names = create_test_names();
    for (int level = 0; level < 2; level++) {
        const yd_section *holed =
            as_received(mask("area 11 5 11 14 9 14", level, names), level, names);
        for (int i = 0; i < 4 * 5 * 4; i++) {
            assert_false(
                yd_cell_known(cell_at(holed, level, 11 + i % 4, 5 + i / 16, 11 + i / 4 % 4)));
        }
        assert_true(yd_cell_known(cell_at(holed, level, 9, 9, 11)));
        assert_true(yd_cell_known(cell_at(holed, level, 11, 10, 11)));
        const yd_section *buried =
            as_received(mask("area 11 5 11 14 8 14", level, names), level, names);
        const yd_section *whole = section_of(lawn, (yd_key){.level = level});
        assert_same_cells(buried, whole);
        yd_section_release(whole);
        yd_section_release(buried);
        yd_section_release(holed);
    }
    yd_names_destroy(names);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_plain_name_is_a_request),
        cmocka_unit_test(askers_take_turns_and_a_list_replaces_the_last),
        cmocka_unit_test(the_queue_is_bounded),
        cmocka_unit_test(replies_are_kept_within_a_budget_and_for_one_revision),
        cmocka_unit_test(a_hidden_name_is_not_sent_and_leaves_no_mark),
        cmocka_unit_test(a_hidden_area_is_a_hole_unless_it_is_buried),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
