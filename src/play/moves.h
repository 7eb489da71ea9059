/* moves.h: holds a server's moves of the player for a moment, and then makes them all at once.
 * A teleport that turns the player comes as a place, a push and then a heading, and a frame drawn
 * in between would look the wrong way. */
#ifndef YD_MOVES_H
#define YD_MOVES_H

#include "play/game.h"

/* All zeroes holds none. Release it with free(moves.messages.items). */
typedef struct yd_moves {
    yd_bytes messages; /* each as a long string */
    double first_s;
} yd_moves;

/* Keeps a copy of the message if it is a move, and returns whether it was. */
bool yd_moves_hold(yd_moves *moves, yd_reader message, double now_s);

/* Gives them to the game, if they have been held for long enough. Fails as yd_game_receive does. */
[[nodiscard]] bool yd_moves_make(yd_moves *moves, yd_game *game, double now_s, yd_error *error);

#endif
