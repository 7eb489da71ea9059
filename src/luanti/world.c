#include "luanti/world.h"

#include "base/files.h"
#include "base/memory.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>

static bool check_settings(const yd_world *world, yd_error *error) {
    const char *block_size = yd_conf_get(&world->settings, "blocksize", "16");
    return strcmp(block_size, "16") == 0 ||
           yd_fail(error,
                   "%s/world.mt: its mapblocks are %.31s nodes wide, and Yonder reads only 16",
                   world->folder, block_size);
}

static bool find_in_folder(yd_world *world, yd_error *error) {
    if (!yd_conf_load(world->folder, "world.mt", &world->settings, error) ||
        !check_settings(world, error)) {
        return false;
    }
    char *map_path = yd_format("%s/map.sqlite", world->folder);
    world->map_path = realpath(map_path, nullptr);
    int cause = errno;
    bool is_world =
        world->map_path || world->settings.text || yd_folder_holds(world->folder, "map.db");
    if (!is_world) {
        yd_error_set(error, "%s: %s; give the folder of one Luanti world", map_path,
                     strerror(cause));
    } else if (!world->map_path) {
        world->map_path = yd_format("%s", map_path);
    }
    free(map_path);
    return is_world;
}

static bool is_leveldb(const char *folder) {
    return yd_folder_holds(folder, "CURRENT") && !yd_folder_holds(folder, "world.mt") &&
           !yd_folder_holds(folder, "map.sqlite");
}

bool yd_world_find(const char *path, yd_world *world, yd_error *error) {
    *world = (yd_world){};
    char *found = realpath(path, nullptr);
    if (!found) {
        return yd_fail(error, "%s: %s; give a world folder or its map.sqlite", path,
                       strerror(errno));
    }
    if (yd_path_is_folder(found) && !is_leveldb(found)) {
        world->folder = found;
        return find_in_folder(world, error);
    }
    world->is_only_map = true;
    world->map_path = yd_format("%s", found);
    world->folder = yd_format("%s", dirname(found));
    free(found);
    yd_error ignored; /* a map that is named outright is read whatever lies beside it */
    (void)yd_conf_load(world->folder, "world.mt", &world->settings, &ignored);
    return true;
}

bool yd_world_find_playable(const char *path, yd_world *world, yd_error *error) {
    if (!yd_world_find(path, world, error)) {
        return false;
    }
    if (!world->settings.text) {
        return yd_fail(error,
                       "%s: there is no world.mt; give the folder of a world that Luanti made",
                       world->folder);
    }
    world->is_only_map = false;
    return check_settings(world, error);
}

/* Only its name tells: "server_HOST_PORT", from Client::initLocalMapSaving. */
bool yd_world_is_clients(const yd_world *world) {
    static const char prefix[] = "/server_";
    const char *name = strrchr(world->folder, '/');
    if (strncmp(name, prefix, strlen(prefix)) != 0) {
        return false;
    }
    const char *end_of_host = strrchr(name + strlen(prefix), '_');
    const char *port = end_of_host ? end_of_host + 1 : "";
    return port[0] >= '1' && port[strspn(port, "0123456789")] == '\0' &&
           strtoul(port, nullptr, 10) <= UINT16_MAX;
}

void yd_world_destroy(yd_world *world) {
    free(world->folder);
    free(world->map_path);
    yd_conf_destroy(&world->settings);
    *world = (yd_world){};
}
