// A blended facet. Panes are drawn twice if there is liquid in view: those pixels that are behind
// it before it is shaded, and the others after.

#include "light.glsl"
#include "paint.glsl"

layout(binding = YD_UNIT_CLEAR_DEPTHS) uniform sampler2D clear_depths;
layout(location = YD_LOCATION_SIDE_OF_LIQUID) uniform float side_of_liquid; // 1 is in front; 0 is both

in vec2 uv;
in vec3 lights;
in vec3 position;
flat in uvec2 place_and_normal;

layout(location = 0) out vec4 colour;

void main() {
    vec4 paint = blended_colour_of(texel_of(place_and_normal.x, uv, AREA_OF(uv), 0));
    ivec2 pixel = side_of_liquid == 0.0 ? ivec2(0) : ivec2(gl_FragCoord.xy);
    float side = gl_FragCoord.z >= 0.9999 * texelFetch(clear_depths, pixel, 0).r ? 1.0 : -1.0;
    if (paint.a == 0.0 || side == -side_of_liquid) {
        discard;
    }
    vec3 normal = vec3(ivec3(uvec3(place_and_normal.y) >> uvec3(0u, 4u, 8u)) & 15) - 7.0;
    surface lit = surface(paint.rgb, normalize(normal), 0.25 * lights.x, 0.25 * lights.y, 0.25 * lights.z);
    colour = vec4(paint.a * to_srgb(shade(lit, way_of(position), position)), paint.a);
}
