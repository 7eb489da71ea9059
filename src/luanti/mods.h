/* mods.h: the game and the mods that a world runs. */
#ifndef YD_MODS_H
#define YD_MODS_H

#include "base/tree.h"
#include "luanti/world.h"

typedef struct yd_mod {
    char *name; /* of lower-case letters, digits and underscores */
    char *folder;
    char *needs; /* the names of other mods, between commas or spaces */
    int rank;    /* Luanti lists worldmods before installed mods, and of each, modpacks first */
} yd_mod;

typedef YD_ARRAY(yd_mod) yd_mods;

typedef struct yd_mod_set {
    char *game_folder;
    yd_mods of_game;
    yd_mods
        added; /* by the world, as Luanti lists them, which decides the order that they run in */
    yd_bytes missing;  /* text: mods that it asks for, or that those need, and that are not found */
    yd_bytes stranded; /* text: mods that are left out, for want of another */
} yd_mod_set;

/* `game` is an id or a folder, or null for the world's own. Fails if there is no such game.
 * A world of all zeroes is a new one, whose own game is the default.
 * Whatever the result, destroy the set afterwards. */
[[nodiscard]] bool yd_mod_set_find(const yd_world *world, const char *game, yd_mod_set *set,
                                   yd_error *error);
void yd_mod_set_destroy(yd_mod_set *set);

/* Takes out an added mod, and all that need it. False if there is no such mod. */
bool yd_mod_set_drop(yd_mod_set *set, const char *name);

/* Of the names, sizes and times of the files that a copy would have, wherever they are. */
[[nodiscard]] bool yd_mod_set_fingerprint(const yd_mod_set *set, uint64_t *fingerprint,
                                          yd_error *error);

/* Gives a world its own copy, as game/ and worldmods/, without sounds or translations. */
[[nodiscard]] bool yd_mod_set_copy(const yd_mod_set *set, const char *world_folder,
                                   yd_error *error);

#endif
