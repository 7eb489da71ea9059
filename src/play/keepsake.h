/* keepsake.h: what is kept of a game once its server has described it: its assets, in a file. */
#ifndef YD_KEEPSAKE_H
#define YD_KEEPSAKE_H

#include "looks/assets.h"
#include "net/login.h"
#include "play/game.h"

/* For a game that is described. Writes the file unless it has the same already, and opens it. */
[[nodiscard]] yd_assets *yd_keep_assets(const yd_game *game, const char *path,
                                        const yd_texture_pack *pack, yd_error *error);

/* The same for a server that is joined only for this. We leave before the player would enter. */
[[nodiscard]] yd_assets *yd_fetch_assets(const yd_address *address, const char *password,
                                         const char *path, const yd_texture_pack *pack,
                                         yd_error *error);

#endif
