/* What people type and save, and what other programs say: mostly small pieces of text or JSON. */
#include "fuzz/fuzz.h"

#include "app/launch.h"
#include "app/numbering.h"
#include "app/options.h"
#include "app/password.h"
#include "app/places.h"
#include "app/settings_file.h"
#include "base/files.h"
#include "base/tree.h"
#include "commands/picks.h"
#include "luanti/claim.h"
#include "luanti/host.h"
#include "luanti/mods.h"
#include "luanti/scratch.h"
#include "luanti/texture_pack.h"
#include "map/ledger.h"
#include "region/service.h"
#include "region/service_libcurl.h"
#include "serve/census.h"
#include "serve/edits.h"
#include "serve/goanna_files.h"
#include "serve/rules.h"
#include "serve/site_files.h"
#include "sources/cluster.h"
#include "sources/colours.h"
#include "sources/layer_nodes.h"
#include "store/bookmarks.h"
#include "store/store.h"
#include "support/maps.h"
#include "view/path.h"

#include <fcntl.h>
#include <unistd.h>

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

static void sow_names(void) {
    static const char *const names[] = {"a,b, c",
                                        "a:b,a:c, a:d,a:e",
                                        "/server_localhost_30000",
                                        "\nsecret word\n",
                                        "http://127.0.0.1:8003/assets/?a=b#c",
                                        "seed:3",
                                        "ada@[::1]:30001"};
    for (size_t i = 0; i < YD_COUNT(names); i++) {
        seed_text(names[i]);
    }
}

/* Opening a service sends nothing. */
static void parse_names(yd_string input) {
    const char *text = as_text(input);
    (void)yd_layer_nodes_parse(text, nullptr, &(yd_layer_nodes){}, &ignored);
    (void)(text[0] == '/' && yd_world_is_clients(&(yd_world){.folder = (char *)text}));
    yd_asset_service_close(yd_asset_service_open(text, 0, &ignored));

    yd_places places = {.path = yd_format("bookmarks.json")};
    YD_PUSH(places.all, (yd_place){.mark.name = "a,b"});
    YD_PUSH(places.all, (yd_place){.mark.name = "c"});
    (void)yd_places_dial_pair(&places, text, 0, &ignored);
    yd_places_close(&places);

    yd_picks picks = yd_picks_typed(text);
    yd_picks_destroy(&picks);

    yd_password password;
    (void)yd_password_get(&(yd_options){.password_path = as_file("password", input)},
                          &(yd_address){}, &password, &ignored);
    yd_password_forget(&password);
}

/* Luanti's folders */

/* Gives the folder of the user's Luanti, in a scratch home. */
static const char *move_home(yd_string minetest_conf) {
    const char *folder = folder_of(as_file("home/.minetest/minetest.conf", minetest_conf));
    setenv("HOME", folder_of(folder), true);
    setenv("XDG_DATA_HOME", folder_of(folder), true);
    return folder;
}

static void sow_game(void) {
    add_text("default_game = yard\n  max_users=3\ngroup = {\nport = 1\n");
    yd_bytes game = load_file(YD_PROJECT "/tests/game/game.conf");
    yd_write_text(&game, yd_string_of("aliases = old_game, older\ndisallowed_mapgens = v6, v7\n"
                                      "disabled_settings = !creative_mode, enable_damage\n"));
    add_bytes(game);
    seed_text("/usr/share::games");
}

static void parse_game(yd_string input) {
    yd_reader parts = yd_reader_of(input);
    const char *home = move_home(next_part(&parts));
    const char *game = folder_of(as_file("home/.minetest/games/yard/game.conf", next_part(&parts)));
    yd_game_allows_mapgen(game, "v7");
    free(yd_find_game("old", nullptr, &ignored));
    free(yd_find_default_game(&ignored));
    yd_host_desc desc = {
        .world = &(yd_world){}, .mods = &(yd_mod_set){.game_folder = (char *)game}, .account = ""};
    free(yd_host_settings(&desc, &(yd_server){}, home, &ignored));

    /* setenv would keep every value for ever. */
    char *variable = yd_format("LUANTI_GAME_PATH=%s", as_text(next_part(&parts)));
    putenv(variable);
    yd_paths folders = yd_content_folders("games", nullptr);
    yd_paths_destroy(&folders);
    unsetenv("LUANTI_GAME_PATH");
    free(variable);
}

