/* `yonder play` is three programs: Luanti as a server, `yonder serve`, and this one as `join`. */
#include "base/files.h"
#include "commands/commands.h"
#include "luanti/claim.h"
#include "luanti/host.h"
#include "luanti/map.h"
#include "net/srp.h"
#include "window/window.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/resource.h>
#include <unistd.h>
#include <xxhash.h>

constexpr double LONGEST_SERVE_STOP_S = 5;

enum { SERVE_NICENESS = 10 };

typedef struct outing {
    const yd_options *options;
    yd_world world;
    yd_luanti_program program;
    yd_mod_set mods;
    char *cache_folder;
    yd_server server;
    yd_child *serve;
} outing;

/* When the folder was made, which a move keeps and a copy does not; or failing that, its path. */
static uint64_t identity_of(const yd_world *world) {
    struct statx status = {};
    if (statx(AT_FDCWD, world->folder, 0, STATX_BTIME, &status) == 0 &&
        status.stx_mask & STATX_BTIME && status.stx_btime.tv_sec != 0) {
        return (uint64_t)status.stx_btime.tv_sec * 1'000'000'000 + status.stx_btime.tv_nsec;
    }
    return XXH3_64bits(world->folder, strlen(world->folder));
}

/* The claim on the world covers these too. */
static char *scratch_folder(const outing *state, const char *program) {
    uint64_t place = XXH3_64bits(state->world.folder, strlen(state->world.folder));
    return yd_format("%s/play-%016" PRIx64 "-%s", state->cache_folder, place, program);
}

/* A store is found by the account's salt, so that stays the same while the password does not. */
static bool start_luanti(outing *state, yd_error *error) {
    if (!yd_server_prepare(&state->server, error)) {
        return false;
    }
    char *salt = yd_format("%016" PRIx64, identity_of(&state->world));
    yd_srp_user user = {.name = YD_SINGLE_PLAYER, .password = state->server.password};
    char *account = yd_srp_stored_password(&user, yd_string_of(salt));
    char *folder = scratch_folder(state, "luanti");
    yd_host_desc desc = {&state->program, &state->world, &state->mods, account, folder};
    bool ok = yd_host_start(&desc, &state->server, error);
    free(folder);
    free(account);
    free(salt);
    return ok;
}

static bool yield_to_the_game(const void *, yd_error *) {
    setpriority(PRIO_PROCESS, 0, SERVE_NICENESS);
    return true;
}

static bool start_serve(outing *state, yd_error *error) {
    char *folder = scratch_folder(state, "serve");
    char *threads = yd_format("%d", state->options->threads);
    const char *arguments[] = {
        "/proc/self/exe", "serve", state->world.folder, "--cache", state->cache_folder, "--threads",
        threads,          nullptr};
    const char *environment[] = {nullptr};
    yd_child_desc desc = {
        .folder = folder,
        .furnish = yield_to_the_game,
        .arguments = arguments,
        .environment = environment,
        .grace_s = LONGEST_SERVE_STOP_S,
    };
    state->serve = yd_child_start(&desc, error);
    free(threads);
    free(folder);
    return state->serve != nullptr;
}

/* The game can be played without it, so its failure is only reported. */
static void stop_serve(yd_child *serve) {
    if (serve && yd_child_has_ended(serve)) {
        yd_string last = yd_string_of("");
        for (yd_reader lines = yd_reader_of(yd_child_output(serve)); yd_reader_has_more(&lines);) {
            last = yd_read_until(&lines, '\n');
        }
        yd_log("the horizon was not kept up to date: serve stopped, saying \"%.*s\"",
               YD_SHOWN(last));
    }
    yd_child_destroy(serve);
}

static bool join(const outing *state, yd_error *error) {
    yd_options options = *state->options;
    options.command = YD_JOIN;
    options.password = state->server.password;
    yd_address *address = &options.address;
    *address = (yd_address){.host = "127.0.0.1", .port = state->server.port};
    snprintf(address->player, sizeof address->player, "%s", YD_SINGLE_PLAYER);
    /* Stores and messages go by this, and the port would mean nothing to either. */
    snprintf(address->server, sizeof address->server, "world %s", basename(state->world.folder));
    if (yd_run_view(&options, error)) {
        return true;
    }
    if (strstr(error->message, "does not allow that name")) {
        yd_error_set(
            error,
            "Luanti did not load the library that lets the single player in; play needs one that "
            "is dynamically linked and in no sandbox but Flatpak's, and a --cache that is not "
            "mounted noexec");
    }
    return false;
}

static bool play_claimed(outing *state, yd_error *error) {
    if (!start_luanti(state, error)) {
        return false;
    }
    bool ok = start_serve(state, error) && join(state, error);
    stop_serve(state->serve);
    /* If Luanti has failed, that is the cause of any other error. */
    return yd_host_stop(&state->world, &state->server, error) && ok;
}

/* Luanti would fail too, but later, and in words that we may not repeat. */
static bool check_map(const outing *state, yd_error *error) {
    yd_map *map = yd_map_open(&state->world, state->options->cache_folder, error);
    bool ok = map && yd_map_look(map, &(uint64_t){}, error) != YD_MAP_UNREACHABLE;
    yd_map_close(map);
    return ok;
}

static bool find_all(outing *state, yd_error *error) {
    const yd_options *options = state->options;
    const yd_world *world = &state->world;
    if (!yd_world_find_playable(options->source, &state->world, error) ||
        !check_map(state, error) || !yd_luanti_program_find(&state->program, error)) {
        return false;
    }
    if (!yd_mod_set_find(world, nullptr, &state->mods, error)) {
        return yd_fail(
            error,
            "%s: its game, \"%s\", is missing; install it, or name the folder that holds it in "
            "LUANTI_GAME_PATH",
            world->folder, yd_conf_get(&world->settings, "gameid", ""));
    }
    state->cache_folder = yd_cache_folder(options->cache_folder, error);
    return state->cache_folder != nullptr;
}

static bool check_display(yd_error *error) {
    return yd_window_has_display() || yd_fail(error, "there is no display for a window");
}

bool yd_run_play(const yd_options *options, yd_error *error) {
    outing state = {.options = options};
    int claim = find_all(&state, error) ? yd_world_claim(&state.world, error) : -1;
    bool ok = claim >= 0 && check_display(error) && play_claimed(&state, error);
    yd_server_destroy(&state.server);
    if (claim >= 0) {
        close(claim);
    }
    free(state.cache_folder);
    yd_mod_set_destroy(&state.mods);
    yd_luanti_program_destroy(&state.program);
    yd_world_destroy(&state.world);
    return ok;
}
