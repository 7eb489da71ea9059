// What the shaders of a gate share.

#include "../../gate/dimensions.h"

const float TURN = 6.2831853;

// From a gate's own space to the world's axes. `front` is the x and z of the way that it faces.
mat3 gate_axes(vec2 front) {
    return mat3(-front.y, 0.0, front.x, 0.0, 1.0, 0.0, front.x, 0.0, front.y);
}
