// Where there is no terrain.

#define FOR_SKY
#include "relay.glsl"
#include "clouds.glsl"

layout(location = 0) out vec4 colour;

void main() {
    vec3 way = way_of(ray_of_pixel());
    vec4 cloud = clouds(way);
    vec3 clear_sky = mix(sky(way), fog_colour.rgb, fog_colour.w * saturate(1.0 - 5.0 * way.y));
    colour = vec4(to_srgb(mix(clear_sky, cloud.rgb, cloud.a)), 1.0);
}
