/* stand_in.h: our own dirt, grass, mountain and rock, for layers whose textures cannot be had.
 * Threads: any number at once. */
#ifndef YD_STAND_IN_H
#define YD_STAND_IN_H

#include "base/bitmap.h"

/* It tiles, has the mean colour of that layer's default, and lasts as long as the program. The
 * first call draws all four. */
const yd_bitmap *yd_stand_in(int layer);

#endif
