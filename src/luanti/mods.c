/* Which mods a world runs. Their files are in mod_files.c. */
#include "luanti/mods.h"

#include "base/files.h"
#include "base/text.h"
#include "base/writer.h"
#include "luanti/install.h"

#include <strings.h>

enum { MAX_MODPACK_DEPTH = 8 };
enum { RANK_OF_LOOSE = 1, RANK_OF_INSTALLED = 2 }; /* which are added up */

static const char ENABLING[] = "load_mod_";

static void destroy_mod(yd_mod *mod) {
    free(mod->name);
    free(mod->folder);
    free(mod->needs);
}

static void destroy_mods(yd_mods *mods) {
    for (size_t i = 0; i < mods->count; i++) {
        destroy_mod(&mods->items[i]);
    }
    free(mods->items);
}

void yd_mod_set_destroy(yd_mod_set *set) {
    free(set->game_folder);
    destroy_mods(&set->of_game);
    destroy_mods(&set->added);
    free(set->missing.items);
    free(set->stranded.items);
    *set = (yd_mod_set){};
}

static yd_mod *find_mod(const yd_mods *mods, const char *name) {
    for (size_t i = 0; i < mods->count; i++) {
        if (strcasecmp(mods->items[i].name, name) == 0) {
            return &mods->items[i];
        }
    }
    return nullptr;
}

static void remove_mod(yd_mods *mods, yd_mod *mod) {
    destroy_mod(mod);
    mods->count--;
    for (; mod != &mods->items[mods->count]; mod++) {
        mod[0] = mod[1];
    }
}

/* Appends to a list in words, unless it is there. */
static void note_name(yd_bytes *list, const char *name) {
    for (yd_reader names = yd_reader_of(yd_string_of_bytes(list)); yd_reader_has_more(&names);) {
        if (yd_string_is(yd_read_until(&names, ','), name)) {
            return;
        }
        yd_read_u8(&names);
    }
    yd_write_text(list, yd_string_of(list->count ? ", " : ""));
    yd_write_text(list, yd_string_of(name));
}

/* Listing */

/* In depends.txt, a question mark follows what is optional. */
static bool add_old_need(void *context, const yd_line *line, yd_error *) {
    if (line->field_count == 1 && !strchr(line->fields[0], '?')) {
        note_name(context, line->fields[0]);
    }
    return true;
}

static char *read_needs(const char *folder, const yd_conf *conf) {
    if (yd_conf_get(conf, "depends", yd_conf_get(conf, "optional_depends", nullptr))) {
        return yd_format("%s", yd_conf_get(conf, "depends", ""));
    }
    char *path = yd_format("%s/depends.txt", folder);
    yd_bytes list = {};
    yd_error ignored;
    (void)yd_text_visit_lines(path, add_old_need, &list, &ignored);
    char *needs = yd_string_copy(yd_string_of_bytes(&list));
    free(list.items);
    free(path);
    return needs;
}

/* Luanti refuses any other name, and for us it becomes that of a folder. */
static bool is_mod_name(const char *name) {
    return name[0] && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")];
}

static void add_mod(yd_mods *mods, const char *folder, int rank) {
    yd_conf conf;
    yd_error ignored; /* the server will have its say on such a file */
    (void)yd_conf_load(folder, "mod.conf", &conf, &ignored);
    const char *name = yd_conf_get(&conf, "name", basename(folder));
    if (is_mod_name(name)) {
        yd_mod mod = {yd_format("%s", name), yd_format("%s", folder), read_needs(folder, &conf),
                      rank};
        YD_PUSH(*mods, mod);
    }
    yd_conf_destroy(&conf);
}

static void list_mods(const char *folder, int depth, yd_mods *mods) {
    yd_paths paths = depth < MAX_MODPACK_DEPTH ? yd_list_folder(folder) : (yd_paths){};
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (yd_folder_holds(path, "modpack.conf") || yd_folder_holds(path, "modpack.txt")) {
            list_mods(path, depth + 1, mods);
        } else if (yd_folder_holds(path, "init.lua")) {
            add_mod(mods, path, depth == 0 ? RANK_OF_LOOSE : 0);
        }
    }
    yd_paths_destroy(&paths);
}

static yd_mods list_mods_in(const char *folder, const char *name) {
    char *path = yd_format("%s/%s", folder, name);
    yd_mods mods = {};
    list_mods(path, 0, &mods);
    free(path);
    return mods;
}

static yd_mods list_installed(const yd_world *world) {
    yd_paths folders = yd_content_folders("mods", world->folder);
    yd_mods mods = {};
    for (size_t i = 0; i < folders.count; i++) {
        list_mods(folders.items[i], 0, &mods);
    }
    yd_paths_destroy(&folders);
    return mods;
}

/* Choosing */

static void add_copy(yd_mods *mods, const yd_mod *mod, int more_rank) {
    yd_mod *earlier = find_mod(mods, mod->name);
    if (earlier) {
        remove_mod(mods, earlier);
    }
    yd_mod copy = {yd_format("%s", mod->name), yd_format("%s", mod->folder),
                   yd_format("%s", mod->needs), mod->rank + more_rank};
    YD_PUSH(*mods, copy);
}