static void sow_picks(void) {
    add_text("name = ada\nserverlist_file = favoriteservers.json\n");
    add_text("[{\"address\": \"127.0.0.1\", \"port\": 30000, \"name\": \"Caf\\u00e9\"}, "
             "{\"address\": \"::1\", \"port\": 1}]");
    add_text("gameid = yard\nworld_name = \u00c9t\u00e9 \U0001F332\n");
    add_text("127.0.0.1:30000");
    add_text("ada");
    seed_text("1700000000");
}

/* Takes a server, a player and a time. */
static void note_only_visit(yd_reader *parts) {
    static test_map file;
    if (!file.db) {
        const char *folder = folder_of(as_file("home/yonder/stores/a/empty", yd_string_of("")));
        assert_ok(yd_store_create(folder, 1, &ignored), ignored);
        char *path = yd_format("%s/store.sqlite", folder);
        sqlite3_open(path, &file.db);
        free(path);
    }
    const char *server = as_text(next_part(parts));
    const char *player = as_text(next_part(parts));
    char *sql = sqlite3_mprintf(
        "PRAGMA synchronous = OFF; DELETE FROM visits; "
        "INSERT INTO visits (server, player, account, time) VALUES (%Q, %Q, 1, %lld)",
        server, player, strtoll(as_text(next_part(parts)), nullptr, 10));
    run_sql(&file, sql);
    sqlite3_free(sql);
}

static void parse_picks(yd_string input) {
    yd_reader parts = yd_reader_of(input);
    move_home(next_part(&parts));
    as_file("home/.minetest/client/serverlist/favoriteservers.json", next_part(&parts));
    as_file("home/.minetest/worlds/a/world.mt", next_part(&parts));
    note_only_visit(&parts);
    yd_picks picks = yd_picks_find();
    for (size_t i = 0; i < picks.count; i++) {
        free(yd_pick_age(&picks.items[i]));
    }
    yd_picks_destroy(&picks);
}

/* Other processes */

static void sow_output(void) {
    seed_text("12:00:00: ERROR[Main]: ModError: Failed to load and run script from "
              "/world/worldmods/1.pack/a/init.lua:\n12:00:00: ERROR[Main]: stack traceback:\n");
    seed_text("ERROR[Main]: ServerError: PostgreSQL database error: password=word\n");
    seed_text("ERROR[Main]: The following mods could not be found: \"thicket\"\n");
    seed_text("ERROR[Main]: unsatisfied dependencies: \"a\"\nyonder_play guards the account\n");
    seed_text("yonder: there is no such world\n");
}

static void parse_output(yd_string input) {
    yd_error error;
    yd_server_explain_output(input, "/world", &error);
    free(yd_scratch_culprit(&error));

    yd_mod_set mods = {};
    YD_PUSH(mods.added,
            (yd_mod){.name = yd_format("thicket"), .folder = yd_format("mods/thicket")});
    (void)yd_host_check_mods(&mods, input, &ignored);
    yd_mod_set_destroy(&mods);

    /* We are no child of our own, so it seems to have ended. */
    const char *path = as_file("output", input);
    yd_launch_poll(&(yd_launch){.process = getpid(),
                                .messages = open(path, O_RDONLY | O_CLOEXEC),
                                .news_file = open(path, O_RDONLY | O_CLOEXEC)});
}

static void sow_process(void) {
    static const char command[] = "/usr/bin/luanti\0--world\0other\0--worldname\0world";
    seed((yd_string){command, sizeof command});
}

static void parse_process(yd_string input) {
    yd_world world = {.folder = (char[]){"/world"}, .map_path = (char[]){"/world/map.sqlite"}};
    yd_process_runs_world(folder_of(as_file("proc/1/cmdline", input)), &world);
}

/* The folder of `serve` */

