/* recorded.h: the visit to a current Luanti server that is in tests/recordings. */
#ifndef YD_RECORDED_H
#define YD_RECORDED_H

#include "play/game.h"
#include "support/testing.h"

#define RECORDING YD_PROJECT "/tests/recordings/current.rec"

enum { RECORDED_PROTOCOL = 53 };

typedef YD_ARRAY(yd_string) recorded_messages;

/* They last as long as the program. */
const recorded_messages *messages_of_recording(void);

int opcode_of(yd_string message);

/* A game that has heard the first `count` of them, or if that is SIZE_MAX, all. */
yd_game *replay_game(size_t count);

yd_node node_named(const yd_game *game, const char *name);

#endif
