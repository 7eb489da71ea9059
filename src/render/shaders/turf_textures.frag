// Lights each pixel of ground whose layers are textures.

#include "relay.glsl"
#include "turf.glsl"

layout(binding = YD_UNIT_SURFACES) uniform usampler2D surfaces;
layout(binding = YD_UNIT_DEPTHS) uniform sampler2D depths;
layout(location = YD_LOCATION_HANGER) uniform uint hanger;

layout(location = 0) out vec4 colour;

void main() {
    uvec2 noted = texelFetch(surfaces, ivec2(gl_FragCoord.xy), 0).xy;
    if (noted.x >> YD_SURFACE_HANGER_SHIFT != hanger) {
        discard;
    }
    vec3 ray = ray_of_pixel();
    vec3 way = way_of(ray);
    vec3 position = position_of(ray, texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r);
    spot here = spot_of(noted, way, position);

    vec2 uv = here.place * plane_across(only_axis(here), here.lit.normal) / YD_SHADER_TEXTURE_METRES;
    float copy = here.pixel_power + coat_powers[0] - log2(float(YD_SHADER_TEXTURE_METRES));
    vec3 lower = textureLod(coat_colours, vec3(uv, here.layer), copy).rgb;
    vec3 upper = textureLod(coat_colours, vec3(uv, here.layer + 1.0), copy).rgb;
    vec3 albedo = here.lit.albedo * mix(lower * lower, upper * upper, here.share);

    vec3 lit = albedo * light_through(here.lit, sunshine_on(here, position), here.open);
    colour = vec4(to_srgb(through_air(squeezed(lit), way, position, here.lit.day, 0.0)), 1.0);
}
