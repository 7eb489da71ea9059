/* In the cache's folder games/, each set of mods has KEY.assets, and with each map_meta.txt it has
 * KEY.recipe, or if it failed, KEY.failed with the reason. Whoever holds the lock on that folder
 * may write there, and use its scratch/. */
#include "sources/game_facts.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/writer.h"
#include "luanti/conf.h"
#include "luanti/scratch.h"
#include "play/keepsake.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    ASSETS_VERSION = 1, /* raise this with any change to what a scratch server is told or asked */
    MAX_KEPT_FILES = 64,
    MAX_FAILING_MODS = 8,
    MAX_RECIPE_MIB = 65,  /* with its checksum */
    AMPLE_ROOM_MIB = 256, /* for a scratch server */
    FAILURE_KEPT_S = 24 * 60 * 60,
};

typedef struct search {
    const yd_game_facts_desc *desc;
    yd_game_facts found;
    yd_luanti_program program;
    yd_mod_set mods;
    char *folder;       /* games/ */
    char *map_settings; /* null if the world has none that can be read */
    char *assets_path, *recipe_path, *failure_path;
} search;

/* The cache */

/* 0 if there is no such file. */
static int64_t time_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtim.tv_sec : 0;
}

static void name_file(const search *state, char **path, uint64_t key, const char *suffix) {
    free(*path);
    *path = yd_format("%s/%016" PRIx64 ".%s", state->folder, key, suffix);
}

static bool name_files(search *state, yd_error *error) {
    const char *program = state->program.path;
    uint64_t facts[] = {0, ASSETS_VERSION, yd_file_size(program), (uint64_t)time_of(program)};
    if (!yd_mod_set_fingerprint(&state->mods, &facts[0], error)) {
        return false;
    }
    uint64_t key = XXH3_64bits(facts, sizeof facts);
    /* One world's broken map_meta.txt is not held against the others, nor a recipe against assets.
     */
    const char *own = state->map_settings ? state->map_settings : "";
    uint64_t world_key = XXH3_64bits_withSeed(own, strlen(own), key);
    world_key ^= state->desc->wants_recipe ? yd_scratch_recipe_version() : 0;
    name_file(state, &state->assets_path, key, "assets");
    name_file(state, &state->recipe_path, world_key, "recipe");
    name_file(state, &state->failure_path, world_key, "failed");
    return true;
}

static bool lacks_assets(const search *state) {
    return state->desc->wants_assets && !state->found.assets;
}

static bool lacks_recipe(const search *state) {
    return state->desc->wants_recipe && !state->found.recipe;
}

/* A recipe is followed by a line with its checksum: with one digit changed it would still parse. */
static char *checksum_line(yd_string text) {
    return yd_format("\n%016" PRIx64 "\n", XXH3_64bits(text.text, text.length));
}

static yd_recipe *load_recipe(const char *path) {
    enum { LINE_BYTES = 18 };
    yd_bytes file = {};
    yd_error ignored;
    yd_recipe *recipe = nullptr;
    if (yd_read_file(path, MAX_RECIPE_MIB, &file, &ignored) && file.count > LINE_BYTES) {
        yd_string text = {(const char *)file.items, file.count - LINE_BYTES};
        char *line = checksum_line(text);
        if (memcmp(line, text.text + text.length, LINE_BYTES) == 0) {
            recipe = yd_recipe_parse(text, path, &ignored);
        }
        free(line);
    }
    free(file.items);
    return recipe;
}

static bool save_recipe(const char *path, yd_bytes *text, yd_error *error) {
    char *line = checksum_line(yd_string_of_bytes(text));
    yd_write_text(text, yd_string_of(line));
    free(line);
    return yd_write_bytes_to_file(path, text->items, text->count, error);
}

/* True if nothing is lacking after this. */
static bool recall(search *state) {
    if (lacks_assets(state)) {
        state->found.assets = yd_assets_open(state->assets_path, state->desc->pack);
        utimensat(AT_FDCWD, state->assets_path, nullptr, 0);
    }
    if (lacks_recipe(state)) {
        state->found.recipe = load_recipe(state->recipe_path);
        utimensat(AT_FDCWD, state->recipe_path, nullptr, 0);
    }
    return !lacks_assets(state) && !lacks_recipe(state);
}

