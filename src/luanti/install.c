#include "luanti/install.h"

#include "base/files.h"
#include "luanti/conf.h"
#include "luanti/flatpak.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

static const char *const user_homes[] = {
    ".minetest",
    ".luanti",
    ".var/app/org.luanti.luanti/.minetest", /* Flatpak's */
    ".var/app/net.minetest.Minetest/.minetest",
    "snap/luanti/current", /* Snap's, as one version or another has it */
    "snap/luanti/current/.minetest",
    "snap/minetest/current",
    "snap/minetest/current/.minetest",
};
static const char *const shared_homes[] = {"share/luanti", "share/minetest", "share/games/luanti",
                                           "share/games/minetest"};

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

/* Adds "above/name" without its links, if that is a folder and is new. */
static void add_folder(yd_paths *folders, const char *above, const char *name) {
    char *path = yd_format("%s/%s", above, name);
    char *real = above[0] && yd_path_is_folder(path) ? realpath(path, nullptr) : nullptr;
    free(path);
    bool is_new = real != nullptr;
    for (size_t i = 0; is_new && i < folders->count; i++) {
        is_new = strcmp(folders->items[i], real) != 0;
    }
    if (is_new) {
        YD_PUSH(*folders, real);
    } else {
        free(real);
    }
}

static void add_listed(yd_paths *folders, const char *list) {
    char *copy = yd_format("%s", list);
    for (char *rest = copy; rest;) {
        add_folder(folders, strsep(&rest, ":"), ".");
    }
    free(copy);
}

/* The program */

static bool is_program(const char *path) {
    return access(path, X_OK) == 0 && !yd_path_is_folder(path);
}

static char *find_program(const char *name) {
    if (strchr(name, '/')) {
        /* A link is kept where it can be, since a program may go by the name that it is run as. */
        char *path = name[0] == '/' ? yd_format("%s", name) : realpath(name, nullptr);
        if (path && is_program(path)) {
            return path;
        }
        free(path);
        return nullptr;
    }
    char *list = yd_format("%s:/usr/games", variable("PATH"));
    char *found = nullptr;
    for (char *rest = list; rest && !found;) {
        char *path = yd_format("%s/%s", strsep(&rest, ":"), name);
        found = path[0] == '/' && is_program(path) ? yd_format("%s", path) : nullptr;
        free(path);
    }
    free(list);
    return found;
}

/* "/usr" for "/usr/games/luanti". */
static char *prefix_of(const char *program) {
    char *real = realpath(program, nullptr);
    char *folder = yd_parent_folder(real ? real : program);
    char *prefix = yd_parent_folder(folder);
    free(folder);
    free(real);
    return prefix;
}

bool yd_luanti_program_find(yd_luanti_program *program, yd_error *error) {
    static const char *const names[] = {"luantiserver", "minetestserver", "luanti", "minetest"};
    const char *chosen = variable("LUANTI_SERVER");
    const char *id = yd_flatpak_named(chosen);
    *program = (yd_luanti_program){.path = chosen[0] && !id ? find_program(chosen) : nullptr};
    for (size_t i = 0; !chosen[0] && !program->path && i < YD_COUNT(names); i++) {
        program->path = find_program(names[i]);
    }
    if (!program->path && (id || !chosen[0])) {
        program->flatpak = find_program("flatpak");
    }
    if (program->flatpak) {
        yd_flatpak_find(id, program);
    }
    if (!program->path) {
        return chosen[0] ? yd_fail(error,
                                   "Luanti is missing: LUANTI_SERVER names %s, which is no "
                                   "program",
                                   chosen)
                         : yd_fail(error, "Luanti is missing: install it, or name its program in "
                                          "LUANTI_SERVER");
    }
    const char *name = basename(program->path);
    program->is_client =
        program->flatpak_id || strcmp(name, "luanti") == 0 || strcmp(name, "minetest") == 0;
    char *prefix = prefix_of(program->path);
    program->portable =
        yd_folder_holds(prefix, "builtin/init.lua") ? yd_format("%s", prefix) : nullptr;
    free(prefix);
    return true;
}

