/* The file of bookmarks, and a world's list of gates. */
#include "support/testing.h"

#include "base/files.h"
#include "base/text.h"
#include "store/bookmarks.h"

#include <sys/wait.h>
#include <unistd.h>

#define FILE_OF(list) "{\"format\": 1, \"bookmarks\": [" list "]}"
#define HOME "{\"name\": \"Home\", \"eye\": [1, 2.5, -3], \"yaw\": 90}"
#define PEAK                                                                                       \
    "{\"name\": \"Peak\", \"eye\": [0, 0, 0], \"note\": \"mine\", "                                \
    "\"gate\": {\"base\": [4, 5, -6], \"facing\": 3}}"

static yd_bookmarks load(const char *path) {
    yd_bookmarks marks = {};
    yd_error error;
    assert_ok(yd_bookmarks_load(path, &marks, &error), error);
    return marks;
}

static void assert_holds(const char *path, const char *part) {
    yd_error error;
    char *text = yd_text_load(path, &error);
    assert_ok(text, error);
    assert_mentions(text, part);
    free(text);
}

TEST(a_file_is_read_however_it_was_saved) {
    const char *texts[] = {FILE_OF(HOME "," PEAK),
                           "\xEF\xBB\xBF\r\n" FILE_OF("\r\n" HOME ",\r\n\r\n\t" PEAK) "\r\n"};
    for (size_t i = 0; i < YD_COUNT(texts); i++) {
        yd_bookmarks marks = load(scratch_file("saved.json", texts[i]));
        assert_int_equal(marks.count, 2);
        const yd_bookmark *home = &marks.items[0];
        assert_string_equal(home->name, "Home");
        assert_true(home->eye[1] == 2.5 && home->yaw == 90 && home->pitch == 0 && !home->has_gate);
        assert_true(marks.items[1].has_gate);
        assert_true(yd_gate_sites_equal(&marks.items[1].gate, &(yd_gate_site){{4, 5, -6}, 3}));
        free(marks.items);
    }
    assert_int_equal(load(scratch_path("absent.json")).count, 0);
    assert_int_equal(load(scratch_file("blank.json", "\r\n")).count, 0);
}

TEST(a_change_keeps_all_else) {
    const char *path = scratch_file(
        "kept.json", "{\"by\": [\"me\"], \"format\": 1, \"bookmarks\": [" HOME "," PEAK "]}");
    yd_bookmark mark = {"Größe \"1\", \\", {0.1, -30000.25, 3}, -12.5, .pitch = 4};
    yd_error error;
    assert_ok(yd_bookmarks_change(path, "PEAK", &mark, &error), error);
    assert_ok(yd_bookmarks_change(path, "home", nullptr, &error), error);
    yd_bookmarks marks = load(path);
    assert_int_equal(marks.count, 1);
    assert_string_equal(marks.items[0].name, mark.name);
    assert_memory_equal(marks.items[0].eye, mark.eye, sizeof mark.eye);
    assert_false(marks.items[0].has_gate);
    assert_holds(path, "\"note\": \"mine\"");
    assert_holds(path, "\"by\": [\"me\"]");
    assert_holds(path, "[0.1, -30000.25, 3.0]");
    free(marks.items);
}

static void assert_refused(const char *text, const char *name, const yd_bookmark *mark,
                           const char *reason) {
    const char *path = scratch_file("refused.json", text);
    yd_error error;
    assert_false(yd_bookmarks_change(path, name, mark, &error));
    assert_mentions(error.message, reason);
    yd_bytes after = load_file(path);
    assert_int_equal(after.count, strlen(text));
    assert_memory_equal(after.items, text, after.count);
    free(after.items);
}

TEST(a_file_that_is_damaged_or_newer_is_explained_and_never_changed) {
    static const char *const cases[][2] = {
        {"{\"format\": 2, \"places\": {}}", "use a newer one"},
        {"{\"format\": 1, \"gates\": []}", "expected {\"format\": 1, \"bookmarks\""},
        {"\n\n" FILE_OF(HOME ","), "refused.json:3: this is not JSON"},
        {FILE_OF(HOME ", 7"), "bookmark 2: \"name\""},
        {FILE_OF(HOME ", {\"name\": \"HOME\", \"eye\": [0, 0, 0]}"), "another is called"},
        {FILE_OF("{\"name\": \"\\u001b[2J\", \"eye\": [0, 0, 0]}"), "one line of text"},
        {FILE_OF("{\"name\": \"a\", \"eye\": [0, 1e9, 0]}"), "\"eye\" must"},
        {FILE_OF("{\"name\": \"a\", \"eye\": [0, 0, 0], \"pitch\": 91}"), "\"pitch\" must"},
        {FILE_OF("{\"name\": \"a\", \"eye\": [0, 0, 0], \"gate\": {\"base\": [0, 0.5, 0]}}"),
         "\"base\" must"},
        {FILE_OF("{\"name\": \"a\", \"eye\": [0, 0, 0], \"gate\": {\"base\": [0, 0, 0], "
                 "\"facing\": 4}}"),
         "\"facing\" must"},
    };
    for (size_t i = 0; i < YD_COUNT(cases); i++) {
        assert_refused(cases[i][0], nullptr, &(yd_bookmark){.name = "New"}, cases[i][1]);
    }
}

