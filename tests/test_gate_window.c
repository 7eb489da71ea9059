/* Bookmarks and their gates in the window, with real keys, as they are seen and heard. */
#include "support/ears.h"
#include "support/maps.h"
#include "support/screens.h"
#include "support/servers.h"

#include "base/numbers.h"
#include "store/bookmarks.h"
#include "view/path.h"

#include <glob.h>
#include <unistd.h>

#define SETTINGS "interface_scale = 0.5\nquality = low\nframe_cap = 12\nminimap_scale = 0.25\n"
#define SOUND(name) YD_PROJECT "/mod/yonder_gate/sounds/yonder_gate_" name ".ogg"

enum { MINIMAP_X = 282, MINIMAP_Y = 38 };

static yd_bookmarks marks;

/* A plain at y = 0, with a tree where a gate would first be tried. */
static test_node plain(int x, int y, int z, uint8_t *light) {
    *light = 15;
    if (x == -42 && z == 0 && y > 0 && y < 8) {
        return TRUNK;
    }
    return y <= 0 ? GRASS : AIR;
}

/* The user's only file of them, if they have one. */
static size_t count_saved(void) {
    glob_t found = {};
    if (glob("data/yonder/bookmarks/world-*.json", 0, nullptr, &found) == 0) {
        yd_error error;
        assert_int_equal(found.gl_pathc, 1);
        assert_ok(yd_bookmarks_load(found.gl_pathv[0], &marks, &error), error);
    }
    globfree(&found);
    return marks.count;
}

static bool is_on_minimap(int east, int north, yd_pixel colour) {
    yd_pixel shown = screen_pixel(MINIMAP_X + east, MINIMAP_Y - north);
    return memcmp(&shown, &colour, sizeof shown) == 0;
}

static const yd_pixel BOOKMARK = {0xFF, 0x5A, 0x78, 0xFF};
static const yd_pixel CONNECTED_GATE = {0x28, 0xAA, 0xFF, 0xFF};
static const yd_pixel IDLE_GATE = {0x14, 0x18, 0x1E, 0xFF};
static const yd_pixel RIM = {0xE6, 0xEA, 0xEE, 0xFF};

static bool shows_minimap(void) {
    bool found = false;
    for (int west = 27; west < 32; west++) {
        found |= is_on_minimap(-west, 0, RIM);
    }
    return found;
}

static pid_t view(const char *words) {
    WAIT_FOR(!shows_minimap());
    pid_t window = open_window(SETTINGS, words);
    WAIT_FOR(shows_minimap());
    return window;
}

static int write_world(void **state) {
    int failed = start_screen(state);
    open_ears();
    test_map map = create_map(scratch_path("world"), false);
    put_landscape(&map, plain, (int[]){-4, -1, -2}, (int[]){4, 1, 2});
    sqlite3_close(map.db);
    return failed;
}

TEST(places_are_marked_named_and_given_gates) {
    pid_t window = view("view world --plain --eye -30,4,0 --yaw 80");
    xdotool("key b n space W e s t m v space Return g");
    WAIT_FOR(count_saved() == 1 && marks.items[0].has_gate);
    const yd_gate_site *site = &marks.items[0].gate;
    assert_string_equal(marks.items[0].name, "Westmv");
    assert_true(site->base[1] == 1 && site->facing == 3 && abs(site->base[2]) < 6);
    assert_in_range(-site->base[0], 38, 41); /* in front of the tree */
    xdotool("key r W e s t Return n Return n Return Delete Escape Up Delete Delete");
    WAIT_FOR(count_saved() == 2 && strcmp(marks.items[1].name, "Place 2") == 0);
    assert_string_equal(marks.items[0].name, "West");
    quit_window(window);

    assert_int_equal(symlink("world", "link"), 0);
    window = view("view link/map.sqlite --plain --eye -22,4,8 --yaw -90");
    WAIT_FOR(is_on_minimap(-16, -16, BOOKMARK));
    xdotool("key b End Delete Delete n E a s t Return g");
    WAIT_FOR(count_saved() == 2 && marks.items[1].has_gate);
    assert_true(yd_gate_sites_equal(&marks.items[1].gate, &(yd_gate_site){{-10, 1, 8}, 1}));
    WAIT_FOR(is_on_minimap(24, 0, IDLE_GATE));
    quit_window(window);
}

/* Gives the frame at which it began. */
static size_t await_sound(size_t from, const char *path) {
    WAIT_FOR(first_sound_from(from) + EAR_RATE / 2 < frames_heard());
    size_t start = first_sound_from(from);
    assert_true(likeness(start, path) > 0.6); /* two ends that are out of step make 0.7 */
    return start;
}

static void await_silence(void) {
    WAIT_FOR(first_sound_from(frames_heard() - EAR_RATE / 10) == frames_heard());
}

static void assert_ended_at(double z, double yaw) {
    json_t *stats = json_load_file("stats", 0, nullptr);
    assert_close(json_number_value(json_array_get(json_object_get(stats, "eye"), 2)), z, 0.5);
    assert_true(remainder(json_number_value(json_object_get(stats, "yaw")) - yaw, 360) == 0);
    json_decref(stats);
}

/* In what is being recorded, so far. Each is a passage through a gate. */
static int count_cuts(const char *path_file) {
    yd_error not_yet;
    yd_path path = {};
    (void)yd_path_load(path_file, &path, &not_yet);
    int count = 0;
    for (size_t i = 1; i < path.count; i++) {
        count += path.items[i].seconds == path.items[i - 1].seconds;
    }
    free(path.items);
    return count;
}

/* The clock is stopped, so each sound is one that a key caused. */
TEST(a_gate_is_dialled_heard_flown_through_and_back_and_hung_up) {
    pid_t window = view("view world --plain --at east --yaw -150 --clock 0 --stats stats");
    xdotool("key b Home d");
    WAIT_FOR(is_on_minimap(24, 0, CONNECTED_GATE));
    size_t start = await_sound(0, SOUND("roll"));
    loudness roll = hear_between(start, start + EAR_RATE / 2);
    assert_true(roll.left > 1.3 * roll.right);

    await_silence();
    start = frames_heard();
    xdotool("key g");
    await_sound(start, SOUND("open"));

    xdotool("key b End Return F7 click 5 click 5 click 5 click 5 keydown w");
    WAIT_FOR(count_cuts("yonder-path-0001.txt") == 1);
    xdotool("keyup w keydown s");
    WAIT_FOR(count_cuts("yonder-path-0001.txt") == 2);
    xdotool("keyup s");

    await_silence();
    start = frames_heard();
    xdotool("key g");
    await_sound(start, SOUND("close"));
    quit_window(window);
    assert_ended_at(8, -90);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(places_are_marked_named_and_given_gates),
        cmocka_unit_test(a_gate_is_dialled_heard_flown_through_and_back_and_hung_up),
    };
    int failed = cmocka_run_group_tests(tests, write_world, stop_screen);
    free(marks.items);
    return failed;
}
