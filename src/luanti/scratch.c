#include "luanti/scratch.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/writer.h"
#include "luanti/flatpak.h"
#include "luanti/guests.h"

#include <unistd.h>

constexpr double LONGEST_TRIAL_S = 120;

enum { LOOK_INTERVAL_US = 2000, MAX_RECIPE_MIB = 64 };

/* Of a folder's mods that need no other, Luanti starts with the one that sorts last. */
static const char OWN_MOD[] = "worldmods/~yonder_scratch";

static const char world_settings[] = "gameid = scratch\n"
                                     "backend = dummy\n"
                                     "player_backend = dummy\n"
                                     "mod_storage_backend = dummy\n"
                                     "auth_backend = sqlite3\n";

/* Some are Luanti's defaults, and are here because a game can change those. */
static const char server_settings[] = "%s"
                                      "name = %s\n"
                                      "yonder_wants_recipe = %s\n"
                                      "fixed_map_seed = 1\n"
                                      "num_emerge_threads = 1\n"
                                      "secure.enable_security = true\n"
                                      "secure.trusted_mods =\n"
                                      "secure.http_mods =\n"
                                      "deprecated_lua_api_handling = none\n"
                                      "enable_rollback_recording = false\n"
                                      "sqlite_synchronous = 0\n"
                                      "dedicated_server_step = 0.01\n"
                                      "max_packets_per_iteration = 65535\n";

typedef struct plan {
    const yd_scratch_desc *desc;
    char *settings, *world, *program;
} plan;

static bool link_part(const yd_scratch_desc *desc, const char *name, yd_error *error) {
    char *part = yd_format("%s/%s", desc->program->portable, name);
    bool ok = yd_link_into(desc->folder, name, part, error);
    free(part);
    return ok;
}

/* A portable Luanti writes beside its program, whatever HOME says, so the program moves in too. */
static bool bring_program(const plan *work, yd_error *error) {
    const char *original = work->desc->program->path;
    char *folder = yd_format("%s/bin", work->desc->folder);
    bool ok = yd_make_folders(folder, error) &&
              yd_copy_file(original, work->program, 0700, error) &&
              link_part(work->desc, "builtin", error) && link_part(work->desc, "lib", error);
    free(folder);
    return ok;
}

static bool furnish(const void *context, yd_error *error) {
    const plan *work = context;
    const yd_scratch_desc *desc = work->desc;
    /* Luanti would not start with one that is cut short. */
    bool is_whole = desc->map_settings && strstr(desc->map_settings, "[end_of_params]");
    return yd_write_text_into(desc->folder, "server.conf", work->settings, error) &&
           yd_write_text_into(work->world, "world.mt", world_settings, error) &&
           (!is_whole ||
            yd_write_text_into(work->world, "map_meta.txt", desc->map_settings, error)) &&
           yd_mod_set_copy(desc->mods, work->world, error) &&
           yd_guests_unpack(yd_scratch_mod_files, work->world, OWN_MOD, error) &&
           yd_guests_unpack(yd_recipe_mod_files, work->world, OWN_MOD, error) &&
           (!desc->program->portable || bring_program(work, error));
}

uint64_t yd_scratch_recipe_version(void) {
    return yd_guests_digest(yd_scratch_mod_files, yd_guests_digest(yd_recipe_mod_files, 0));
}

char *yd_scratch_culprit(const yd_error *error) {
    static const char blame[] = "run script from worldmods/";
    const char *found = strstr(error->message, blame);
    const char *name = found ? found + strlen(blame) : nullptr;
    if (name && name[strcspn(name, "./")] == '.') { /* a modpack, from mod_files.c */
        name += strcspn(name, "/");
        name += *name == '/';
    }
    return name ? yd_string_copy((yd_string){name, strcspn(name, "/")}) : nullptr;
}

static yd_child *launch(const plan *work, yd_error *error) {
    const yd_scratch_desc *desc = work->desc;
    char *home = yd_format("HOME=%s", desc->folder);
    char *temporary = yd_format("TMPDIR=%s", desc->folder);
    const char *environment[] = {home,
                                 temporary,
                                 "LC_ALL=C",
                                 "LANGUAGE",
                                 "XDG_CACHE_HOME",
                                 "XDG_CONFIG_HOME",
                                 "XDG_DATA_HOME",
                                 "LUANTI_USER_PATH",
                                 "MINETEST_USER_PATH",
                                 nullptr};
    const char *role = desc->program->is_client ? "--server" : nullptr;
    const char *arguments[] = {work->program, "--world",   work->world, "--config",
                               "server.conf", "--logfile", "",          "--color",
                               "never",       role,        nullptr};
    yd_child_desc start = {
        .folder = desc->folder,
        .furnish = furnish,
        .context = work,
        .arguments = arguments,
        .environment = environment,
    };
    yd_child *child = yd_luanti_start(desc->program, &start, nullptr, 0, error);
    free(home);
    free(temporary);
    return child;
}

bool yd_scratch_start(const yd_scratch_desc *desc, yd_server *server, yd_error *error) {
    if (!yd_server_prepare(server, error)) {
        return false;
    }
    char *privacy = yd_server_private_settings(server);
    plan work = {
        .desc = desc,
        .settings = yd_format(server_settings, privacy, YD_SCRATCH_PLAYER,
                              desc->wants_recipe ? "true" : "false"),
        .world = yd_format("%s/world", desc->folder),
        .program = desc->program->portable ? yd_format("%s/bin/luanti", desc->folder)
                                           : yd_format("%s", desc->program->path),
    };
    server->child = launch(&work, error);
    bool ok = server->child && yd_server_await(server, work.world, error);
    free(privacy);
    free(work.settings);
    free(work.world);
    free(work.program);
    return ok;
}

bool yd_scratch_await_recipe(const yd_scratch_desc *desc, const yd_server *server, yd_bytes *text,
                             yd_error *error) {
    char *world = yd_format("%s/world", desc->folder);
    char *path = yd_format("%s/yonder/recipe.json", world);
    double until_s = yd_now_s() + LONGEST_TRIAL_S;
    bool ok = true;
    while (ok && !yd_path_exists(path)) {
        if (yd_child_has_ended(server->child)) {
            ok = yd_server_explain_end(server, world, error);
        } else if (yd_now_s() > until_s) {
            ok = yd_fail(error, "Luanti had not generated one mapchunk after %.0f seconds",
                         LONGEST_TRIAL_S);
        }
        usleep(LOOK_INTERVAL_US);
    }
    ok = ok && yd_read_file(path, MAX_RECIPE_MIB, text, error);
    free(path);
    free(world);
    return ok;
}
