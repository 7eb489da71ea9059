/* Text files as people save them; and what names are taken for. */
#include "bake/manifest.h"
#include "base/files.h"
#include "base/text.h"
#include "base/writer.h"
#include "gate/listing.h"
#include "luanti/map.h"
#include "sources/colours.h"
#include "sources/guess.h"
#include "support/testing.h"
#include "view/path.h"

/* Each habit is a bit, so that they are tried in every combination. */
enum {
    CRLF = 1,
    BOM = 2,
    UTF16_LITTLE = 4,
    UTF16_BIG = 8,
    BLANK_LINES = 16,
    TRAILING_SPACES = 32,
    NO_LAST_NEWLINE = 64,
    TABS = 128,
    HABITS = 256,
};

static const char *scratch_bytes(const char *name, const void *data, size_t size) {
    const char *path = scratch_path(name);
    yd_error error;
    assert_ok(yd_write_bytes_to_file(path, data, size, &error), error);
    return path;
}

static void put_letters(yd_bytes *file, const char *letters, int habits) {
    for (; *letters; letters++) {
        uint8_t letter = habits & TABS && *letters == ' ' ? '\t' : (uint8_t)*letters;
        if (habits & (UTF16_LITTLE | UTF16_BIG)) {
            yd_write_u16(file, (size_t)letter << (habits & UTF16_LITTLE ? 8 : 0));
        } else {
            yd_write_u8(file, letter);
        }
    }
}

/* `plain` is ASCII, and ends with a newline. */
static const char *save_with(int habits, const char *name, const char *plain) {
    yd_bytes file = {};
    if (habits & (UTF16_LITTLE | UTF16_BIG)) {
        yd_write_u16(&file, habits & UTF16_LITTLE ? 0xFFFE : 0xFEFF);
    } else if (habits & BOM) {
        yd_write_text(&file, yd_string_of("\xEF\xBB\xBF"));
    }
    const char *ending = habits & CRLF ? "\r\n" : "\n";
    for (const char *at = plain; *at; at++) {
        if (*at != '\n') {
            put_letters(&file, (char[]){*at, '\0'}, habits);
            continue;
        }
        put_letters(&file, habits & TRAILING_SPACES ? "  " : "", habits);
        put_letters(&file, habits & BLANK_LINES ? ending : "", habits);
        put_letters(&file, at[1] || !(habits & NO_LAST_NEWLINE) ? ending : "", habits);
    }
    const char *path = scratch_bytes(name, file.items, file.count);
    free(file.items);
    return path;
}

static void check_conf(int habits) {
    yd_conf conf;
    yd_error error;
    save_with(habits, "mod.conf", "Name = wool\n# name = no\ndepends = a,b\n");
    assert_ok(yd_conf_load(scratch_path(""), "mod.conf", &conf, &error), error);
    assert_string_equal(yd_conf_get(&conf, "name", ""), "wool");
    assert_string_equal(yd_conf_get(&conf, "depends", ""), "a,b");
    yd_conf_destroy(&conf);
}

static void check_tables(int habits) {
    yd_error error;
    yd_colours *colours =
        yd_colours_load(save_with(habits, "colors.txt", "a:x 1 2 3\nb:y 4 5 6\n"), &error);
    assert_ok(colours, error);
    assert_memory_equal(yd_colours_look(colours, yd_string_of("a:x")).rgb, "\1\2\3", 3);
    assert_memory_equal(yd_colours_look(colours, yd_string_of("b:y")).rgb, "\4\5\6", 3);
    yd_colours_destroy(colours);

    yd_path path = {};
    const char *file = save_with(habits, "path", "1 0 0 0 0 0\n3 1 2 3 4 5\n");
    assert_ok(yd_path_load(file, &path, &error), error);
    assert_int_equal(path.count, 2);
    assert_close(path.items[1].pose.pitch, 5, 0);
    free(path.items);
}

static void check_json(int habits) {
    yd_error error;
    const char *file = save_with(habits, "manifest.json", "{\"format\": 1,\n\"gates\": [7]}\n");
    json_t *listing = yd_listing_load(file, "gates", &error);
    assert_ok(listing, error);
    assert_int_equal(json_array_size(json_object_get(listing, "gates")), 1);
    json_decref(listing);
    yd_manifest manifest = yd_manifest_open(scratch_path(""), &error);
    assert_ok(yd_manifest_close(&manifest), error);
}

