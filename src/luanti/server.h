/* server.h: a Luanti server that we start for ourselves, on loopback. scratch.h and host.h are its
 * two kinds. Threads: one at a time. */
#ifndef YD_SERVER_H
#define YD_SERVER_H

#include "base/child.h"

typedef struct yd_server {
    yd_child *child;
    int port;
    char password[33];
} yd_server;

/* Chooses a free port and a password. The caller then starts the child. */
[[nodiscard]] bool yd_server_prepare(yd_server *server, yd_error *error);

/* Lines for its minetest.conf, to be freed: it is to be reached only from this machine, and only
 * with the password. */
char *yd_server_private_settings(const yd_server *server);

/* Returns once it is listening. The world's folder is left out of any path that is quoted. */
[[nodiscard]] bool yd_server_await(const yd_server *server, const char *world, yd_error *error);

/* Says why it has ended, in its own words. The second takes all that it printed. Always false. */
bool yd_server_explain_end(const yd_server *server, const char *world, yd_error *error);
bool yd_server_explain_output(yd_string output, const char *world, yd_error *error);

/* Stops it too. */
void yd_server_destroy(yd_server *server);

#endif
