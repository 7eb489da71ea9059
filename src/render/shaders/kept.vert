// As terrain.vert, for what culling has kept.

#include "kept.glsl"

#define PLACE_IN_POOL kept_unit
#include "terrain.vert"
