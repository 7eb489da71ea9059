/* A world takes mods only from places of its own, so while the server runs, its worldmods/ has
 * links to ours. They lead by way of the server's working folder, and so for any other program they
 * lead nowhere: Luanti passes over any that a power cut has left. That folder holds:
 *
 *     ~yonder, ~yonder_play    the mods
 *     .minetest                a link to the user's folder, for the mods that the world enables
 *     admit.so, server.conf
 */
#include "luanti/host.h"

#include "base/files.h"
#include "base/unfinished.h"
#include "base/writer.h"
#include "luanti/flatpak.h"
#include "luanti/guests.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

constexpr double LONGEST_SAVE_S = 120;
enum { MAX_SETTINGS_MIB = 64 };

#define HERE "/proc/self/cwd"

/* Mods ask whether there is a single player as they load, so that one must come early. Of a
 * folder's mods that need no other, Luanti starts with the one that sorts last. */
static const char MODPACK[] = "~yonder";
static const char PLAY_MOD[] = "~yonder_play";

typedef struct plan {
    const yd_host_desc *desc;
    char *home, *settings, *worldmods;
    bool had_worldmods;
} plan;

/* The folders */

static bool lend(const plan *work, const yd_guest_file *files, const char *name, yd_error *error) {
    char *target = yd_format(HERE "/%s", name);
    bool ok = yd_guests_unpack(files, work->desc->folder, name, error) &&
              yd_link_into(work->worldmods, name, target, error);
    free(target);
    return ok;
}

static bool remove_link(const char *folder, const char *name) {
    char *path = yd_format("%s/%s", folder, name);
    char first = '\0';
    bool removed = readlink(path, &first, 1) == 1 && unlink(path) == 0;
    free(path);
    return removed;
}

static void take_back(const void *context) {
    const plan *work = context;
    remove_link(work->worldmods, MODPACK);
    if (remove_link(work->worldmods, PLAY_MOD) && !work->had_worldmods) {
        rmdir(work->worldmods); /* which fails unless it is empty */
    }
}

static bool has_our_mod(const yd_mods *mods) {
    for (size_t i = 0; i < mods->count; i++) {
        if (strcmp(mods->items[i].name, "yonder") == 0) {
            return true;
        }
    }
    return false;
}

static bool furnish(const void *context, yd_error *error) {
    const plan *work = context;
    const yd_host_desc *desc = work->desc;
    bool has_modpack = has_our_mod(&desc->mods->of_game) || has_our_mod(&desc->mods->added);
    return lend(work, yd_play_mod_files, PLAY_MOD, error) &&
           (has_modpack || lend(work, yd_modpack_files, MODPACK, error)) &&
           yd_guests_unpack(yd_admit_files, desc->folder, ".", error) &&
           yd_write_text_into(desc->folder, "server.conf", work->settings, error) &&
           (!work->home || yd_link_into(desc->folder, ".minetest", work->home, error));
}

/* world.mt, in which Luanti lists the installed mods that are off, each version in its own way */

static bool is_within(const yd_conf *part, const yd_conf *whole) {
    for (size_t i = 0; i < part->entries.count; i++) {
        const char *key = part->entries.items[i].key;
        const char *absent = strncmp(key, "load_mod_", strlen("load_mod_")) == 0 ? "false" : "";
        if (strcmp(yd_conf_get(part, key, ""), yd_conf_get(whole, key, absent)) != 0) {
            return false;
        }
    }
    return true;
}

typedef struct original_file {
    char *path;
    yd_bytes text;
    struct stat status;
} original_file;

static bool read_world_mt(const yd_world *world, original_file *file, yd_error *error) {
    const yd_bytes *text = &file->text;
    file->path = yd_format("%s/world.mt", world->folder);
    if (!yd_read_file(file->path, MAX_SETTINGS_MIB, &file->text, error)) {
        return false;
    }
    if (stat(file->path, &file->status) != 0) {
        return yd_fail(error, "%s: cannot read: %s", file->path, strerror(errno));
    }
    return text->count == 0 || !memchr(text->items, '\0', text->count) ||
           yd_fail(error, "%s:1: Luanti cannot read UTF-16; save it as UTF-8", file->path);
}

static bool has_same_settings(const yd_world *world) {
    yd_conf now;
    yd_error ignored;
    bool same = yd_conf_load(world->folder, "world.mt", &now, &ignored) &&
                is_within(&now, &world->settings) && is_within(&world->settings, &now);
    yd_conf_destroy(&now);
    return same;
}

