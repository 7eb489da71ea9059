/* world_assets.h: the assets of a world's game: from the cache, or else from a scratch server. */
#ifndef YD_WORLD_ASSETS_H
#define YD_WORLD_ASSETS_H

#include "looks/assets.h"
#include "luanti/world.h"

typedef struct yd_world_assets_desc {
    const yd_world *world;
    const char *game;            /* an id or a folder; null is the world's own */
    const char *cache_folder;    /* as in yd_source_desc */
    const yd_texture_pack *pack; /* may be null; the assets borrow it */
    bool tries_again;            /* with mods that failed a short while ago */
} yd_world_assets_desc;

/* Tells the user of any mod that is left out. */
[[nodiscard]] yd_assets *yd_world_assets(const yd_world_assets_desc *desc, yd_error *error);

#endif