static bool recall_failure(const search *state, yd_error *error) {
    bool recent = llabs(time(nullptr) - time_of(state->failure_path)) < FAILURE_KEPT_S;
    char *reason =
        recent && !state->desc->tries_again ? yd_text_load(state->failure_path, error) : nullptr;
    bool recalled = reason && reason[0];
    if (recalled) {
        yd_error_set(error, "%s (at an earlier try; `yonder index` tries again)", reason);
    }
    free(reason);
    return recalled;
}

static int compare_times(const void *a, const void *b) {
    int64_t first = time_of(*(char *const *)a);
    int64_t second = time_of(*(char *const *)b);
    return YD_COMPARE(second, first);
}

/* Each edit of a mod leaves a file behind. Those that were used longest ago go. */
static void make_room(const char *folder) {
    yd_paths paths = yd_list_folder(folder);
    if (paths.count >= MAX_KEPT_FILES) {
        qsort(paths.items, paths.count, sizeof *paths.items, compare_times);
    }
    for (size_t i = MAX_KEPT_FILES - 1; i < paths.count; i++) {
        unlink(paths.items[i]);
    }
    yd_paths_destroy(&paths);
}

/* The server */

static bool fetch_assets(search *state, const yd_server *server, yd_error *error) {
    yd_address address = {.host = "127.0.0.1", .port = server->port};
    snprintf(address.player, sizeof address.player, "%s", YD_SCRATCH_PLAYER);
    yd_error cause;
    state->found.assets =
        yd_fetch_assets(&address, server->password, state->assets_path, state->desc->pack, &cause);
    return state->found.assets || yd_fail(error, "Luanti started, but then: %s", cause.message);
}

static bool fetch_recipe(search *state, const yd_scratch_desc *desc, const yd_server *server,
                         yd_error *error) {
    yd_bytes text = {};
    if (yd_scratch_await_recipe(desc, server, &text, error)) {
        state->found.recipe =
            yd_recipe_parse(yd_string_of_bytes(&text), "the mapgen's recipe", error);
    }
    bool ok = state->found.recipe && save_recipe(state->recipe_path, &text, error);
    free(text.items);
    return ok;
}

static bool ask_server(search *state, yd_error *error) {
    char *folder = yd_format("%s/scratch", state->folder);
    yd_scratch_desc desc = {&state->program, &state->mods, state->map_settings, folder,
                            lacks_recipe(state)};
    yd_server server;
    bool ok = yd_scratch_start(&desc, &server, error) &&
              (!lacks_assets(state) || fetch_assets(state, &server, error)) &&
              (!lacks_recipe(state) || fetch_recipe(state, &desc, &server, error));
    yd_server_destroy(&server);
    free(folder);
    return ok;
}

/* Luanti has many ways of failing on a full disk, and none is the game's fault. */
static bool is_short_of_room(const char *folder) {
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 && disk.f_bavail * disk.f_frsize < AMPLE_ROOM_MIB * YD_MIB;
}

static bool make_facts(search *state, yd_error *error) {
    if (recall(state)) { /* another Yonder has done it while we waited for the lock */
        return true;
    }
    if (recall_failure(state, error)) {
        return false;
    }
    yd_log("%s: asking Luanti %s, which is done once for each set of mods", state->desc->subject,
           lacks_recipe(state) ? "what its game generates" : "how its game looks");
    make_room(state->folder);
    unlink(state->failure_path);
    bool ok = ask_server(state, error);
    if (!ok && !is_short_of_room(state->folder)) {
        yd_error ignored;
        (void)yd_write_bytes_to_file(state->failure_path, error->message, strlen(error->message),
                                     &ignored);
    }
    return ok;
}

