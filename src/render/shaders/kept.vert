// As terrain.vert, for what culling has kept.

#include "kept.glsl"

#define unit_of kept_unit
#include "terrain.vert"
