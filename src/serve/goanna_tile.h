/* goanna_tile.h: the reply to tile_VERSION_STEP_X_Z, which is the body of a surface tile. */
#ifndef YD_GOANNA_TILE_H
#define YD_GOANNA_TILE_H

#include "serve/replies.h"

/* There is none for a tile that the protocol cannot carry whole. */
yd_replier yd_goanna_predict_tile;

#endif
