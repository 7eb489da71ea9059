// One soft layer, behind all terrain.

#include "air.glsl"

layout(binding = YD_UNIT_NOISE) uniform sampler2D noise;

// Its alpha is how much of the sky it hides.
vec4 clouds(vec3 way) {
    vec2 at = cloud_place.xy + way.xz * (cloud_place.z / (max(way.y, 0.0) + 0.06)); // curved, like a dome
    float amount = textureLod(noise, at, 0.0).r + 0.22 * (textureLod(noise, 5.0 * at, 0.0).g - 0.5);
    float thickness = amount - mix(0.78, 0.26, cloud_colour.w);
    float cover = smoothstep(0.0, 0.16, thickness) * smoothstep(0.01, 0.16, way.y);
    float toward_sun = square(square(max(dot(way, to_sun.xyz), 0.0)));
    vec3 lit = sky_light.rgb * 1.1 + sun_colour.rgb * (0.62 + 0.5 * toward_sun) * (1.0 - saturate(2.6 * thickness - 0.2));
    return vec4(cloud_colour.rgb * lit, cloud_colour.w > 0.0 ? 0.92 * cover : 0.0);
}