void yd_luanti_program_destroy(yd_luanti_program *program) {
    free(program->path);
    free(program->portable);
    free(program->flatpak);
    *program = (yd_luanti_program){};
}

/* Folders */

static void add_shared_homes(yd_paths *homes, const char *prefix) {
    for (size_t i = 0; i < YD_COUNT(shared_homes); i++) {
        add_folder(homes, prefix, shared_homes[i]);
    }
}

static void add_homes_of_program(yd_paths *homes) {
    yd_luanti_program program;
    yd_error ignored;
    if (yd_luanti_program_find(&program, &ignored)) {
        char *prefix = prefix_of(program.path);
        add_folder(homes, program.portable ? program.portable : "", ".");
        add_shared_homes(homes, prefix);
        free(prefix);
    }
    yd_luanti_program_destroy(&program);
}

static yd_paths find_homes(const char *world_folder) {
    yd_paths homes = {};
    char *worlds = yd_parent_folder(world_folder ? world_folder : "");
    add_folder(&homes, strcmp(basename(worlds), "worlds") == 0 ? worlds : "", "..");
    free(worlds);
    add_folder(&homes, variable("LUANTI_USER_PATH"), ".");
    add_folder(&homes, variable("MINETEST_USER_PATH"), ".");
    for (size_t i = 0; i < YD_COUNT(user_homes); i++) {
        add_folder(&homes, variable("HOME"), user_homes[i]);
    }
    add_homes_of_program(&homes);
    add_shared_homes(&homes, "/usr/local");
    add_shared_homes(&homes, "/usr");
    return homes;
}

char *yd_find_user_home(const char *world_folder) {
    yd_paths homes = find_homes(world_folder);
    char *found = nullptr;
    for (size_t i = 0; !found && i < homes.count; i++) {
        bool is_used = yd_folder_holds(homes.items[i], "minetest.conf");
        found = is_used ? yd_format("%s", homes.items[i]) : nullptr;
    }
    yd_paths_destroy(&homes);
    return found;
}

yd_paths yd_content_folders(const char *kind, const char *world_folder) {
    yd_paths folders = {};
    if (strcmp(kind, "games") == 0) {
        add_listed(&folders, variable("LUANTI_GAME_PATH"));
        add_listed(&folders, variable("MINETEST_GAME_PATH"));
        add_listed(&folders, variable("MINETEST_SUBGAME_PATH"));
    } else if (strcmp(kind, "mods") == 0) {
        add_listed(&folders, variable("LUANTI_MOD_PATH"));
        add_listed(&folders, variable("MINETEST_MOD_PATH"));
    } else if (strcmp(kind, "worlds") == 0) {
        add_listed(&folders, variable("LUANTI_WORLD_PATH"));
        add_listed(&folders, variable("MINETEST_WORLD_PATH"));
    }
    yd_paths homes = find_homes(world_folder);
    for (size_t i = 0; i < homes.count; i++) {
        add_folder(&folders, homes.items[i], kind);
    }
    yd_paths_destroy(&homes);
    return folders;
}

/* Games and texture packs */

typedef bool content_test(const char *path, const char *name);

static char *find_content(const char *kind, const char *world_folder, content_test *matches,
                          const char *name) {
    yd_paths folders = yd_content_folders(kind, world_folder);
    char *found = nullptr;
    for (size_t i = 0; !found && i < folders.count; i++) {
        yd_paths paths = yd_list_folder(folders.items[i]);
        for (size_t k = 0; !found && k < paths.count; k++) {
            found = matches(paths.items[k], name) ? yd_format("%s", paths.items[k]) : nullptr;
        }
        yd_paths_destroy(&paths);
    }
    yd_paths_destroy(&folders);
    return found;
}

static bool is_game(const char *path) { return yd_folder_holds(path, "game.conf"); }

