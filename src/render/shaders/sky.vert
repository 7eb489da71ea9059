// As screen.vert, for sky.frag.

#define FOR_SKY
#include "screen.vert"
