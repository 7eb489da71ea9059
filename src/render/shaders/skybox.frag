// A server's own six pictures, in place of the sky's gradient.

#include "clouds.glsl"
#include "paint.glsl"

layout(location = 0) out vec4 colour;

void main() {
    vec3 way = way_of(ray_of_pixel());
    vec3 size = abs(way);
    int side;
    vec2 uv;
    if (size.y >= size.x && size.y >= size.z) {
        side = way.y > 0.0 ? 0 : 1;
        uv = vec2(-way.z, way.y > 0.0 ? way.x : -way.x) / size.y;
    } else if (size.x >= size.z) {
        side = way.x > 0.0 ? 2 : 3;
        uv = vec2(way.x > 0.0 ? -way.z : way.z, -way.y) / size.x;
    } else {
        side = way.z > 0.0 ? 5 : 4;
        uv = vec2(way.z > 0.0 ? way.x : -way.x, -way.y) / size.z;
    }
    uint place = uint(sky_places[side / 4][side % 4]);
    vec3 picture = colour_of(texel_of(place, 0.5 + 0.4999 * uv, square(0.5 * pixel_nodes.x), 0));
    vec4 cloud = clouds(way);
    colour = vec4(to_srgb(mix(picture * mix(0.03, 1.0, daylight), cloud.rgb, cloud.a)), 1.0);
}
