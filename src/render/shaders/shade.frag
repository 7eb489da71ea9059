// Lights each pixel of terrain once, however many faces were drawn over it.

#include "relay.glsl"
#include "surface.glsl"

layout(binding = YD_UNIT_DEPTHS) uniform sampler2D depths;

layout(location = 0) out vec4 colour;

void main() {
    vec3 ray = ray_of_pixel();
    vec3 way = way_of(ray);
    vec3 position = position_of(ray, texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r);
    colour = vec4(to_srgb(shade(surface_at_pixel(way, position), way, position)), 1.0);
}
