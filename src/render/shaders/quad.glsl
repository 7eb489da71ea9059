// Unpacks a quad of any level. The layout is drawn in mesh/quad.h.

layout(binding = YD_UNIT_QUADS) uniform usamplerBuffer quads;

// Merged quads meet at T-junctions, where rounding would let single pixels of sky through. So each
// grows by this much of a pixel, and by more when it is seen edge on.
const float OVERLAP_PIXELS = 0.012;
const float MOST_EDGE_ON = 0.04;

// A cut is moved this far along its ray, or its edge would show through the ground as dark specks.
const float CUT_DEPTH_PIXELS = 1.0;

uint side_of(uvec4 quad) {
    return quad.z >> 24 & 7u;
}

// Corner 0 to 3, in clip space. `placement` is the section's lowest corner, and a cell's width.
vec4 corner_of(uvec4 quad, uint number, vec4 placement) {
    uint axis = side_of(quad) >> 1;

    // Which end of the quad this corner takes along each axis. Mirroring it on the opposite side
    // keeps every front face wound the same way.
    uint first = (number ^ side_of(quad)) & 1u;
    uint second = number >> 1 & 1u;
    uvec3 ends = axis == 0u ? uvec3(0u, first, second)
               : axis == 1u ? uvec3(second, 0u, first)
                            : uvec3(first, second, 0u);

    uvec3 corner = uvec3(quad.x >> (ends.x << 3) & 0xFFu, quad.y >> (ends.y << 4) & 0xFFFFu,
                         quad.x >> (16u + (ends.z << 3)) & 0xFFu);
    float quarter = 0.25 * placement.w;
    vec3 position = placement.xyz + vec3(ivec3(corner)) * vec3(quarter, 1.0, quarter);

    vec3 across = vec3(equal(uvec3(axis), uvec3(0u, 1u, 2u)));
    float distance = length(position);
    vec3 way = mix(ahead.xyz, position / (distance + 1e-6), perspective);
    float pixel = pixel_nodes.x * distance + pixel_nodes.y;
    vec3 outward = (1.0 - across) * (2.0 * vec3(ivec3(ends)) - 1.0);
    position += outward * (OVERLAP_PIXELS * pixel / max(abs(dot(way, across)), MOST_EDGE_ON));
    position += way * ((quad.z >> 24 & YD_SHADER_CUT) != 0u ? CUT_DEPTH_PIXELS * pixel : 0.0);
    return to_clip * vec4(position, 1.0);
}
