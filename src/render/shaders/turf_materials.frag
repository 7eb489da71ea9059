// Lights each pixel of ground whose layers are materials.

#include "relay.glsl"
#include "material.glsl"

vec3 light_from(spot here, vec3 way, vec3 position) {
    material made = material_at(here);

    // A bump on the far side of a hill does not catch the sun.
    float sun = sunshine_on(here, position) * saturate(8.0 * dot(here.lit.normal, to_sun.xyz));
    surface lit = surface(here.lit.albedo * made.albedo, made.normal, here.lit.day, 0.0, 0.0);
    return made.emission + glossy(lit, made.roughness, made.metalness, way, sun, here.open * made.occlusion);
}

#include "turf_pixel.glsl"