/* Luanti replaces it with a new file, to which guests/keep_private.c cannot give another owner. */
static void restore_world_mt(const yd_world *world, const original_file *original) {
    const yd_bytes *text = &original->text;
    if (!yd_file_holds(original->path, text) && has_same_settings(world)) {
        yd_error ignored; /* what Luanti wrote will do */
        (void)yd_write_bytes_to_file(original->path, text->items, text->count, &ignored);
    }
    int file = open(original->path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (file >= 0) {
        yd_give_access(file, &original->status);
        close(file);
    }
}

/* Running */

static yd_child *launch(const plan *work, yd_error *error) {
    const yd_host_desc *desc = work->desc;
    char *games = yd_parent_folder(desc->mods->game_folder);
    char *game_paths[] = {yd_format("LUANTI_GAME_PATH=%s", games),
                          yd_format("MINETEST_GAME_PATH=%s", games),
                          yd_format("MINETEST_SUBGAME_PATH=%s", games)};
    const char *environment[] = {
        game_paths[0],
        game_paths[1],
        game_paths[2],
        "LD_PRELOAD=" HERE "/admit.so",
        work->home ? "HOME=" HERE : nullptr, /* with no such folder the list ends here */
        "LUANTI_USER_PATH=" HERE "/.minetest",
        "MINETEST_USER_PATH=" HERE "/.minetest",
        nullptr,
    };
    const char *role = desc->program->is_client ? "--server" : nullptr;
    const char *arguments[] = {desc->program->path,
                               "--world",
                               desc->world->folder,
                               "--config",
                               "server.conf",
                               "--logfile",
                               "",
                               "--color",
                               "never",
                               role,
                               nullptr};
    yd_child_desc start = {
        .folder = desc->folder,
        .furnish = furnish,
        .tidy = take_back,
        .context = work,
        .arguments = arguments,
        .environment = environment,
        .grace_s = LONGEST_SAVE_S,
    };
    const char *needed[] = {desc->world->folder, games, work->home};
    yd_child *child = yd_luanti_start(desc->program, &start, needed, YD_COUNT(needed), error);
    for (size_t i = 0; i < YD_COUNT(game_paths); i++) {
        free(game_paths[i]);
    }
    free(games);
    return child;
}

/* The user's usual Luanti would run such a mod, and a world can be harmed by running without. */
static bool check_none_overlooked(const yd_mods *found, const char *complaint, yd_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < found->count; i++) {
        char *quoted = yd_format("\"%s\"", found->items[i].name);
        ok = !strstr(complaint, quoted) ||
             yd_fail(error,
                     "the world needs %s, where this Luanti does not look; name the one that "
                     "you play it with in LUANTI_SERVER",
                     found->items[i].folder);
        free(quoted);
    }
    return ok;
}

/* Luanti goes on without a mod that is missing or that lacks another, and only says so. Without our
 * own, a login would leave the player with a password that nobody knows. */
bool yd_host_check_mods(const yd_mod_set *mods, yd_string output, yd_error *error) {
    static const char level[] = "ERROR[Main]: ";
    bool ok = true;
    bool guarded = false;
    yd_reader lines = yd_reader_of(output);
    while (ok && yd_reader_has_more(&lines)) {
        char *line = yd_string_copy(yd_read_until(&lines, '\n'));
        const char *complaint = strstr(line, level);
        bool missing = complaint && strstr(line, "mods could not be found");
        ok = !missing || check_none_overlooked(&mods->added, complaint, error);
        if (ok && complaint && (missing || strstr(line, "unsatisfied dependencies"))) {
            yd_log("Luanti says: %s", complaint + strlen(level));
        }
        guarded |= strstr(line, "yonder_play guards the account") != nullptr;
        free(line);
    }
    return ok && (guarded ||
                  yd_fail(error, "Luanti did not load the mod that play lends it; if it runs in a "
                                 "sandbox, name one that does not in LUANTI_SERVER"));
}

bool yd_host_start(const yd_host_desc *desc, yd_server *server, yd_error *error) {
    const yd_world *world = desc->world;
    plan work = {
        .desc = desc,
        .home = yd_find_user_home(world->folder),
        .worldmods = yd_format("%s/worldmods", world->folder),
    };
    take_back(&work); /* whatever an earlier run has left */
    work.had_worldmods = yd_path_exists(work.worldmods);
    work.settings = yd_host_settings(desc, server, work.home, error);
    original_file world_mt = {};
    bool ok = work.settings && read_world_mt(world, &world_mt, error);
    if (ok) {
        server->child = launch(&work, error);
        ok = server->child && yd_server_await(server, world->folder, error) &&
             yd_host_check_mods(desc->mods, yd_child_output(server->child), error);
        restore_world_mt(world, &world_mt);
    }
    free(world_mt.text.items);
    free(world_mt.path);
    free(work.worldmods);
    free(work.settings);
    free(work.home);
    return ok;
}

bool yd_host_stop(const yd_world *world, yd_server *server, yd_error *error) {
    return yd_child_stop(server->child) || yd_server_explain_end(server, world->folder, error);
}