static bool make_under_lock(search *state, yd_error *error) {
    int lock = open(state->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = lock >= 0 && flock(lock, LOCK_EX) == 0
                  ? make_facts(state, error)
                  : yd_fail(error, "%s: cannot lock: %s", state->folder, strerror(errno));
    if (lock >= 0) {
        close(lock);
    }
    return ok;
}

static bool get_facts(search *state, yd_error *error) {
    bool ok = name_files(state, error) && (recall(state) || make_under_lock(state, error));
    if (!ok) {
        yd_assets_destroy(state->found.assets);
        yd_recipe_destroy(state->found.recipe);
        state->found = (yd_game_facts){};
    }
    return ok;
}

/* Mods that are left out */

/* Many a server's mod fails only here, where it is not trusted and has none of its settings. */
static bool drop_culprit(search *state, const yd_error *error) {
    char *name = yd_scratch_culprit(error);
    bool dropped = name && yd_mod_set_drop(&state->mods, name);
    if (dropped) {
        yd_log("%s: going on without the mod %s: %s", state->desc->subject, name, error->message);
    }
    free(name);
    return dropped;
}

static void tell_of_absent(const search *state) {
    const char *world = state->desc->subject;
    yd_string missing = yd_string_of_bytes(&state->mods.missing);
    yd_string stranded = yd_string_of_bytes(&state->mods.stranded);
    if (missing.length > 0) {
        yd_log("%s: going on without these mods, which are missing: %.*s%s%.*s", world,
               YD_SHOWN(missing), stranded.length ? "; and these, which need others: " : "",
               YD_SHOWN(stranded));
    } else if (stranded.length > 0) {
        yd_log("%s: going on without these mods, which need others: %.*s", world,
               YD_SHOWN(stranded));
    }
}

/* Without them, Luanti would choose a new seed. */
static bool load_map_settings(search *state, yd_error *error) {
    char *path = yd_format("%s/map_meta.txt", state->desc->world->folder);
    state->map_settings = yd_text_load(path, error);
    free(path);
    bool is_whole = state->map_settings && strstr(state->map_settings, "[end_of_params]");
    return is_whole || !state->desc->wants_recipe ||
           yd_fail(error, "its map_meta.txt, which holds its seed, is missing or cut short");
}

static bool prepare(search *state, yd_error *error) {
    const yd_game_facts_desc *desc = state->desc;
    if (!yd_luanti_program_find(&state->program, error) ||
        !yd_mod_set_find(desc->world, desc->game, &state->mods, error) ||
        (desc->world->folder && !load_map_settings(state, error))) {
        return false;
    }
    if (!desc->world->folder && desc->map_settings) {
        state->map_settings = yd_format("%s", desc->map_settings);
    }
    char *cache = yd_cache_folder(desc->cache_folder, error);
    state->folder = cache ? yd_format("%s/games", cache) : nullptr;
    free(cache);
    return state->folder && yd_make_folders(state->folder, error);
}

/* A scratch server knows neither the game's name nor what Luanti's menu would let a player choose.
 */
static void complete_recipe(const search *state, yd_recipe *recipe) {
    free(recipe->game);
    recipe->game = yd_format("%s", basename(state->mods.game_folder));
    if (!state->desc->world->folder && !recipe->obstacle &&
        !yd_game_allows_mapgen(state->mods.game_folder, recipe->mapgen)) {
        recipe->obstacle = yd_format("its game.conf does not allow mapgen %s", recipe->mapgen);
    }
}

static void tell_of_settings(const search *state, const yd_recipe *recipe) {
    char *home = yd_find_user_home(state->desc->world->folder);
    yd_conf conf = {};
    yd_error ignored;
    yd_bytes names = {};
    if (home && yd_conf_load(home, "minetest.conf", &conf, &ignored)) {
        for (size_t i = 0; i < conf.entries.count; i++) {
            const char *name = conf.entries.items[i].key;
            if (yd_recipe_flag(recipe, YD_SETTINGS_SOUGHT, name, false)) {
                yd_write_format(&names, "%s%s", names.count ? ", " : "", name);
            }
        }
    }
    if (names.count > 0) {
        yd_string listed = yd_string_of_bytes(&names);
        yd_log("%s: predicting without these settings of %s/minetest.conf, which may change biomes "
               "or trees: %.*s",
               state->desc->subject, home, YD_SHOWN(listed));
    }
    free(names.items);
    yd_conf_destroy(&conf);
    free(home);
}

bool yd_game_facts_find(const yd_game_facts_desc *desc, yd_game_facts *facts, yd_error *error) {
    search state = {.desc = desc};
    bool ok = prepare(&state, error);
    if (ok) {
        ok = get_facts(&state, error);
        for (int i = 0; !ok && i < MAX_FAILING_MODS && drop_culprit(&state, error); i++) {
            ok = get_facts(&state, error);
        }
        tell_of_absent(&state);
    }
    if (state.found.recipe) {
        complete_recipe(&state, state.found.recipe);
        tell_of_settings(&state, state.found.recipe);
    }
    *facts = state.found;
    yd_luanti_program_destroy(&state.program);
    yd_mod_set_destroy(&state.mods);
    free(state.folder);
    free(state.map_settings);
    free(state.assets_path);
    free(state.recipe_path);
    free(state.failure_path);
    return ok;
}
