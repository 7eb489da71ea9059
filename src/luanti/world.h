/* world.h: finds the files of a Luanti world. */
#ifndef YD_WORLD_H
#define YD_WORLD_H

#include "luanti/conf.h"

typedef struct yd_world {
    char *folder; /* absolute */
    /* Absolute, with no links. Unless the map was named outright this is the world's map.sqlite,
     * which stands for its map in bookmarks even if there is no such file. */
    char *map_path;
    bool is_only_map; /* it was named outright, so it is read whatever world.mt says */
    yd_conf settings; /* its world.mt */
} yd_world;

/* `path` is a world's folder, which need not have a map yet, or a map.sqlite or a map.db. Whatever
 * the result, destroy `world` afterwards. */
[[nodiscard]] bool yd_world_find(const char *path, yd_world *world, yd_error *error);
/* The same for a world that Luanti is to run. It must have a world.mt. */
[[nodiscard]] bool yd_world_find_playable(const char *path, yd_world *world, yd_error *error);

/* True of a map that a client saved while it played on a server, with enable_local_map_saving. */
bool yd_world_is_clients(const yd_world *world);

void yd_world_destroy(yd_world *world);

#endif
