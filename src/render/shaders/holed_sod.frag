// Notes a pixel of a sod, unless its materials' alpha makes a hole there.

#include "material.glsl"

flat in uvec2 noted_surface;
layout(location = 0) out uvec2 shown;

void main() {
    vec3 ray = ray_of_pixel();
    if (material_at(spot_of(noted_surface, way_of(ray), position_of(ray, gl_FragCoord.z))).solidity < 0.0) {
        discard;
    }
    shown = noted_surface;
}