/* "minetest" and "minetest_game" are one game. */
static size_t id_length(const char *id) {
    size_t length = strlen(id);
    size_t ending = strlen("_game");
    return length > ending && strcasecmp(id + length - ending, "_game") == 0 ? length - ending
                                                                             : length;
}

static bool is_same_id(const char *a, const char *b) {
    return id_length(a) == id_length(b) && strncasecmp(a, b, id_length(a)) == 0;
}

static bool has_id(const char *path, const char *id) {
    return is_same_id(basename(path), id) && is_game(path);
}

/* `otherwise` stands in for a list that game.conf lacks. */
static bool game_lists(const char *path, const char *key, const char *otherwise, const char *id) {
    yd_conf conf;
    yd_error ignored;
    (void)yd_conf_load(path, "game.conf", &conf, &ignored);
    const char *text = yd_conf_get(&conf, key, "");
    char *list = yd_format("%s", text[0] ? text : otherwise);
    bool found = false;
    for (char *rest = list; rest && !found;) {
        found = is_same_id(strsep(&rest, ", \t"), id);
    }
    free(list);
    yd_conf_destroy(&conf);
    return found;
}

/* A game that has been renamed lists its old ids. */
static bool had_id(const char *path, const char *id) { return game_lists(path, "aliases", "", id); }

bool yd_game_allows_mapgen(const char *game_folder, const char *mapgen) {
    return game_lists(game_folder, "allowed_mapgens", mapgen, mapgen) &&
           !game_lists(game_folder, "disallowed_mapgens", "", mapgen);
}

char *yd_find_game(const char *name, const char *world_folder, yd_error *error) {
    char *found = find_content("games", world_folder, has_id, name);
    found = found || !name[0] ? found : find_content("games", world_folder, had_id, name);
    found = found || !is_game(name) ? found : realpath(name, nullptr);
    if (!found && yd_path_is_folder(name)) {
        yd_error_set(error, "%s is not a game: it has no game.conf", name);
    } else if (!found) {
        yd_error_set(error, "the game %s is missing: install it, or give its folder with --game",
                     name);
    }
    return found;
}

static bool is_for_playing(const char *path, const char *) {
    return is_game(path) && !is_same_id(basename(path), "devtest");
}

/* That of the user's minetest.conf, or else Minetest Game, or else any. */
char *yd_find_default_game(yd_error *error) {
    char *home = yd_find_user_home(nullptr);
    yd_conf conf = {};
    if (home) {
        yd_error ignored;
        (void)yd_conf_load(home, "minetest.conf", &conf, &ignored);
    }
    char *found = find_content("games", nullptr, has_id, yd_conf_get(&conf, "default_game", ""));
    found = found ? found : find_content("games", nullptr, has_id, "minetest_game");
    found = found ? found : find_content("games", nullptr, is_for_playing, "");
    if (!found) {
        yd_error_set(error, "no game is installed: install one, or give its folder with --game");
    }
    yd_conf_destroy(&conf);
    free(home);
    return found;
}

static bool is_folder_named(const char *path, const char *name) {
    return strcasecmp(basename(path), name) == 0 && yd_path_is_folder(path);
}

char *yd_find_texture_pack(const char *name, const char *world_folder, yd_error *error) {
    char *found = yd_path_is_folder(name)
                      ? realpath(name, nullptr)
                      : find_content("textures", world_folder, is_folder_named, name);
    if (!found && yd_path_exists(name)) {
        yd_error_set(error, "%s: a texture pack is a folder, and this is a file; unpack it first",
                     name);
    } else if (!found) {
        yd_error_set(error,
                     "%s: there is no such folder, and no such texture pack in Luanti's "
                     "textures folders; check the name",
                     name);
    }
    return found;
}

char *yd_find_base_textures(void) {
    char *base = find_content("textures", nullptr, is_folder_named, "base");
    char *pack = base ? yd_format("%s/pack", base) : nullptr;
    free(base);
    return pack;
}
