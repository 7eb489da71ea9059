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

void main() {
    vec3 ray = ray_of_pixel();
    vec3 position = position_of(ray, texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r);
    position += way_of(ray) * (0.01 + 1e-4 * length(position)); // a face is its solid side's
    ivec3 node = eye_node + ivec3(floor(eye_in_node + position));

    int level = YD_SHADER_TOP_LEVEL + 1;
    int entry = 0;
    ivec3 side;
    do {
        level--;
        side = node >> (YD_SHADER_SECTION_SHIFT + level) & 1;
        entry = texelFetch(tree, entry + side.x + 2 * side.y + 4 * side.z).r;
    } while (entry > 0 && level > 0);

    float brightness = (side.x ^ side.z) == 0 ? 1.0 : CHEQUER;
    colour = vec4(brightness * palette[level % palette.length()], entry < 0 ? OPACITY : 0.0);
}
