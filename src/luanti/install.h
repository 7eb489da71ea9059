/* install.h: finds what is installed of Luanti on this machine. It only ever reads. */
#ifndef YD_INSTALL_H
#define YD_INSTALL_H

#include "base/tree.h"

typedef struct yd_luanti_program {
    char *path;             /* absolute */
    bool is_client;         /* and so a server only with --server */
    char *portable;         /* the folder that it runs in place from and writes to, if it does */
    const char *flatpak_id; /* if it is one; `path` can then be read, but not run */
    char *flatpak;          /* the program that runs it */
} yd_luanti_program;

/* $LUANTI_SERVER, or else the server, the client or a Flatpak. Destroy it whatever the result. */
[[nodiscard]] bool yd_luanti_program_find(yd_luanti_program *program, yd_error *error);
void yd_luanti_program_destroy(yd_luanti_program *program);

/* The folders that hold "games", "mods", "textures", "worlds" or "client", the user's before the
 * system's. A world's folder, which may be null, leads to those of the Luanti that it belongs to.
 */
yd_paths yd_content_folders(const char *kind, const char *world_folder);

/* The folder with the user's minetest.conf, and so their mods, to be freed; or null. */
char *yd_find_user_home(const char *world_folder);

/* Each gives a folder, to be freed, or null. The first two take a name, or else a path. */
[[nodiscard]] char *yd_find_game(const char *name, const char *world_folder, yd_error *error);
[[nodiscard]] char *yd_find_texture_pack(const char *name, const char *world_folder,
                                         yd_error *error);
[[nodiscard]] char *yd_find_default_game(yd_error *error);
char *yd_find_base_textures(void);

/* Whether a player can make a new world of the game with it. */
bool yd_game_allows_mapgen(const char *game_folder, const char *mapgen);

#endif
