/* host.h: runs one of the user's worlds as a server on loopback, for its single player and with our
 * mod. Luanti saves to the world itself, as it always does, and nothing of ours is left there.
 * Threads: one at a time. */
#ifndef YD_HOST_H
#define YD_HOST_H

#include "luanti/install.h"
#include "luanti/mods.h"
#include "luanti/server.h"

constexpr char YD_SINGLE_PLAYER[] = "singleplayer";

typedef struct yd_host_desc {
    const yd_luanti_program *program;
    const yd_world *world; /* which has been claimed */
    const yd_mod_set *mods;
    const char *account; /* the player's password, in the form that Luanti stores */
    const char *folder;  /* absolute; as in yd_child_desc */
} yd_host_desc;

/* `server` has been prepared. Returns once it is listening. However we end, it is asked to stop,
 * and so saves the world. */
[[nodiscard]] bool yd_host_start(const yd_host_desc *desc, yd_server *server, yd_error *error);

/* Part of starting. Fails if what the server has printed shows that it runs without our mod, or
 * without one that the world needs and that is installed. */
[[nodiscard]] bool yd_host_check_mods(const yd_mod_set *mods, yd_string output, yd_error *error);

/* Waits until the world is saved. Fails if the server does, or had failed before. */
[[nodiscard]] bool yd_host_stop(const yd_world *world, yd_server *server, yd_error *error);

/* The text of the server's minetest.conf, to be freed: the user's own, from their folder `home` if
 * that is not null, under what Luanti's menu would set and what we must. */
[[nodiscard]] char *yd_host_settings(const yd_host_desc *desc, const yd_server *server,
                                     const char *home, yd_error *error);

#endif
