// A horizon whose kawoosh still shows.

const bool FOAMING = true;

#include "horizon_paint.glsl"