TEST(every_reader_bears_every_habit) {
    for (int habits = 0; habits < HABITS; habits++) {
        check_conf(habits);
        check_tables(habits);
        check_json(habits);
    }
}

TEST(utf16_becomes_utf8) {
    static const char saved[] = "\xFF\xFE\xE9\0\xAC\x20\x3D\xD8\x00\xDE\r\0\n";
    yd_error error;
    char *loaded = yd_text_load(scratch_bytes("password", saved, sizeof saved), &error);
    assert_ok(loaded, error);
    assert_string_equal(loaded, "\u00E9\u20AC\U0001F600\n");
    free(loaded);
}

TEST(what_is_not_text_names_its_line) {
    static const yd_string files[] = {
        {"a\r\nb\0", 5},                /* a null */
        {"\xFF\xFE\n\0b", 5},           /* half a letter */
        {"\xFE\xFF\0\r\xDC\x00\0b", 8}, /* half a pair */
    };
    for (size_t i = 0; i < YD_COUNT(files); i++) {
        yd_error error;
        assert_null(yd_text_load(scratch_bytes("file", files[i].text, files[i].length), &error));
        assert_mentions(error.message, "file:2: ");
    }
}

TEST(colours_read_the_same_however_they_were_saved) {
    static const char *const files[] = {
        "a:x 1 2 3\nb:y 4 5 6 128 224\n",
        "\xEF\xBB\xBF# a comment\r\n\r\na:x 1 2 3 # another\r\nb:y 4 5 6",
        "a:x\t1\t2\t3\rb:y\t4\t5\t6\r",
        "\"A:X\",1,2,3,,\n;;;\n  b:y;4;5;6  \n",
        "a:x 9 9 9\na:x 1 2 3\nb:y 4.0 5 6\n",
    };
    for (size_t i = 0; i < YD_COUNT(files); i++) {
        yd_error error;
        yd_colours *colours = yd_colours_load(scratch_file("colors.txt", files[i]), &error);
        assert_ok(colours, error);
        assert_memory_equal(yd_colours_look(colours, yd_string_of("a:x")).rgb, "\1\2\3", 3);
        assert_memory_equal(yd_colours_look(colours, yd_string_of("b:y")).rgb, "\4\5\6", 3);
        assert_int_equal(yd_colours_look(colours, yd_string_of("default:water_source")).finish,
                         YD_WATER);
        yd_colours_destroy(colours);
    }
}

TEST(a_bad_colour_names_its_line) {
    static const char *const files[] = {"\r\na 1 2 256", "#\na 1 2", "\na 1 2 red", "\ra 1 2 0.5"};
    for (size_t i = 0; i < YD_COUNT(files); i++) {
        yd_error error;
        assert_null(yd_colours_load(scratch_file("colors.txt", files[i]), &error));
        assert_mentions(error.message, "colors.txt:2: ");
    }
}

TEST(a_path_moves_in_straight_lines) {
    const char *file = scratch_file("path", "Seconds,X,Y,Z,Yaw,Pitch\r\n1,0,10,0,0,0\r\n"
                                            "3,20,10,-8,720,-40\r\n3,5,5,5,0,0\r\n4,5,5,9,0,0\r\n");
    yd_path path = {};
    yd_error error;
    assert_ok(yd_path_load(file, &path, &error), error);
    assert_close(yd_path_duration_s(&path), 3, 0);
    yd_pose expected[] = {{{10, 10, -4}, 360, -20}, {{5, 5, 7}, 0, 0}, {{5, 5, 9}, 0, 0}};
    yd_pose found[] = {yd_path_pose(&path, 1), yd_path_pose(&path, 2.5), yd_path_pose(&path, 99)};
    assert_memory_equal(found, expected, sizeof expected);
    free(path.items);
}