TEST(a_change_that_would_spoil_the_file_is_refused) {
    const char *both = FILE_OF(HOME "," PEAK);
    assert_refused(both, nullptr, &(yd_bookmark){.name = "hOME"}, "already a bookmark \"Home\"");
    assert_refused(both, "Peak", &(yd_bookmark){.name = "Home"}, "already");
    assert_refused(both, "Gone", nullptr, "no longer");
    assert_refused(both, "Peak", &(yd_bookmark){.name = "\xFF"}, "\"name\" must");
    assert_refused(both, nullptr, &(yd_bookmark){"Far", .eye = {1e7}}, "\"eye\" must");
}

TEST(every_truncation_is_refused_and_altered_bytes_are_survived) {
    static const char whole[] = FILE_OF(HOME "," PEAK);
    yd_bookmarks marks = {};
    yd_error error;
    seed_chance(8);
    for (int length = 1; length < (int)strlen(whole); length++) {
        char *text = yd_format("%.*s", length, whole);
        assert_false(yd_bookmarks_load(scratch_file("cut.json", text), &marks, &error));
        free(text);
        text = yd_format("%s", whole);
        text[length] = (char)(1 + chance(127));
        if (yd_bookmarks_load(scratch_file("cut.json", text), &marks, &error)) {
            assert_int_equal(marks.count, 2);
        }
        free(text);
    }
    free(marks.items);
}

TEST(writers_at_once_lose_nothing) {
    enum { WRITERS = 3, EACH = 12 };
    const char *path = scratch_path("shared.json");
    for (int writer = 0; writer < WRITERS; writer++) {
        if (fork() != 0) {
            continue;
        }
        bool ok = true;
        for (int i = 0; ok && i < EACH; i++) {
            yd_bookmark mark = {};
            yd_error error;
            snprintf(mark.name, sizeof mark.name, "%d of %d", i, writer);
            ok = yd_bookmarks_change(path, nullptr, &mark, &error);
        }
        _exit(!ok);
    }
    for (int status = 0; wait(&status) > 0;) {
        assert_int_equal(status, 0);
    }
    yd_bookmarks marks = load(path);
    assert_int_equal(marks.count, WRITERS * EACH);
    free(marks.items);
}

TEST(a_world_lists_only_its_assembled_gates) {
    yd_stations stations = {};
    yd_error error;
    scratch_file("yonder_gates.json",
                 "{\"format\": 1.0, \"gates\": ["
                 "{\"base\": [1.0, 2, 3], \"facing\": 2.0, \"address\": \"AB-+90A\", \"more\": 1},"
                 "{\"base\": [9, 9, 9], \"facing\": 0, \"address\": \"AAAAAAA\", "
                 "\"assembled\": false}]}");
    assert_ok(yd_listing_read_world(scratch_path(""), &stations, &error), error);
    assert_int_equal(stations.count, 1);
    assert_string_equal(stations.items[0].address, "AB-+90A");
    assert_true(yd_gate_sites_equal(&stations.items[0].site, &(yd_gate_site){{1, 2, 3}, 2}));

    scratch_file("yonder_gates.json", "{\"format\": 1, \"gates\": [{\"address\": \"ABCDEF?\"}]}");
    assert_false(yd_listing_read_world(scratch_path(""), &stations, &error));
    assert_mentions(error.message, "gate 1: \"address\"");
    assert_int_equal(stations.count, 1);
    free(stations.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_read_however_it_was_saved),
        cmocka_unit_test(a_change_keeps_all_else),
        cmocka_unit_test(a_file_that_is_damaged_or_newer_is_explained_and_never_changed),
        cmocka_unit_test(a_change_that_would_spoil_the_file_is_refused),
        cmocka_unit_test(every_truncation_is_refused_and_altered_bytes_are_survived),
        cmocka_unit_test(writers_at_once_lose_nothing),
        cmocka_unit_test(a_world_lists_only_its_assembled_gates),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
