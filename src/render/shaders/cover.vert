// Only the place of a horizon, which hides what is behind it. See horizon_pass.h.

#include "clip.glsl"
#include "gate.glsl"

layout(location = 0) in vec3 point;

layout(location = YD_LOCATION_GATE_MIDDLE) uniform vec3 middle;
layout(location = YD_LOCATION_GATE_FRONT) uniform vec2 front;

invariant gl_Position; // it must fall on the very pixels that horizon.vert does

void main() {
    vec3 position = middle + gate_axes(front) * point;
    clip(position);
    gl_Position = to_clip * vec4(position, 1.0);
}
