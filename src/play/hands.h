/* hands.h: pointing, digging, punching, placing and using. Part of the game. */
#ifndef YD_HANDS_H
#define YD_HANDS_H

#include "play/game.h"

/* `pressed` has the keys that went down since the last step. */
void yd_hands_step(yd_game *game, unsigned pressed, double seconds);

/* For when the connection is lost: puts back the nodes whose digging the server may not know of. */
void yd_hands_take_back(yd_game *game);

#endif
