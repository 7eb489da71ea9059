// A ring whose engraving would be finer than a pixel.

const bool ENGRAVED = false;

#include "ring_paint.glsl"
