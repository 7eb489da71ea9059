// Turns what a sod noted at a pixel into a spot of ground: how it lies, and which layers show there.
// See mesh/sod.h and mesh/coat.h for what the textures hold.

#include "light.glsl"

layout(binding = YD_UNIT_SODS + 1) uniform sampler2D blends;
layout(binding = YD_UNIT_SODS + 2) uniform sampler2D normals;
layout(binding = YD_UNIT_COAT) uniform sampler2DArray coat_colours;

layout(location = YD_LOCATION_EYE) uniform vec3 eye;
layout(location = YD_LOCATION_QUALITY) uniform vec2 quality; // 1 for simple materials, and for dark hollows
layout(location = YD_LOCATION_COAT_POWERS) uniform vec3 coat_powers; // of two: the sides of its maps

const float DIMMING_PER_METRE = 0.3; // of stored light, under water
const float LEAST_DAY = 8.0;
const float WET_METRES = 0.5; // above the water
const float WET_DARKENING = 0.72;
const float SHADOW_LIFT_METRES = 0.2; // the smooth ground is not quite where its triangles are

struct spot {
    surface lit;     // its albedo is a factor
    vec3 place;      // in the estate
    vec3 in_region;  // likewise, from the region's corner
    bool is_wall;
    float open;      // the share of the sky in sight
    float layer;     // the lower of the two that show
    float share;     // of the upper
    float pixel_power; // of two: how many metres a pixel covers
};

// As yd_layer_weights.
float upper_share(float fraction, float drift) {
    float middle = 0.32 + drift * (0.51 - 0.14 * drift);
    float ahead_of = fraction * (1.0 - middle);
    return smoothstep(0.0, 1.0, ahead_of / (ahead_of + (1.0 - fraction) * middle));
}

spot spot_of(uvec2 noted, vec3 way, vec3 position) {
    const int CELLS = YD_SHADER_SOD_CELLS;
    int slot = int(noted.x & 0x7FFFu);
    int wall = int(noted.x >> 17 & 7u);
    ivec2 block = ivec2(noted.y, noted.y >> 11) & 2047;
    ivec2 region = 256 * ((block >> 3) - (ivec2(noted.y >> 22, noted.y >> 27) & 31));

    spot here;
    here.place = position + eye;
    here.in_region = here.place - vec3(region.x, 0.0, region.y);
    vec2 cells = (here.place.xz - vec2(CELLS * block)) / float(1 << int(noted.x >> 15 & 3u));
    vec2 corner = vec2((CELLS + 1) * ivec2(slot & (YD_SLOTS_PER_ROW - 1), uint(slot) / YD_SLOTS_PER_ROW));
    vec2 at = (corner + 0.5 + clamp(cells, 0.0, float(CELLS))) / vec2(textureSize(blends, 0));
    vec4 blend = textureLod(blends, at, 0.0);

    // The wall at the estate's edge is a cut through the lowest layer.
    here.is_wall = wall > 0;
    vec3 outward = vec3(int(wall == 2) - int(wall == 1), 0.0, int(wall == 4) - int(wall == 3));
    vec3 normal = normalize(here.is_wall ? outward : textureLod(normals, at, 0.0).xyz - 0.5);
    float value = here.is_wall ? 0.0 : 3.0 * blend.r;
    here.layer = min(floor(value), 2.0);
    here.share = upper_share(value - here.layer, blend.g);
    here.open = here.is_wall ? 1.0 : mix(1.0, blend.a, quality.y);

    float depth = YD_SHADER_SOD_DEPTH * blend.b - 1.0;
    float day = clamp(15.0 - DIMMING_PER_METRE * depth, LEAST_DAY, 15.0);
    here.lit = surface(vec3(mix(1.0, WET_DARKENING, saturate(1.0 + depth / WET_METRES))), normal, day, 0.0, 0.0);

    // A slanting pixel is long. Its whole length would blur the ground, and its width would shimmer.
    here.pixel_power = log2(pixel_width(length(position))) - 0.75 * log2(max(abs(dot(way, normal)), 0.02));
    return here;
}

float sunshine_on(spot here, vec3 position) {
    return sunshine(here.lit, position + SHADOW_LIFT_METRES * here.lit.normal, length(position));
}

// Which ways are right and down in a picture that is projected along this axis, so that it is
// neither mirrored nor upside down. From above, north is up.
mat2x3 plane_across(int axis, vec3 normal) {
    vec3 right = axis == 1 ? vec3(1.0, 0.0, 0.0)
               : axis == 0 ? vec3(0.0, 0.0, normal.x < 0.0 ? -1.0 : 1.0)
                           : vec3(normal.z < 0.0 ? 1.0 : -1.0, 0.0, 0.0);
    return mat2x3(right, axis == 1 ? vec3(0.0, 0.0, -1.0) : vec3(0.0, -1.0, 0.0));
}

// The axis that a spot is projected along when there is only one.
int only_axis(spot here) {
    return !here.is_wall ? 1 : abs(here.lit.normal.x) > 0.5 ? 0 : 2;
}
