// Lights each pixel of ground whose layers are textures.

#include "relay.glsl"
#include "turf.glsl"

vec3 light_from(spot here, vec3 way, vec3 position) {
    vec2 uv = here.place * plane_across(only_axis(here), here.lit.normal) / YD_SHADER_TEXTURE_METRES;
    float copy = here.pixel_power + coat_powers[0] - log2(float(YD_SHADER_TEXTURE_METRES));
    vec3 lower = textureLod(coat_colours, vec3(uv, here.layer), copy).rgb;
    vec3 upper = textureLod(coat_colours, vec3(uv, here.layer + 1.0), copy).rgb;
    vec3 albedo = here.lit.albedo * mix(lower * lower, upper * upper, here.share);

    return albedo * light_through(here.lit, sunshine_on(here, position), here.open);
}

#include "turf_pixel.glsl"