TEST(a_bad_path_names_the_cause) {
    static const char *const cases[][2] = {
        {"# nothing\n", "empty"},
        {"0 0 0 0 0 0\n1,5 0 0 0 0 0\n", "path:2: expected"},
        {"1 0 0 0 0 0\n0 0 0 0 0 0\n", "path:2: time goes backwards"},
        {"0 0 nan 0 0 0\n", "path:1: y is"},
        {"0 0 0 0 0 0\n#DIV/0!,0,0,0,0,0\n", "path:2: seconds is"},
        {"0 0 0 0 0 91\n", "path:1: pitch is"},
    };
    for (size_t i = 0; i < YD_COUNT(cases); i++) {
        yd_path path = {};
        yd_error error;
        assert_false(yd_path_load(scratch_file("path", cases[i][0]), &path, &error));
        assert_mentions(error.message, cases[i][1]);
        free(path.items);
    }
}

static bool find_world(const char *settings, yd_error *error) {
    scratch_file("map.sqlite", "");
    scratch_file("world.mt", settings);
    yd_world world;
    yd_map *map = yd_world_find(scratch_path(""), &world, error)
                      ? yd_map_open(&world, nullptr, error)
                      : nullptr;
    bool found = map != nullptr;
    yd_map_close(map);
    yd_world_destroy(&world);
    return found;
}

TEST(an_unusable_backend_is_named_and_its_password_is_not) {
    yd_error error;
    assert_true(find_world("gameid = x\r\nplayer_backend = files\r\n", &error));
    assert_true(find_world("\xEF\xBB\xBF  Backend=SQLite3 \r\n", &error));
    assert_false(find_world("redis_password = secret\r\n  backend = redis\r\n", &error));
    assert_mentions(error.message, "\"redis\"");
    assert_null(strstr(error.message, "secret"));
}

TEST(names_are_classed_by_their_words) {
    static const char *const names[][12] = {
        [YD_EMPTY] = {"air", "vacuum:vacuum", "mcl_core:void", "wielded_light:14"},
        [YD_PLANT] = {"default:grass_3", "default:junglegrass", "default:dry_shrub", "flowers:rose",
                      "default:junglesapling", "default:apple", "fireflies:hidden_firefly",
                      "mcl_flowers:poppy", "default:marram_grass_1",
                      "moretrees:apple_tree_sapling"},
        [YD_LIQUID] = {"default:water_source", "default:river_water_flowing",
                       "mcl_core:lava_source"},
        [YD_LEAVES] = {"default:leaves", "default:jungleleaves", "default:pine_needles",
                       "default:blueberry_bush_leaves_with_berries", "mcl_core:spruceleaves"},
        [YD_CAP] = {"default:snow"},
        [YD_SOLID] = {"default:dirt_with_grass", "default:dry_dirt_with_dry_grass",
                      "moretrees:apple_tree_trunk", "stairs:stair_wood", "default:bush_stem",
                      "homedecor:chair", "mesecons_hydroturbine:hydro_turbine_off", "", ":"},
    };
    for (size_t kind = 0; kind < YD_COUNT(names); kind++) {
        for (const char *const *name = names[kind]; *name; name++) {
            if (yd_guess_class(yd_string_of(*name)) != kind) {
                fail_msg("%s is not of class %zu", *name, kind);
            }
        }
    }
}

TEST(guessed_colours_are_plausible) {
    yd_look grass = yd_guess_look(yd_string_of("mcl_core:dirt_with_grass"));
    yd_look water = yd_guess_look(yd_string_of("nc_terrain:water_source"));
    yd_look wool = yd_guess_look(yd_string_of("wool:red"));
    assert_true(grass.rgb[1] > grass.rgb[0] && grass.rgb[1] > grass.rgb[2]);
    assert_true(water.rgb[2] > 2 * water.rgb[0]);
    assert_true(wool.rgb[0] > 2 * wool.rgb[1]);
    assert_int_equal(yd_guess_look(yd_string_of("default:lava_source")).finish, YD_GLOWING);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_reader_bears_every_habit),
        cmocka_unit_test(utf16_becomes_utf8),
        cmocka_unit_test(what_is_not_text_names_its_line),
        cmocka_unit_test(colours_read_the_same_however_they_were_saved),
        cmocka_unit_test(a_bad_colour_names_its_line),
        cmocka_unit_test(a_path_moves_in_straight_lines),
        cmocka_unit_test(a_bad_path_names_the_cause),
        cmocka_unit_test(an_unusable_backend_is_named_and_its_password_is_not),
        cmocka_unit_test(names_are_classed_by_their_words),
        cmocka_unit_test(guessed_colours_are_plausible),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
