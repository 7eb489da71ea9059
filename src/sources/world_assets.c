/* In the cache's folder games/, each set of mods has KEY.assets, or if it failed, KEY.failed with
 * the reason. Whoever holds the lock on that folder may write there, and use its scratch/. */
#include "sources/world_assets.h"

#include "base/files.h"
#include "base/text.h"
#include "luanti/scratch.h"
#include "play/keepsake.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    RECIPE_VERSION = 1, /* raise this with any change to what a scratch server is told or asked */
    MAX_KEPT_FILES = 32,
    MAX_FAILING_MODS = 8,
    FAILURE_KEPT_S = 24 * 60 * 60,
};

typedef struct search {
    const yd_world_assets_desc *desc;
    yd_program program;
    yd_mod_set mods;
    char *folder;       /* games/ */
    char *map_settings; /* null if the world has none that can be read */
    char *assets_path, *failure_path;
} search;

/* The cache */

/* 0 if there is no such file. */
static int64_t time_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtim.tv_sec : 0;
}

static bool name_files(search *state, yd_error *error) {
    const char *program = state->program.path;
    uint64_t facts[] = {0, RECIPE_VERSION, yd_file_size(program), (uint64_t)time_of(program)};
    if (!yd_mod_set_fingerprint(&state->mods, &facts[0], error)) {
        return false;
    }
    uint64_t key = XXH3_64bits(facts, sizeof facts);
    /* One world's broken map_meta.txt is not held against the others. */
    const char *own = state->map_settings ? state->map_settings : "";
    uint64_t failure_key = XXH3_64bits_withSeed(own, strlen(own), key);
    free(state->assets_path);
    free(state->failure_path);
    state->assets_path = yd_format("%s/%016" PRIx64 ".assets", state->folder, key);
    state->failure_path = yd_format("%s/%016" PRIx64 ".failed", state->folder, failure_key);
    return true;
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
    return (first < second) - (first > second);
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

static yd_assets *ask_server(const search *state, yd_error *error) {
    char *folder = yd_format("%s/scratch", state->folder);
    yd_scratch_desc desc = {&state->program, &state->mods, state->map_settings, folder};
    yd_server server;
    yd_assets *assets = nullptr;
    if (yd_scratch_start(&desc, &server, error)) {
        yd_address address = {.host = "127.0.0.1", .port = server.port};
        snprintf(address.player, sizeof address.player, "%s", YD_SCRATCH_PLAYER);
        yd_error cause;
        assets = yd_fetch_assets(&address, server.password, state->assets_path, state->desc->pack,
                                 &cause);
        if (!assets) {
            yd_error_set(error, "Luanti started, but then: %s", cause.message);
        }
    }
    yd_server_destroy(&server);
    free(folder);
    return assets;
}

static yd_assets *make_assets(const search *state, yd_error *error) {
    /* Another Yonder may have done it while we waited for the lock. */
    yd_assets *assets = yd_assets_open(state->assets_path, state->desc->pack);
    if (assets || recall_failure(state, error)) {
        return assets;
    }
    yd_log("%s: asking Luanti how its game looks, which is done once for each set of mods",
           state->desc->world->folder);
    make_room(state->folder);
    unlink(state->failure_path);
    assets = ask_server(state, error);
    if (!assets) {
        yd_error ignored;
        (void)yd_write_bytes_to_file(state->failure_path, error->message, strlen(error->message),
                                     &ignored);
    }
    return assets;
}

static yd_assets *get_assets(search *state, yd_error *error) {
    if (!name_files(state, error)) {
        return nullptr;
    }
    yd_assets *assets = yd_assets_open(state->assets_path, state->desc->pack);
    if (assets) {
        utimensat(AT_FDCWD, state->assets_path, nullptr, 0);
        return assets;
    }
    int lock = open(state->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX) == 0) {
        assets = make_assets(state, error);
    } else {
        yd_error_set(error, "%s: cannot lock: %s", state->folder, strerror(errno));
    }
    if (lock >= 0) {
        close(lock);
    }
    return assets;
}

/* Mods that are left out */

/* Many a server's mod fails only here, where it is not trusted and has none of its settings. */
static bool drop_culprit(search *state, const yd_error *error) {
    char *name = yd_scratch_culprit(error);
    bool dropped = name && yd_mod_set_drop(&state->mods, name);
    if (dropped) {
        yd_log("%s: going on without the mod %s: %s", state->desc->world->folder, name,
               error->message);
    }
    free(name);
    return dropped;
}

static void tell_of_absent(const search *state) {
    const char *world = state->desc->world->folder;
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

static bool prepare(search *state, yd_error *error) {
    const yd_world_assets_desc *desc = state->desc;
    if (!yd_program_find(&state->program, error) ||
        !yd_mod_set_find(desc->world, desc->game, &state->mods, error)) {
        return false;
    }
    char *path = yd_format("%s/map_meta.txt", desc->world->folder);
    state->map_settings = yd_text_load(path, error);
    free(path);
    char *cache = yd_cache_folder(desc->cache_folder, error);
    state->folder = cache ? yd_format("%s/games", cache) : nullptr;
    free(cache);
    return state->folder && yd_make_folders(state->folder, error);
}

yd_assets *yd_world_assets(const yd_world_assets_desc *desc, yd_error *error) {
    search state = {.desc = desc};
    yd_assets *assets = nullptr;
    if (prepare(&state, error)) {
        assets = get_assets(&state, error);
        for (int i = 0; !assets && i < MAX_FAILING_MODS && drop_culprit(&state, error); i++) {
            assets = get_assets(&state, error);
        }
        tell_of_absent(&state);
    }
    yd_program_destroy(&state.program);
    yd_mod_set_destroy(&state.mods);
    free(state.folder);
    free(state.map_settings);
    free(state.assets_path);
    free(state.failure_path);
    return assets;
}
