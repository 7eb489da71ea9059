// The one way that anything is lit, near or far.

#include "air.glsl"

layout(binding = YD_UNIT_SHADOWS) uniform sampler2DArrayShadow shadow_maps;

const float LEAST_LIGHT = 0.025; // enough to make out the walls of a cave
const float KNEE = 0.6;      // above this, light is squeezed so that snow and sand keep their detail
const float SHADE_PER_NODE = 0.24; // of the sky, that each closed node at a corner hides
const float MIRRORED_CLOUD = 0.3; // of the sky; a pure blue would turn gold green

struct surface {
    vec3 albedo, normal;
    float day, night; // stored light, from 0 to 15
    float shade;      // how many closed nodes there are at the nearest corners, from 0 to 3
};

float pixel_width(float distance) {
    return pixel_nodes.x * distance + pixel_nodes.y;
}

// From 1, to 0 where nodes are so small that meshes have no shapes or shade.
float nearness(float distance) {
    return saturate(2.5 - 2.5 * pixel_width(distance) / shape_nodes);
}

// Without a map, stored light must do: only level 15 has a clear view of the sky.
float sunshine(surface lit, vec3 position, float distance) {
    vec4 beside = vec4(position + lit.normal * (shadow_slack * distance), 1.0);
    vec4 at = vec4(0.0, 0.0, 0.0, -1.0);
    for (int cascade = YD_SHADER_CASCADES - 1; cascade >= 0; cascade--) {
        vec3 within = beside * mat3x4(to_cascade[3 * cascade], to_cascade[3 * cascade + 1], to_cascade[3 * cascade + 2]);
        at = dot(within, within) < 0.99 ? vec4(within, cascade) : at;
    }
    float mapped = texture(shadow_maps, vec4(0.5 + 0.5 * at.xy, at.w, 0.5 + 0.5 * at.z));
    float guessed = mix(0.3, 1.0, saturate(lit.day - 14.0));
    return (at.w < -0.5 ? guessed : mapped) * saturate(1.5 * brightness(lit.day));
}

// The share of the sky that reaches it.
float openness(surface lit, float distance) {
    return 1.0 - SHADE_PER_NODE * lit.shade * nearness(distance);
}

vec3 light_through(surface lit, float sun, float open) {
    vec3 normal = lit.normal;
    float day = brightness(lit.day);
    float direct = sun * max(dot(normal, to_sun.xyz), 0.0) * (0.5 + 0.5 * open);
    float dome = day * (0.76 + 0.24 * normal.y + 0.07 * abs(normal.z));
    // By day lamps hardly show, but for what is itself aglow.
    float lamp = brightness(lit.night) * (1.0 - 0.7 * daylight * day * saturate((14.0 - lit.night) / 4.0)) *
                 (0.85 + 0.15 * normal.y + 0.06 * abs(normal.z));
    float least = LEAST_LIGHT * (1.0 - 0.8 * day) * (1.0 + 0.35 * normal.y + 0.15 * abs(normal.z));
    vec3 natural = direct * sun_colour.rgb + open * dome * sky_light.rgb;
    return exposure * (max(natural, open * lamp * LAMP_COLOUR) + open * least);
}

vec3 light_on(surface lit, float sun, float distance) {
    return light_through(lit, sun, openness(lit, distance));
}

// What a surface of glTF's metallic-roughness kind sends toward the eye. It mirrors the sky, and the
// sun by the GGX lobe (Walter and others, 2007). The rougher it is, the more it is lit as a node is.
vec3 glossy(surface lit, float roughness, float metalness, vec3 way, float sun, float open) {
    vec3 light = light_through(lit, sun, open);
    float facing = saturate(-dot(way, lit.normal));
    vec3 bounced = reflect(way, lit.normal);
    vec3 clouded = mix(sky(bounced), sky_light.rgb + 0.6 * sun_colour.rgb, MIRRORED_CLOUD);
    vec3 mirrored = open * brightness(lit.day) * clouded * mix(0.3, 1.0, saturate(1.0 + 4.0 * bounced.y));

    float width = square(square(max(roughness, 0.12)));
    float lobe = width / square(mix(1.0, width, square(saturate(dot(lit.normal, normalize(to_sun.xyz - way))))));
    float lighted = saturate(dot(lit.normal, to_sun.xyz));
    float unmasked = 0.5 * lighted / (mix(2.0 * lighted * facing, lighted + facing, square(roughness)) + 1e-4);
    vec3 sharp = mirrored + exposure * sun * lobe * unmasked * sun_colour.rgb;

    vec3 head_on = mix(vec3(0.04), lit.albedo, metalness);
    float flatness = square(square(1.0 - facing)) * (1.0 - facing);
    vec3 mirror = mix(head_on, max(vec3(square(1.0 - roughness)), head_on), flatness);
    return (1.0 - metalness) * (1.0 - mirror) * lit.albedo * light + mirror * mix(sharp, light, square(roughness));
}

vec3 squeezed(vec3 colour) {
    float excess = max(max(colour.r, max(colour.g, colour.b)) - KNEE, 0.0);
    return colour * ((KNEE + excess / (1.0 + excess / (1.1 - KNEE))) / (KNEE + excess));
}

// In linear light, with the air in front of it.
vec3 shade(surface lit, vec3 way, vec3 position) {
    float distance = length(position);
    vec3 colour = lit.albedo * light_on(lit, sunshine(lit, position, distance), distance);
    return through_air(squeezed(colour), way, position, lit.day, lit.night);
}
