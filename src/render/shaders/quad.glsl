// Unpacks a quad of any level. The layout is drawn in mesh/quad.h.

layout(binding = YD_UNIT_QUADS) uniform usamplerBuffer quads;

const float OVERLAP_PIXELS = 0.012;
const float MOST_EDGE_ON = 0.04;

// Merged quads meet at T-junctions, where rounding would let single pixels of sky through. So each
// grows by a little of a pixel's width, and by more when it is seen edge on.
float overlap(float pixel, float facing) {
    return OVERLAP_PIXELS * pixel / max(abs(facing), MOST_EDGE_ON);
}

uint side_of(uvec4 quad) {
    return quad.z >> 24 & 7u;
}

// Its lowest corner if `ends` is all 0, and its highest if all 1. `placement` is the section's
// lowest corner, and a cell's width.
vec3 end_of(uvec4 quad, uvec3 ends, vec4 placement) {
    uvec3 corner = uvec3(quad.x >> (ends.x << 3) & 0xFFu, quad.y >> (ends.y << 4) & 0xFFFFu,
                         quad.x >> (16u + (ends.z << 3)) & 0xFFu);
    float quarter = 0.25 * placement.w;
    return placement.xyz + vec3(ivec3(corner)) * vec3(quarter, 1.0, quarter);
}

bool is_cut(uvec4 quad) {
    return (quad.z >> 24 & YD_SHADER_CUT) != 0u;
}
