/* servers.h: real Luanti servers on loopback, and visits to them. */
#ifndef YD_SERVERS_H
#define YD_SERVERS_H

#include "base/numbers.h"
#include "play/session.h"
#include "support/testing.h"

#include <sys/types.h>

typedef struct test_server {
    pid_t process, relay;
    const char *folder;
    yd_address address; /* for the player "tester" */
} test_server;

/* `arguments` ends with null. The process ends when the test does, however that ends. */
pid_t spawn(const char *const *arguments, const char *output_path);
void end_process(pid_t *process);

/* Runs tests/game in a scratch folder. `settings` ends with null. */
test_server start_server(const char *name, const char *const *settings);
void stop_server(test_server *server);

/* From now on its address is that of tools/relay.c. */
void put_relay_before(test_server *server);

/* Logs in, registering if need be. The address, password and cache are filled in, and `player` may
 * be null for "tester". */
yd_session *open_session(const test_server *server, const char *player, yd_session_desc desc);

/* Has the server run some Lua (see tools/mods/referee). The result is good until the next call. */
[[gnu::format(printf, 2, 3)]]
const char *order(const test_server *server, const char *format, ...);

/* Repeats an order until it gives that result. */
void await_answer(const test_server *server, const char *lua, const char *expected);

/* Sleeps a little, or fails the test if that makes a minute since `since_s`. */
void keep_waiting(double since_s, const char *for_what);

#define WAIT_FOR(condition)                                                                        \
    for (double since_s = yd_now_s(); !(condition);) {                                             \
        keep_waiting(since_s, #condition);                                                         \
    }

#endif
