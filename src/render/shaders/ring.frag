// A ring that is near enough for all of its engraving.

const bool ENGRAVED = true;

#include "ring_paint.glsl"
