// Finds paints, and samples them. The layouts are drawn in looks/atlas.h.

// For each slot of each row: its place in the atlas, and the share of it that one node shows.
layout(binding = YD_UNIT_PAINTS) uniform usamplerBuffer paints;
layout(binding = YD_UNIT_ATLAS) uniform usampler2DArray atlas;

uvec2 paint_of(uint row, uint slot) {
    return texelFetch(paints, int(row * YD_SHADER_SLOTS + slot)).xy;
}

// The nearest texel, from the copy whose texels are about as large as a pixel. `area` is how much
// of the picture a pixel covers, and no copy smaller than 2 ^ `least_power` is used.
uint texel_of(uint place, vec2 uv, float area, int least_power) {
    int full_power = int(place >> 26 & 15u);
    int wanted_power = (127 - (floatBitsToInt(area) >> 23)) >> 1; // log2, from its exponent
    int power = min(max(wanted_power, least_power), full_power);
    int side = 1 << power;
    ivec2 at = ivec2(fract(uv) * float(side)) & (side - 1);
    at += ivec2(place & 1023u, place >> 10 & 511u);
    at.x += (2 << full_power) - 2 * side;
    return texelFetch(atlas, ivec3(at, place >> 19 & 127u), 0).r;
}

vec3 colour_of(uint texel) {
    vec3 root = vec3(ivec3(texel, texel >> 10, texel >> 20) & 1023) * (1.0 / 1023.0);
    return root * root * root;
}

vec4 blended_colour_of(uint texel) {
    vec4 root = unpackUnorm4x8(texel);
    return vec4(root.rgb * root.rgb * root.rgb, root.a);
}

// How much of a picture this pixel covers.
#define AREA_OF(uv) abs(dFdx(uv.x) * dFdy(uv.y) - dFdy(uv.x) * dFdx(uv.y))
