// Blends the materials at a spot of ground: two layers at most, each projected along up to three
// axes. A loop visits only those that show, since llvmpipe would run both sides of a branch.

#include "turf.glsl"

layout(binding = YD_UNIT_COAT + 1) uniform sampler2DArray coat_finishes;
layout(binding = YD_UNIT_COAT + 2) uniform sampler2DArray coat_glows;
layout(location = YD_LOCATION_COAT_FITS) uniform vec4 fits[8]; // a yd_coat_fit for each layer

struct material {
    vec3 albedo, normal, emission;
    float roughness, metalness, occlusion;
    float solidity; // how far alpha is above the cutoff
};

vec3 axis_weights(spot here) {
    vec3 weights = here.lit.normal * here.lit.normal;
    weights *= weights;
    weights *= weights;
    weights = max(weights / dot(weights, vec3(1.0)) - 0.01, 0.0);
    vec3 only = vec3(equal(ivec3(only_axis(here)), ivec3(0, 1, 2)));
    return quality.x > 0.0 ? only : weights / dot(weights, vec3(1.0));
}

material material_at(spot here) {
    vec2 layers = max(vec2(1.0 - here.share, here.share) - 0.1, 0.0);
    layers /= layers.x + layers.y;
    vec3 axes = axis_weights(here);
    int axis_bits = int(axes.x > 0.0) | int(axes.y > 0.0) << 1 | int(axes.z > 0.0) << 2;
    int left = (layers.x > 0.0 ? axis_bits : 0) | (layers.y > 0.0 ? axis_bits << 4 : 0);

    material sum = material(vec3(0.0), vec3(0.0), vec3(0.0), 0.0, 0.0, 0.0, 0.0);
    float upright = 0.0;
    for (; left != 0; left &= left - 1) {
        int bit = left & -left;
        bool is_upper = bit >= 16;
        int axis = (bit & 0x11) != 0 ? 0 : (bit & 0x22) != 0 ? 1 : 2;
        float weight = (is_upper ? layers.y : layers.x) * (axis == 0 ? axes.x : axis == 1 ? axes.y : axes.z);
        int layer = int(here.layer) + int(is_upper);
        mat2 turn = mat2(fits[2 * layer]);
        vec4 fit = fits[2 * layer + 1];

        // The format's v runs down from 1 where the plane's runs up from 0.
        mat2x3 plane = plane_across(axis, here.lit.normal);
        vec2 uv = here.in_region * plane / YD_SHADER_MATERIAL_METRES + vec2(0.0, 1.0);
        vec3 at = vec3(uv * turn + fit.xy, layer);
        vec3 copies = coat_powers + here.pixel_power + log2(fit.w / YD_SHADER_MATERIAL_METRES + 1e-9);
        vec4 colour = textureLod(coat_colours, at, copies[0]);
        vec4 finish = textureLod(coat_finishes, at, copies[1]);
        vec4 glow = textureLod(coat_glows, at, copies[2]);

        // A normal map's x is toward the right of its picture, and its y toward the top.
        vec2 lean = (255.0 * finish.xy - 128.0) / 127.0;
        vec2 lengths = inversesqrt(vec2(dot(turn[0], turn[0]), dot(turn[1], turn[1])) + 1e-12);
        sum.normal += weight * (plane * (turn * (lean * lengths * vec2(1.0, -1.0))));
        upright += weight * sqrt(max(1.0 - dot(lean, lean), 0.01));
        sum.albedo += weight * colour.rgb * colour.rgb;
        sum.solidity += weight * (colour.a - fit.z);
        sum.roughness += weight * finish.z;
        sum.metalness += weight * finish.w;
        sum.emission += weight * glow.rgb * glow.rgb;
        sum.occlusion += weight * glow.a;
    }
    vec3 normal = here.lit.normal;
    sum.normal = normalize(mix(sum.normal + normal * (upright - dot(normal, sum.normal)), normal, quality.x));
    sum.emission *= 1.0 - quality.x;
    sum.occlusion = mix(sum.occlusion, 1.0, quality.x);
    return sum;
}
