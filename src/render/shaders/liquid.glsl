// What liquid does to the light that passes through it, from above and from below.

#include "surface.glsl"

layout(binding = YD_UNIT_DEPTHS) uniform sampler2D depths;
layout(binding = YD_UNIT_CLEAR_DEPTHS) uniform sampler2D clear_depths;
layout(binding = YD_UNIT_NOISE) uniform sampler2D noise;

// What is already in the picture is multiplied by the second, and the first is added.
layout(location = 0, index = 0) out vec4 added;
layout(location = 0, index = 1) out vec4 passed;

const float RIPPLE_NODES = 40.0; // the noise repeats after this, which divides YD_PATTERN_NODES

// The share of each colour that gets through. The liquid's own goes farthest, and none goes past
// `most_nodes`.
vec3 transmittance(vec3 albedo, float nodes, float most_nodes) {
    vec3 hue = albedo / (max(albedo.r, max(albedo.g, albedo.b)) + 1e-6);
    vec3 left = max(1.0 - nodes / (most_nodes * mix(vec3(0.3), vec3(1.0), sqrt(sqrt(hue)))), 0.0);
    return left * left * left;
}

// Ripples flatten out before they are as small as a pixel. `calm` tells how far they have.
vec3 rippled(vec3 normal, vec3 way, vec3 position, out float calm) {
    calm = saturate(0.9 * pixel_width(length(position)) / sqrt(abs(way.y) + 0.01));
    vec2 at = (position.xz + eye_in_pattern.xz) / RIPPLE_NODES;
    vec2 drift = vec2(seconds / YD_RIPPLE_SECONDS, 0.0);
    vec2 slope = textureLod(noise, at + drift, 0.0).ba + textureLod(noise, 2.0 * at.yx - drift, 0.0).ab - 1.0;
    return normalize(normal + 0.16 * (1.0 - calm) * abs(normal.y) * vec3(slope.x, 0.0, slope.y));
}

void blend_in(vec3 colour, vec3 behind) {
    added = vec4(to_srgb(colour) * (1.0 - behind), 0.0);
    passed = vec4(behind, 1.0);
}
