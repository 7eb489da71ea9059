#include "base/files.h"
#include "base/text.h"
#include "base/writer.h"
#include "luanti/host.h"

/* The user's own lines may change these. */
static const char defaults[] = "yonder_far_distance = 65536\n"
                               "yonder_gates = true\n";

/* A single player's game checks for no cheats. */
static const char demands[] = "enable_mod_channels = true\n"
                              "yonder_far_rendering = true\n"
                              "yonder_far_privilege =\n"
                              "disable_anticheat = true\n"
                              "max_users = 1\n"
                              "yonder_play_account = %s\n";

/* What a game's `disabled_settings` makes of a mode: "false", "true" if it has a "!", or null. */
static const char *forced_mode(const yd_conf *game, const char *mode) {
    char *list = yd_format("%s", yd_conf_get(game, "disabled_settings", ""));
    const char *value = nullptr;
    for (char *rest = list; rest;) {
        const char *word = strsep(&rest, ", \t");
        if (strcmp(word + (word[0] == '!'), mode) == 0) {
            value = word[0] == '!' ? "true" : "false";
        }
    }
    free(list);
    return value;
}

/* It is Luanti's menu that applies these, so a server would not. */
static void write_modes(const yd_host_desc *desc, yd_bytes *out) {
    static const char *const modes[] = {"creative_mode", "enable_damage"};
    yd_conf game;
    yd_error ignored; /* Luanti will complain of it */
    (void)yd_conf_load(desc->mods->game_folder, "game.conf", &game, &ignored);
    for (size_t i = 0; i < YD_COUNT(modes); i++) {
        const char *value = forced_mode(&game, modes[i]);
        value = value ? value : yd_conf_get(&desc->world->settings, modes[i], "");
        if (value[0]) {
            yd_write_format(out, "%s = %s\n", modes[i], value);
        }
    }
    yd_conf_destroy(&game);
}

/* `settings` has a line break before each key, and a space after it. */
static bool sets_one_of(yd_string line, const char *settings) {
    char *copy = yd_string_copy(line);
    const char *key = copy + strspn(copy, " \t\v\f");
    char *sought = yd_format("\n%.*s ", (int)strcspn(key, "= \t\v\f"), key);
    bool found = strstr(settings, sought) != nullptr;
    free(sought);
    free(copy);
    return found;
}

/* The last value of a key counts, but ours cannot simply come last: a bracket or a quotation that
 * the user has left open would swallow them. */
static bool write_all_but(const char *home, const char *ours, yd_bytes *out, yd_error *error) {
    char *path = yd_format("%s/minetest.conf", home);
    char *text = yd_text_load(path, error);
    bool ok = text != nullptr;
    for (yd_reader lines = yd_reader_of(yd_string_of(ok ? text : ""));
         yd_reader_has_more(&lines);) {
        yd_string line = yd_read_until(&lines, '\n');
        if (!sets_one_of(line, ours)) {
            yd_write_text(out, line);
            yd_write_u8(out, '\n');
        }
    }
    yd_write_text(out, yd_string_of("}\n")); /* an open bracket stops a server, but not the game */
    free(text);
    free(path);
    return ok;
}

char *yd_host_settings(const yd_host_desc *desc, const yd_server *server, const char *home,
                       yd_error *error) {
    yd_bytes all = {};
    char *privacy = yd_server_private_settings(server);
    yd_write_format(&all, "\n%s", privacy);
    yd_write_format(&all, demands, desc->account);
    write_modes(desc, &all);
    char *ours = yd_string_copy(yd_string_of_bytes(&all));
    yd_write_text(&all, yd_string_of(defaults));
    bool ok = !home || write_all_but(home, ours, &all, error);
    char *text = ok ? yd_string_copy(yd_string_of_bytes(&all)) : nullptr;
    free(ours);
    free(privacy);
    free(all.items);
    return text;
}
