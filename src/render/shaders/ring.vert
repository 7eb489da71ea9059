// The shell, the band and the chevrons of a gate. See gate/model.h and ring_pass.c.

#include "clip.glsl"
#include "gate.glsl"

layout(location = 0) in vec3 point;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 pattern;
layout(location = 3) in vec2 slide;
layout(location = 4) in uvec2 part_and_chevron;
layout(location = 5) in vec4 middle_and_turn;
layout(location = 6) in vec3 front_and_shine;
layout(location = 7) in uvec4 day; // to the right, at the top, to the left and at the bottom
layout(location = 8) in uvec4 night;
layout(location = 9) in uvec2 lit_glyphs;
layout(location = 10) in mat3 locks;

out vec4 place;  // xyz: in the gate, or in a chevron; w: the radius
out vec4 lights; // day, night, the chevron's lamp, and the horizon's shine
out vec3 sight;  // xy: half way between the eye and the sun, in the gate; z: a pixel's width
flat out uvec4 face; // its normal and part, the lit glyphs, and their turn

const float CHEVRON_LIGHT = 6.0;
const float SPILL_NODES = 0.9; // how far a lamp's light creeps along the ring

void main() {
    uint part = part_and_chevron.x;
    uint chevron = part_and_chevron.y;
    bool of_chevron = part >= YD_PART_CHEVRON;
    vec3 row = chevron < 3u ? locks[0] : chevron < 6u ? locks[1] : locks[2];
    float lock = dot(row, vec3(equal(uvec3(chevron % 3u), uvec3(0u, 1u, 2u))));
    mat3 axes = gate_axes(front_and_shine.xy);
    vec3 position = middle_and_turn.xyz + axes * (point + vec3(lock * slide, 0.0));
    clip(position);
    gl_Position = to_clip * vec4(position, 1.0);

    vec2 outward = normalize(point.xy);
    vec4 shares = max(vec4(outward, -outward), 0.0);
    shares *= shares;
    float lamp = of_chevron ? lock : lock * max(1.0 - abs(pattern.y) / SPILL_NODES, 0.0);
    float least_night = of_chevron ? CHEVRON_LIGHT : 0.0;
    place = vec4(of_chevron ? pattern.yz : point.xy, point.z, pattern.x);
    lights = vec4(dot(shares, day), max(dot(shares, night), least_night), lamp, front_and_shine.z);

    float distance = length(position);
    vec3 to_eye = -mix(ahead.xyz, position / max(distance, 1e-6), perspective);
    vec3 glance = (to_eye + 0.8 * to_sun.xyz + vec3(0.0, 0.1, 0.0)) * axes;
    sight = vec3(glance.xy / (length(glance.xy) + 0.2), pixel_nodes.x * distance + pixel_nodes.y);

    uvec3 steps = uvec3(7.0 * (axes * normal) + 7.5);
    face = uvec4(steps.x | steps.y << 4 | steps.z << 8 | part << 12, lit_glyphs, floatBitsToUint(middle_and_turn.w));
}