static bool is_off(const char *value) {
    static const char *const words[] = {"", "false", "nil", "no", "0"};
    for (size_t i = 0; i < YD_COUNT(words); i++) {
        if (strcasecmp(value, words[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* The value is "true", or tells one of several with that name by its place: "mods/pack/name". */
static const yd_mod *choose(const yd_mods *installed, const char *name, const char *value) {
    const char *place = strchr(value, '/');
    for (size_t i = 0; place && i < installed->count; i++) {
        const yd_mod *mod = &installed->items[i];
        size_t length = strlen(mod->folder);
        if (strcasecmp(mod->name, name) == 0 && length >= strlen(place) &&
            strcmp(mod->folder + length - strlen(place), place) == 0) {
            return mod;
        }
    }
    return find_mod(installed, name);
}

static bool has_mod(const yd_mod_set *set, const char *name) {
    return find_mod(&set->of_game, name) || find_mod(&set->added, name);
}

static void add_enabled(const yd_world *world, yd_mod_set *set) {
    const yd_conf *settings = &world->settings;
    yd_mods installed = {};
    bool listed = false;
    for (size_t i = 0; i < settings->entries.count; i++) {
        yd_conf_entry entry = settings->entries.items[i];
        if (strncasecmp(entry.key, ENABLING, strlen(ENABLING)) != 0 || is_off(entry.value) ||
            entry.value != yd_conf_get(settings, entry.key, nullptr)) {
            continue;
        }
        installed = listed ? installed : list_installed(world);
        listed = true;
        const char *name = entry.key + strlen(ENABLING);
        const yd_mod *mod = choose(&installed, name, entry.value);
        if (mod) {
            add_copy(&set->added, mod, RANK_OF_INSTALLED);
        } else if (!has_mod(set, name)) {
            note_name(&set->missing, name);
        }
    }
    destroy_mods(&installed);
}

/* Notes what it lacks in `lacking`, unless that is null. */
static bool lacks_any(const yd_mod_set *set, const yd_mod *mod, yd_bytes *lacking) {
    char *needs = yd_format("%s", mod->needs);
    bool lacks = false;
    for (char *rest = needs; rest;) {
        const char *name = strsep(&rest, ", \t");
        if (name[0] && !has_mod(set, name)) {
            lacks = true;
            if (lacking) {
                note_name(lacking, name);
            }
        }
    }
    free(needs);
    return lacks;
}

/* A server would refuse to start with them. */
static void drop_stranded(yd_mod_set *set) {
    for (size_t before = SIZE_MAX; set->added.count < before;) {
        before = set->added.count;
        for (size_t i = before; i > 0; i--) {
            yd_mod *mod = &set->added.items[i - 1];
            if (lacks_any(set, mod, nullptr)) {
                note_name(&set->stranded, mod->name);
                remove_mod(&set->added, mod);
            }
        }
    }
}

bool yd_mod_set_drop(yd_mod_set *set, const char *name) {
    yd_mod *mod = find_mod(&set->added, name);
    if (mod) {
        remove_mod(&set->added, mod);
        drop_stranded(set);
    }
    return mod != nullptr;
}

static char *find_own_game(const yd_world *world, yd_error *error) {
    if (!world->folder) {
        return yd_find_default_game(error);
    }
    if (yd_folder_holds(world->folder, "game/mods")) {
        return yd_format("%s/game", world->folder);
    }
    bool is_ancient = !yd_folder_holds(world->folder, "world.mt") &&
                      yd_folder_holds(world->folder, "map_meta.txt");
    const char *id = yd_conf_get(&world->settings, "gameid", is_ancient ? "minetest" : "");
    if (!id[0]) {
        yd_error_set(error, "the world names no game: give one with --game");
        return nullptr;
    }
    return yd_find_game(id, world->folder, error);
}

static int compare_mods(const void *a, const void *b) {
    const yd_mod *first = a;
    const yd_mod *second = b;
    return first->rank != second->rank ? first->rank - second->rank
                                       : strcmp(first->folder, second->folder);
}

bool yd_mod_set_find(const yd_world *world, const char *game, yd_mod_set *set, yd_error *error) {
    *set = (yd_mod_set){
        .game_folder =
            game ? yd_find_game(game, world->folder, error) : find_own_game(world, error),
    };
    if (!set->game_folder) {
        return false;
    }
    set->of_game = list_mods_in(set->game_folder, "mods");
    yd_mods own = world->folder ? list_mods_in(world->folder, "worldmods") : (yd_mods){};
    for (size_t i = 0; i < own.count; i++) {
        add_copy(&set->added, &own.items[i], 0);
    }
    destroy_mods(&own);
    add_enabled(world, set);
    if (set->added.count > 1) {
        qsort(set->added.items, set->added.count, sizeof(yd_mod), compare_mods);
    }
    for (size_t i = 0; i < set->added.count; i++) {
        lacks_any(set, &set->added.items[i], &set->missing);
    }
    drop_stranded(set);
    return true;
}
