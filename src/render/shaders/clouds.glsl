// One soft layer, behind all terrain.

#include "air.glsl"

layout(binding = YD_UNIT_CLOUDS) uniform usampler2D cloud_noise;

// A texel has all four corners of two noises, since llvmpipe is slow to filter.
float noise_at(vec2 at, int which) {
    vec2 place = at * YD_NOISE_WIDTH - 0.5;
    vec2 low = floor(place);
    int four = int(texelFetch(cloud_noise, ivec2(low) & YD_NOISE_WIDTH - 1, 0)[which]);
    vec4 corners = vec4(ivec4(four, four >> 8, four >> 16, four >> 24) & 255);
    vec2 rows = mix(corners.xz, corners.yw, place.x - low.x);
    return mix(rows.x, rows.y, place.y - low.y) * (1.0 / 255.0);
}

// Its alpha is how much of the sky it hides.
vec4 clouds(vec3 way) {
    vec2 at = cloud_place.xy + way.xz * (cloud_place.z / (max(way.y, 0.0) + 0.06)); // curved, like a dome
    float amount = noise_at(at, 0) + 0.22 * (noise_at(5.0 * at, 1) - 0.5);
    float thickness = amount - mix(0.78, 0.26, cloud_colour.w);
    float cover = smoothstep(0.0, 0.16, thickness) * smoothstep(0.01, 0.16, way.y);
    float toward_sun = square(square(max(dot(way, to_sun.xyz), 0.0)));
    vec3 lit = sky_light.rgb * 1.1 + sun_colour.rgb * (0.62 + 0.5 * toward_sun) * (1.0 - saturate(2.6 * thickness - 0.2));
    return vec4(cloud_colour.rgb * lit, cloud_colour.w > 0.0 ? 0.92 * cover : 0.0);
}
