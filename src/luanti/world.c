#include "luanti/world.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <ini.h>
#include <libgen.h>
#include <string.h>
#include <strings.h>

typedef struct settings {
    char backend[32];
    char blocksize[32];
} settings;

static int take_setting(void *context, const char *, const char *key, const char *value) {
    settings *found = context;
    if (strcasecmp(key, "backend") == 0) {
        snprintf(found->backend, sizeof found->backend, "%s", value);
    } else if (strcasecmp(key, "blocksize") == 0) {
        snprintf(found->blocksize, sizeof found->blocksize, "%s", value);
    }
    return 1;
}

static bool check_settings(const char *path, yd_error *error) {
    settings found = {.backend = "sqlite3", .blocksize = "16"};
    char *text = yd_text_load(path, error);
    if (!text) {
        return false;
    }
    /* Line by line, or inih would take an indented one to continue the one before. Like Luanti, we
     * pass over lines that make no sense. */
    for (char *rest = text; rest;) {
        ini_parse_string(strsep(&rest, "\n"), take_setting, &found);
    }
    free(text);
    if (strcasecmp(found.backend, "sqlite3") != 0) {
        return yd_fail(error,
                       "%s: the map's backend is \"%s\", and Yonder reads only sqlite3; convert a "
                       "copy with: luanti --server --migrate sqlite3 --world COPY",
                       path, found.backend);
    }
    return strcmp(found.blocksize, "16") == 0 ||
           yd_fail(error, "%s: its mapblocks are %s nodes wide, and Yonder reads only 16", path,
                   found.blocksize);
}

static bool find_in_folder(yd_world *world, yd_error *error) {
    char *settings_path = yd_format("%s/world.mt", world->folder);
    char *map_path = yd_format("%s/map.sqlite", world->folder);
    bool has_settings = yd_path_exists(settings_path);
    bool ok = !has_settings || check_settings(settings_path, error);
    world->map_path = realpath(map_path, nullptr);
    if (ok && !world->map_path) {
        const char *advice = has_settings ? "play in the world first, so that it has a map"
                                          : "give the folder of one Luanti world";
        ok = yd_fail(error, "%s: %s; %s", map_path, strerror(errno), advice);
    }
    free(settings_path);
    free(map_path);
    return ok;
}

bool yd_world_find(const char *path, yd_world *world, yd_error *error) {
    *world = (yd_world){};
    char *found = realpath(path, nullptr);
    if (!found) {
        return yd_fail(error, "%s: %s; give a world folder or its map.sqlite", path,
                       strerror(errno));
    }
    if (yd_path_is_folder(found)) {
        world->folder = found;
        return find_in_folder(world, error);
    }
    world->map_path = yd_format("%s", found);
    world->folder = yd_format("%s", dirname(found));
    free(found);
    return true;
}

void yd_world_destroy(yd_world *world) {
    free(world->folder);
    free(world->map_path);
    *world = (yd_world){};
}
