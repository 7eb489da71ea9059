// A horizon that has settled.

const bool FOAMING = false;

#include "horizon_paint.glsl"
