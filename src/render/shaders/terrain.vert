// There are no vertices in memory: a corner's number says which quad to fetch.

#include "clip.glsl"
#include "quad.glsl"

layout(location = YD_LOCATION_PLACEMENT) in vec4 placement;

flat out uvec2 surface;

// A cut is moved this far along its ray, or its edge would show through the ground as dark specks.
const float CUT_DEPTH_PIXELS = 1.0;

void main() {
    uvec4 quad = texelFetch(quads, gl_VertexID >> 2);
    uint axis = side_of(quad) >> 1;
    surface = quad.zw;

    // Which end of the quad this corner takes along each axis. Mirroring it on the opposite side
    // keeps every front face wound the same way.
    uint first = (uint(gl_VertexID) ^ side_of(quad)) & 1u;
    uint second = uint(gl_VertexID) >> 1 & 1u;
    uvec3 ends = axis == 0u ? uvec3(0u, first, second)
               : axis == 1u ? uvec3(second, 0u, first)
                            : uvec3(first, second, 0u);
    vec3 position = end_of(quad, ends, placement);

    vec3 across = vec3(equal(uvec3(axis), uvec3(0u, 1u, 2u)));
    float distance = length(position);
    vec3 way = mix(ahead.xyz, position / (distance + 1e-6), perspective);
    float pixel = pixel_nodes.x * distance + pixel_nodes.y;
    vec3 outward = (1.0 - across) * (2.0 * vec3(ivec3(ends)) - 1.0);
    position += outward * overlap(pixel, dot(way, across));
    position += way * ((quad.z >> 24 & YD_SHADER_CUT) != 0u ? CUT_DEPTH_PIXELS * pixel : 0.0);
    clip(position);
    gl_Position = to_clip * vec4(position, 1.0);
}
