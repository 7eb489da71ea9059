/* What people type and save: the command line, and small files of text or JSON. */
#include "fuzz/fuzz.h"

#include "app/numbering.h"
#include "app/options.h"
#include "app/settings_file.h"
#include "base/tree.h"
#include "luanti/mods.h"
#include "luanti/texture_pack.h"
#include "map/ledger.h"
#include "serve/rules.h"
#include "serve/site_files.h"
#include "sources/colours.h"
#include "store/bookmarks.h"
#include "view/path.h"

static const char *folder_of(const char *path) {
    return as_text((yd_string){path, (size_t)(strrchr(path, '/') - path)});
}

/* Each line of the manual that calls yonder, and each option with what follows it. */
static void sow_options(void) {
    yd_bytes manual = load_file(YD_PROJECT "/docs/usage.md");
    for (yd_reader rest = yd_reader_of(yd_string_of_bytes(&manual)); yd_reader_has_more(&rest);) {
        const char *line = as_text(yd_read_until(&rest, '\n'));
        const char *call = strstr(line, "yonder ");
        const char *option = strstr(line, "`--");
        if (call) {
            seed((yd_string){call, strcspn(call, "`#")});
        } else if (option) {
            yd_bytes text = {};
            yd_write_format(&text, "yonder render seed:3 -o a.png %.*s",
                            (int)strcspn(option + 1, "`"), option + 1);
            seed_bytes(text);
        }
    }
    free(manual.items);
}

static void parse_options(yd_string input) {
    char *arguments[32] = {};
    int count = 0;
    for (yd_reader rest = yd_reader_of(input);
         count == 0 || (yd_reader_has_more(&rest) && count + 1 < (int)YD_COUNT(arguments));) {
        arguments[count++] = (char *)as_text(yd_read_until(&rest, ' '));
    }
    yd_options options;
    if (yd_options_parse(count, arguments, &options, &ignored)) {
        yd_settings settings = yd_settings_create();
        yd_options_override(&options, &settings);
        yd_settings_quality(&settings);
    }
}

static void sow_words(void) {
    static const char *const words[] = {"luanti://ada@[::1]:30001", "luanti://localhost", "0x1F",
                                        "frame-%04d.png", "-1_0_12"};
    for (size_t i = 0; i < YD_COUNT(words); i++) {
        seed_text(words[i]);
    }
}

static void parse_word(yd_string input) {
    const char *text = as_text(input);
    (void)(yd_is_address(text) && yd_address_parse(text, &(yd_address){}, &ignored));
    (void)yd_parse_seed(text, &(uint64_t){});
    yd_parse_place_name(text, YD_BLOCK_REACH, (int[3]){});
    if (yd_name_is_numbered(text)) {
        free(yd_name_with_number(text, 7));
    }
}

static void sow_settings(void) {
    yd_settings usual = yd_settings_create();
    for (yd_setting setting = 0; setting < YD_SETTING_COUNT; setting++) {
        char *value = yd_settings_text(&usual, setting);
        yd_bytes line = {};
        yd_write_format(&line, "%s = %s ; why\r\n", yd_setting_name(setting), value);
        seed_bytes(line);
        free(value);
    }
}

static void parse_settings(yd_string input) {
    as_file("yonder/settings.ini", input);
    yd_settings settings = yd_settings_load();
    yd_settings_quality(&settings);
    for (yd_setting setting = 0; setting < YD_SETTING_COUNT; setting++) {
        free(yd_settings_caption(&settings, setting));
    }
    yd_settings_step(&settings, (yd_setting)(input.length % YD_SET_TEXTURE_PACK), 1);
    (void)yd_settings_save(&settings, &ignored);
}

static void sow_world(void) {
    add_text("gameid = yard\nbackend = sqlite3\nload_mod_b = true\nnote = \"\"\"\nlong\n\"\"\"\n");
    add_bytes(load_file(YD_PROJECT "/tests/mods/thicket/mod.conf"));
    seed_text("yard\nthicket?\n");
}

