// Tints each pixel by the level of the section that it shows, whatever kind of face drew it.

#include "relay.glsl"
#include "air.glsl"

layout(binding = YD_UNIT_DEPTHS) uniform sampler2D depths;
layout(binding = YD_UNIT_CHOICES) uniform isamplerBuffer tree; // a yd_choice_tree

// From the lowest corner of the world, in whole nodes and the rest.
layout(location = YD_LOCATION_EYE_NODE) uniform ivec3 eye_node;
layout(location = YD_LOCATION_EYE_IN_NODE) uniform vec3 eye_in_node;
layout(location = YD_LOCATION_PALETTE) uniform vec3 palette[YD_SHADER_INSPECTION_COLOURS];

layout(location = 0) out vec4 colour;

const float OPACITY = 0.625;
const float CHEQUER = 0.75; // every other section is this bright

// Which half of its parent, along each axis, is the section of that level around the node.
ivec3 side_of(ivec3 node, int level) {
    return node >> (YD_SHADER_SECTION_SHIFT + level) & 1;
}

int child_of(int family, ivec3 node, int level) {
    ivec3 side = side_of(node, level);
    return texelFetch(tree, family + side.x + 2 * side.y + 4 * side.z).r;
}

void main() {
    vec3 ray = ray_of_pixel();
    vec3 position = position_of(ray, texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r);
    position += way_of(ray) * (0.01 + 1e-4 * length(position)); // a face is its solid side's
    ivec3 node = eye_node + ivec3(floor(eye_in_node + position));

    // Every pixel takes every step: llvmpipe 22 spoils those that leave a loop before their neighbours.
    int level = YD_SHADER_TOP_LEVEL;
    int entry = child_of(0, node, level);
    for (int finer = level - 1; finer >= 0; finer--) {
        int child = child_of(max(entry, 0), node, finer);
        level = entry > 0 ? finer : level;
        entry = entry > 0 ? child : entry;
    }

    ivec3 side = side_of(node, level);
    float brightness = (side.x ^ side.z) == 0 ? 1.0 : CHEQUER;
    colour = vec4(brightness * palette[level % palette.length()], entry < 0 ? OPACITY : 0.0);
}
