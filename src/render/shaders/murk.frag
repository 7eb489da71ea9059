// The liquid that the eye is in, over the whole picture, and its surface from below.

#include "relay.glsl"
#include "liquid.glsl"

const float MURK_NODES = 90.0;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float surface_depth = texelFetch(clear_depths, pixel, 0).r;
    float depth = max(texelFetch(depths, pixel, 0).r, surface_depth);
    vec3 ray = ray_of_pixel();
    vec3 way = way_of(ray);
    vec3 position = position_of(ray, depth);
    float opacity = mix(0.4, 0.12, liquid_colour.w);
    float dry = -clip_plane.w / max(dot(clip_plane.xyz, way), 1e-3); // on this side of a gate
    float wet = max(length(position) - dry, 0.0);
    vec3 behind = (1.0 - opacity) * transmittance(liquid_colour.rgb, wet, MURK_NODES);

    // The sky shows only through a window overhead. Beyond 49 degrees the surface is a mirror.
    float calm;
    vec3 normal = rippled(surface_at_pixel(way, position).normal, way, position, calm);
    float window = smoothstep(0.6, 0.72, abs(dot(way, normal)));
    bool at_surface = depth > 0.0 && depth == surface_depth && abs(normal.y) > 0.5;
    behind *= at_surface ? mix(0.08, 1.0, window) : 1.0;

    float toward_light = mix(1.0, 0.55 + 0.4 * way.y, liquid_colour.w);
    float sheen = at_surface ? 1.2 + 3.0 * (1.0 - calm) * (normal.x + normal.z) : 1.0;
    blend_in(liquid_colour.rgb * toward_light * sheen, behind);
}
