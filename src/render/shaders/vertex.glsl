// Unpacks a vertex of a facet. The layout is drawn in mesh/quad.h.

#include "paint.glsl"

layout(binding = YD_UNIT_QUADS) uniform usamplerBuffer units;

out vec2 uv;
out vec3 lights; // day, night and shade, in quarters of a step
flat out uvec2 place_and_normal;

const uint UP = 0x7E7u;

// Returns its position. `origin` is the lowest corner of its section.
vec3 unpack_vertex(int unit, vec3 origin) {
    uvec4 words = texelFetch(units, unit);
    vec3 steps = vec3(ivec3(words.x & 0xFFFFu, words.x >> 16, words.y & 0xFFFFu));
    vec3 position = origin + (steps / YD_SHADER_VERTEX_STEPS - YD_SHADER_VERTEX_MARGIN);
    uv = vec2(int(words.z << 16) >> 16, int(words.z) >> 16) / YD_SHADER_UV_STEPS;
    lights = vec3(ivec3(words.w, words.w >> 6, words.w >> 12) & ivec3(63, 63, 15));

    // Plants sink into the ground as they get too small to see, so that no line shows where they end.
    bool upright = words.w >> 31 == 1u;
    uint normal = words.w >> 16 & 0xFFFu;
    float sunk = clamp(3.0 * (pixel_nodes.x * length(position) + pixel_nodes.y) / shape_nodes - 2.0, 0.0, 1.0);
    position.y -= upright ? sunk * float(int(normal)) / YD_SHADER_HEIGHT_STEPS : 0.0;

    place_and_normal = uvec2(paint_of(words.y >> 16, words.w >> 28 & 7u).x, upright ? UP | 1u << 12 : normal);
    return position;
}