static void sow_site(void) {
    add_text("1_0_2");
    yd_bytes block = encode_block(&(test_block){.version = YD_BLOCK_NEWEST_VERSION, .id_step = 1});
    add_packed(yd_string_of_bytes(&block));
    free(block.items);
    end_seed();
}

/* The input is a name and what a file holds. Such a file is put in each folder. */
static void parse_site(yd_string input) {
    yd_reader parts = yd_reader_of(input);
    yd_string name = next_part(&parts);
    yd_string content = next_part(&parts);
    const char *paths[] = {as_named_file("site/edits", name, content),
                           as_named_file("site/horizon/1/0_0", name, content),
                           as_named_file("site/horizon/3/0_0", name, content),
                           as_named_file("site/goanna/0_0", name, content)};
    yd_site site = {.horizon = (char *)folder_of(folder_of(folder_of(paths[1]))),
                    .goanna = (char *)folder_of(folder_of(paths[3]))};
    yd_census census = {};
    yd_edits edits = {};
    yd_census_of_files(&census, &site);
    yd_edits_poll(&edits, folder_of(paths[0]), 60, &census.clusters);
    yd_edits_destroy(&edits);
    yd_census_destroy(&census);

    static yd_goanna_preparer *preparer;
    if (!preparer) {
        preparer = yd_goanna_preparer_create(yd_format("%s", site.goanna),
                                             yd_cache_open(nullptr, &ignored), yd_names_create());
    }
    yd_goanna_changes changes = {};
    as_file("site/goanna/0_0/0_0_0", content);
    (void)yd_goanna_prepare(preparer, (yd_key){.level = YD_CLUSTER_LEVEL}, &changes, &ignored);
    free(changes.items);
    for (size_t i = 0; i < YD_COUNT(paths); i++) {
        unlink(paths[i]);
    }
}

/* Asset services */

static yd_reader http_replies;

/* The linker puts this in place of yd_http_run. It takes two parts: a status and a type, then a
 * body, which comes in two halves. */
// NOLINTNEXTLINE(readability-redundant-parentheses): C requires them
typeof(yd_http_run) answer_get __asm__("__wrap_yd_http_run");

yd_http_result answer_get(const yd_http_get *get) {
    char *type = nullptr;
    yd_http_result result = {.status = strtol(as_text(next_part(&http_replies)), &type, 10)};
    result.says_html = strcmp(type, " html") == 0;
    yd_string body = next_part(&http_replies);
    if (result.status == 200 && body.length > 1) {
        size_t half = body.length / 2;
        yd_bytes_append(get->body, body.text, half);
        if (get->hear(get->context)) {
            yd_bytes_append(get->body, body.text + half, body.length - half);
        }
    }
    return result;
}

static void add_http_seed(const char *body) {
    add_text("200 html");
    seed_text(body);
}

static void sow_http(void) {
    for_literals("test_layer_materials.c", "llsd", add_http_seed);
    add_text("404");
    add_text("");
    add_http_seed("<!DOCTYPE html><html><body>Welcome</body></html>");
}

static void parse_http(yd_string input) {
    static const char *const urls[] = {"http://127.0.0.1:1", "http://127.0.0.1:1/cap?key=1",
                                       "http://127.0.0.1:1/assets"};
    for (size_t i = 0; i < 2 * YD_COUNT(urls); i++) {
        yd_asset_service *service = yd_must(yd_asset_service_open(urls[i / 2], 0, &ignored));
        yd_asset_service_request request = {.kind = i % 2 ? YD_MATERIAL_ASSET : YD_TEXTURE_ASSET};
        yd_bytes asset = {};
        http_replies = yd_reader_of(input);
        yd_asset_service_get(service, &request, &asset);
        free(asset.items);
        yd_asset_service_close(service);
    }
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
    {"names", sow_names, parse_names},
    {"game", sow_game, parse_game},
    {"picks", sow_picks, parse_picks},
    {"output", sow_output, parse_output},
    {"process", sow_process, parse_process},
    {"site", sow_site, parse_site},
    {"http", sow_http, parse_http},
    {},
};
