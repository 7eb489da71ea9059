/* assets.h: all that a game says of how its nodes look: their definitions, aliases and media.
 * Threads: assets never change once made, so any number may share them. */
#ifndef YD_ASSETS_H
#define YD_ASSETS_H

#include "looks/texture.h"
#include "luanti/nodes.h"

typedef struct yd_assets yd_assets;

void yd_assets_destroy(yd_assets *assets);

const yd_nodes *yd_assets_nodes(const yd_assets *assets);

/* Follows an alias. Null if the game has no such node. */
const yd_node_def *yd_assets_node(const yd_assets *assets, yd_string name);

/* Finds textures and models: in the texture pack first, if there is one. */
yd_finder yd_assets_finder(const yd_assets *assets);

#endif
