// A gate's horizon and its kawoosh. See gate/horizon.h and horizon_pass.c.

#define FOR_VERTICES
#include "air.glsl"
#include "clip.glsl"
#include "gate.glsl"

layout(location = 0) in vec3 point;
layout(location = 1) in vec2 stirred;

layout(location = YD_LOCATION_GATE_MIDDLE) uniform vec3 middle;
layout(location = YD_LOCATION_GATE_FRONT) uniform vec2 front;
layout(location = YD_LOCATION_GATE_WATER) uniform vec4 gate_water;
layout(location = YD_LOCATION_TO_FAR_SIDE) uniform vec4 gate_to_far_side;
layout(location = YD_LOCATION_FAR_SIDE_SIZE) uniform vec2 gate_far_side_size;

out vec4 place; // xyz: in the gate; w: a pixel's width
out vec2 uv;
out vec3 haze, unhazed; // what the air adds to a colour, and what it leaves of it

// Uniforms are passed on, for the reason that relay.glsl gives.
flat out vec4 water, to_far_side;
flat out vec2 far_side_size;

invariant gl_Position; // as in cover.vert

void main() {
    vec3 position = middle + gate_axes(front) * point;
    clip(position);
    gl_Position = to_clip * vec4(position, 1.0);
    place = vec4(point, pixel_nodes.x * length(position) + pixel_nodes.y);
    uv = stirred;
    vec3 way = way_of(position + vec3(0.0, 1e-6, 0.0));
    haze = through_air(vec3(0.0), way, position, 15.0, 0.0);
    unhazed = through_air(vec3(1.0), way, position, 15.0, 0.0) - haze;
    water = gate_water;
    to_far_side = gate_to_far_side;
    far_side_size = gate_far_side_size;
}
