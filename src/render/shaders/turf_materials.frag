// Lights each pixel of ground whose layers are materials.

#include "relay.glsl"
#include "material.glsl"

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
    material made = material_at(here);

    // A bump on the far side of a hill does not catch the sun.
    float sun = sunshine_on(here, position) * saturate(8.0 * dot(here.lit.normal, to_sun.xyz));
    surface lit = surface(here.lit.albedo * made.albedo, made.normal, here.lit.day, 0.0, 0.0);
    vec3 reflected = glossy(lit, made.roughness, made.metalness, way, sun, here.open * made.occlusion);
    colour = vec4(to_srgb(through_air(squeezed(reflected + made.emission), way, position, lit.day, 0.0)), 1.0);
}
