// Turns what the terrain pass noted at a pixel into a surface. For a quad that is the last two of
// its words, drawn in mesh/quad.h. For a facet it is the first 28 bits of a vertex's last word, as
// they are at that pixel, and its texel.

#include "light.glsl"
#include "paint.glsl"

layout(binding = YD_UNIT_SURFACES) uniform usampler2D surfaces;

const float MOST_SLANT = 0.12; // past this a texture gets no blurrier

// Blends four numbers, each `bits` wide and `step` bits from the last.
float blend_corners(uint packed_corners, uint bits, uint step, vec2 odd) {
    uvec4 shifted = uvec4(packed_corners) >> (step * uvec4(0u, 1u, 2u, 3u));
    vec4 corners = vec4(ivec4(shifted & ((1u << bits) - 1u)));
    vec2 rows = mix(corners.xz, corners.yw, odd.x);
    return mix(rows.x, rows.y, odd.y);
}

surface surface_at_pixel(vec3 way, vec3 position) {
    uvec2 noted = texelFetch(surfaces, ivec2(gl_FragCoord.xy), 0).xy;
    uint side = noted.x >> 24 & 7u;
    bvec3 across = equal(uvec3(side >> 1), uvec3(0u, 1u, 2u));
    float sign = (side & 1u) == 1u ? 1.0 : -1.0;

    // Along the run axis and the stack axis, and then the way up that Luanti has each side.
    vec3 point = position + eye_in_pattern.xyz;
    vec2 on_face = vec2(across.x ? point.z : point.x, across.y ? point.z : point.y);
    vec2 uv = on_face * vec2(across.y ? 1.0 : across.x ? sign : -sign, across.y ? -sign : -1.0);
    vec2 odd = 1.0 - abs(2.0 * fract(0.5 * on_face) - 1.0);

    surface quad;
    quad.normal = vec3(across) * sign;
    quad.day = blend_corners(noted.y, 4u, 8u, odd);
    quad.night = blend_corners(noted.y >> 4, 4u, 8u, odd);
    quad.shade = blend_corners(noted.x >> 16, 2u, 2u, odd);

    bool is_facet = (noted.x & YD_SURFACE_OF_FACET) != 0u;
    uvec2 paint = paint_of(is_facet ? 0u : noted.x & 0xFFFFu, side);
    float share = uintBitsToFloat(paint.y);
    float area = square(share * pixel_width(length(position))) / max(abs(dot(way, quad.normal)), MOST_SLANT);
    uint texel = texel_of(paint.x, share * uv, area, 0);

    vec3 facet_normal = vec3(ivec3(noted.x >> 16, noted.x >> 20, noted.x >> 24) & 15) - 7.0;
    vec3 facet_lights = 0.25 * vec3(ivec3(noted.x, noted.x >> 6, noted.x >> 12) & ivec3(63, 63, 15));
    return surface(colour_of(is_facet ? noted.y : texel),
                   is_facet ? facet_normal * inversesqrt(dot(facet_normal, facet_normal) + 1e-6) : quad.normal,
                   is_facet ? facet_lights.x : quad.day, is_facet ? facet_lights.y : quad.night,
                   is_facet ? facet_lights.z : quad.shade);
}