static void parse_world(yd_string input) {
    yd_reader parts = yd_reader_of(input);
    const char *folder = folder_of(as_file("world/world.mt", next_part(&parts)));
    as_file("world/worldmods/a/mod.conf", next_part(&parts));
    as_file("world/worldmods/b/depends.txt", next_part(&parts));
    as_file("world/worldmods/a/init.lua", yd_string_of(""));
    as_file("world/worldmods/b/init.lua", yd_string_of(""));
    yd_world world;
    if (yd_world_find_playable(folder, &world, &ignored)) {
        yd_mod_set mods;
        (void)yd_mod_set_find(&world, YD_PROJECT "/tests/game", &mods, &ignored);
        yd_mod_set_destroy(&mods);
    }
    yd_world_destroy(&world);
}

static void sow_colours(void) { for_literals("test_text_files.c", "\n", seed_text); }

static void parse_colours(yd_string input) {
    yd_colours *colours = yd_colours_load(as_file("colors.txt", input), &ignored);
    yd_colours_look(colours, input);
    yd_colours_digest(colours);
    yd_colours_destroy(colours);
}

static void sow_paths(void) {
    for_literals("test_path.c", "\n", seed_text);
    seed_bytes(load_file(YD_PROJECT "/bench/flight.path"));
}

static void parse_path(yd_string input) {
    yd_path path = {};
    if (yd_path_load(as_file("camera.path", input), &path, &ignored)) {
        yd_path_pose(&path, yd_path_duration_s(&path) / 3);
        yd_path_smooth(&path, 2);
        yd_path_pose(&path, yd_path_duration_s(&path) / 3);
    }
    free(path.items);
}

static void sow_rules(void) {
    seed_text("yonder 1\ngoanna 1\nsaves 5.3\npredict 12ab\narea -1 -2 -3 4 5 6\n"
              "node default:water 2 0 clear\nhide default:mese\nshown default:stone\n");
}

static void parse_rules(yd_string input) {
    yd_serve_rules rules;
    if (yd_serve_rules_load(as_file("rules", input), &rules, &ignored)) {
        yd_facts_of(&rules, input);
    }
    yd_serve_rules_destroy(&rules);
}

static void sow_overrides(void) { seed_text("a:b top,special_1,align=world,scale=2 c.png # d\n"); }

static void parse_overrides(yd_string input) {
    const char *folder = folder_of(as_file("pack/override.txt", input));
    yd_texture_pack *pack = yd_texture_pack_find(folder, nullptr, &ignored);
    for (size_t i = 0; yd_texture_pack_override(pack, i); i++) {
        yd_override_apply(yd_texture_pack_override(pack, i), &(yd_node_def){});
    }
    yd_texture_pack_close(pack);
}

static void sow_ledger(void) { seed_text("00000000000000a1 00000000000000b2 0/1/-2.png\n"); }

/* It is not finished, which would remove the files that it names. */
static void parse_ledger(yd_string input) {
    yd_ledger_close(yd_ledger_open(folder_of(as_file("map/yonder-ledger.txt", input)), &ignored));
}

static void sow_listings(void) { for_literals("test_bookmarks.c", "{", seed_text); }

static void parse_listings(yd_string input) {
    const char *path = as_file("yonder_gates.json", input);
    yd_stations stations = {};
    yd_bookmarks marks = {};
    (void)yd_listing_read_world(scratch_folder(), &stations, &ignored);
    if (yd_bookmarks_load(path, &marks, &ignored) && marks.count > 0) {
        (void)yd_bookmarks_change(path, marks.items[0].name, &marks.items[0], &ignored);
    }
    free(marks.items);
    free(stations.items);
}

const fuzz_parser fuzz_parsers[] = {
    {"options", sow_options, parse_options},
    {"word", sow_words, parse_word},
    {"settings", sow_settings, parse_settings},
    {"world", sow_world, parse_world},
    {"colours", sow_colours, parse_colours},
    {"path", sow_paths, parse_path},
    {"rules", sow_rules, parse_rules},
    {"overrides", sow_overrides, parse_overrides},
    {"ledger", sow_ledger, parse_ledger},
    {"listings", sow_listings, parse_listings},
    {},
};
