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

// A cut is moved this far along its ray, or its edge would show through the ground as dark specks.
const float CUT_DEPTH_PIXELS = 1.0;

bool is_cut(uvec4 quad) {
    return (quad.z >> 24 & YD_SHADER_CUT) != 0u;
}

// A quad as a box with no thickness, in perspective. All of it has grown as its farthest corner does.
struct plate {
    vec3 lowest, highest;
    bvec3 across; // which axis it faces along
    float plane;  // where it is on that axis
};

plate plate_of(uvec4 quad, vec4 placement, float pixel_per_node) {
    vec3 lowest = end_of(quad, uvec3(0u), placement);
    vec3 highest = end_of(quad, uvec3(1u), placement);
    bvec3 across = equal(uvec3(side_of(quad) >> 1), uvec3(0u, 1u, 2u));
    float distance = length(max(abs(lowest), abs(highest)));
    float plane = across.x ? lowest.x : across.y ? lowest.y : lowest.z;
    vec3 growth = mix(vec3(overlap(pixel_per_node * distance, plane / distance)), vec3(0.0), across);
    return plate(lowest - growth, highest + growth, across, plane);
}

// Along the run axis and the stack axis.
vec2 on_face(vec3 point, bvec3 across) {
    return vec2(across.x ? point.z : point.x, across.y ? point.z : point.y);
}
