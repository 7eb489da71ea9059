/* assets.h: all that a game says of how its nodes look: their definitions, aliases and media.
 * Threads: assets never change once made, so any number may share them. */
#ifndef YD_ASSETS_H
#define YD_ASSETS_H

#include "looks/texture.h"
#include "luanti/nodes.h"
#include "luanti/texture_pack.h"

typedef struct yd_assets yd_assets;

typedef struct yd_assets_parts {
    uint64_t stamp; /* differs whenever the rest does */
    const yd_nodes *nodes;
    yd_string aliases;    /* pairs of strings: an old name, and what it stands for */
    yd_string file_names; /* strings; those that the finder lacks are left out */
    yd_finder finder;
} yd_assets_parts;

/* Puts them in one file, whole or not at all. */
[[nodiscard]] bool yd_assets_save(const char *path, const yd_assets_parts *parts, yd_error *error);

/* Null if the file is missing or damaged. It may be replaced or removed while they are in use.
 * Borrows the pack, which may be null. */
yd_assets *yd_assets_open(const char *path, const yd_texture_pack *pack);
void yd_assets_destroy(yd_assets *assets);

uint64_t yd_assets_stamp(const yd_assets *assets);
uint64_t yd_assets_digest(const yd_assets *assets); /* of the file, and of any packs */
const yd_nodes *yd_assets_nodes(const yd_assets *assets);

/* Follows an alias. Null if the game has no such node. */
const yd_node_def *yd_assets_node(const yd_assets *assets, yd_string name);

/* Finds textures and models: in the texture pack first, if there is one, and last among the
 * pictures that come with Luanti. A pack's picture may be in another format than its name says. */
yd_finder yd_assets_finder(const yd_assets *assets);

#endif
