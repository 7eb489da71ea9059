#include "luanti/flatpak.h"

#include "base/files.h"
#include "base/writer.h"

static const char *const ids[] = {"org.luanti.luanti", "net.minetest.Minetest"};

/* Flathub's "luanti" is a script that chooses the user's folder and then runs the first of these.
 */
static const char *const programs[] = {"luanti.bin", "minetest.bin", "luanti", "minetest"};

/* Finding */

const char *yd_flatpak_named(const char *name) {
    for (size_t i = 0; i < YD_COUNT(ids); i++) {
        if (strcmp(basename(name), ids[i]) == 0) {
            return ids[i];
        }
    }
    return nullptr;
}

static const char *variable_or(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && value[0] ? value : otherwise;
}

static void find_in(const char *installation, const char *id, yd_luanti_program *program) {
    for (size_t i = 0; !program->path && i < YD_COUNT(programs); i++) {
        char *path =
            yd_format("%s/app/%s/current/active/files/bin/%s", installation, id, programs[i]);
        if (yd_path_exists(path)) {
            program->path = yd_format("%s", path);
            program->flatpak_id = id;
        }
        free(path);
    }
}

/* This is asked often, so it reads the installations and does not run `flatpak info`. */
void yd_flatpak_find(const char *id, yd_luanti_program *program) {
    char *data = yd_format("%s/.local/share", variable_or("HOME", ""));
    char *own = yd_format("%s/flatpak", variable_or("XDG_DATA_HOME", data));
    for (size_t i = 0; i < YD_COUNT(ids); i++) {
        if (!id || id == ids[i]) {
            find_in(variable_or("FLATPAK_USER_DIR", own), ids[i], program);
            find_in(variable_or("FLATPAK_SYSTEM_DIR", "/var/lib/flatpak"), ids[i], program);
        }
    }
    free(own);
    free(data);
}

/* Running */

/* The sandbox has a /usr of its own. A bare colon would start the option's suffix. */
static void add_access(yd_paths *words, const char *folder) {
    if (!folder || strncmp(folder, "/usr/", strlen("/usr/")) == 0) {
        return;
    }
    yd_bytes escaped = {};
    for (; *folder; folder++) {
        yd_write_format(&escaped, "%s%c", *folder == ':' || *folder == '\\' ? "\\" : "", *folder);
    }
    YD_PUSH(*words, yd_format("--filesystem=%.*s", YD_SHOWN(yd_string_of_bytes(&escaped))));
    free(escaped.items);
}

/* The changes are for Luanti alone: flatpak must keep its HOME, and would drop LD_PRELOAD. */
static void add_environment(yd_paths *words, const char *const *changes) {
    for (const char *const *change = changes; *change; change++) {
        if (!strchr(*change, '=')) {
            YD_PUSH(*words, yd_format("--unset=%s", *change));
        }
    }
    for (const char *const *change = changes; *change; change++) {
        if (strchr(*change, '=')) {
            YD_PUSH(*words, yd_format("%s", *change));
        }
    }
}

yd_child *yd_luanti_start(const yd_luanti_program *program, const yd_child_desc *desc,
                          const char *const *needed, size_t needed_count, yd_error *error) {
    if (!program->flatpak_id) {
        return yd_child_start(desc, error);
    }
    yd_paths words = {};
    YD_PUSH(words, yd_format("%s", program->flatpak));
    YD_PUSH(words, yd_format("run"));
    YD_PUSH(words, yd_format("--share=network"));
    add_access(&words, desc->folder);
    for (size_t i = 0; i < needed_count; i++) {
        add_access(&words, needed[i]);
    }
    YD_PUSH(words, yd_format("--command=env"));
    YD_PUSH(words, yd_format("%s", program->flatpak_id));
    YD_PUSH(words, yd_format("--chdir=%s", desc->folder));
    YD_PUSH(words, yd_format("--default-signal=TERM")); /* which unblocks it too */
    add_environment(&words, desc->environment);
    YD_PUSH(words, yd_format("/app/bin/%s", basename(program->path)));
    for (const char *const *argument = desc->arguments + 1; *argument; argument++) {
        YD_PUSH(words, yd_format("%s", *argument));
    }
    YD_PUSH(words, nullptr);
    yd_child_desc wrapped = *desc;
    wrapped.arguments = (const char *const *)words.items;
    wrapped.environment = (const char *[]){nullptr};
    wrapped.is_wrapper = true;
    yd_child *child = yd_child_start(&wrapped, error);
    yd_paths_destroy(&words);
    return child;
}
