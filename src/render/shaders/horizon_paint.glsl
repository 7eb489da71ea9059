// Water that gives its own light, with the far side under it and the kawoosh's foam over it.

#include "air.glsl"
#include "gate.glsl"

layout(binding = YD_UNIT_GATE) uniform sampler2D far_side;
layout(binding = YD_UNIT_NOISE) uniform sampler2D noise;

in vec4 place;
in vec2 uv;
in vec3 haze, unhazed;
flat in vec4 water; // the time, from 0 to 1; foam; clearness; and 0 to leave the far side as it is
flat in vec4 to_far_side;
flat in vec2 far_side_size;

layout(location = 0) out vec4 colour;

const vec3 TINT = vec3(0.62, 0.86, 1.0);
const vec3 DEEP = vec3(0.004, 0.05, 0.26);
const vec3 SHALLOW = vec3(0.05, 0.34, 0.85);
const vec3 FOAM = vec3(0.86, 0.95, 1.0);
const float BENDING_NODES = 0.045; // how far a ripple moves what is seen through it

struct ripple {
    vec2 slope;
    float height; // about 0
    float crest;  // the bright net that waves focus light into
};

// Two fields of waves cross, and rings spread over both. Each repeats within the time's one turn.
ripple ripple_at(vec2 at, float out_share) {
    float rings = sin(34.0 * out_share - 50.0 * TURN * water.x) * smoothstep(0.0, 0.25, out_share);
    vec2 spread = rings * at / (length(at) + 1e-3);
    at = 0.55 * at + 0.004 * spread;
    vec3 first = textureLod(noise, at + vec2(2.0, 1.0) * water.x, 0.0).gba - 0.5;
    vec3 second = textureLod(noise, 1.3 * at.yx - vec2(1.0, 3.0) * water.x, 0.0).gab - 0.5;
    float height = first.x + second.x;
    float calm = saturate(6.0 * place.w); // the net fades before it is finer than a pixel
    float crest = mix(square(square(saturate(1.0 - 3.2 * abs(height)))), 0.25, calm);
    return ripple(first.yz + second.yz + 0.4 * spread, height + 0.12 * rings, crest);
}

vec3 pool(ripple wave, float out_share) {
    float rim = square(saturate(9.0 * (out_share + 0.06 * wave.height) - 8.0));
    float heart = square(square(saturate(1.0 - out_share + 0.25 * wave.height)));
    vec3 body = mix(DEEP, SHALLOW, saturate(0.75 - 0.65 * out_share + 0.7 * wave.height));
    return body + TINT * (wave.crest * (0.16 + 0.5 * (1.0 - out_share)) + 0.75 * heart + 0.5 * rim);
}

// Billows stream along the kawoosh, which is whiter the farther it stands from the horizon. Their
// pattern is wrapped around it like a paper cone, and so has no seam.
vec3 with_foam(vec3 under, ripple wave) {
    float risen = place.z - YD_HORIZON_REST;
    float radius = length(place.xy);
    vec2 around = place.xy / (radius + 0.02);
    vec2 at = around * (0.03 * (radius + YD_KAWOOSH_REACH - risen) + 0.06 * water.y);
    float billows = abs(textureLod(noise, at + 0.02 * wave.slope, 0.0).g - 0.5);
    float bubbles = abs(textureLod(noise, 3.1 * at.yx, 0.0).g - 0.5);
    float froth = 2.2 * billows + 1.3 * bubbles + 0.13 * risen + 0.1 * around.y;
    vec3 foam = mix(0.8 * SHALLOW, FOAM, smoothstep(0.15, 0.95, froth));
    return mix(under, foam, water.y * smoothstep(0.03, 0.35, risen));
}

// In sRGB, as it was drawn. It has its own haze already.
vec3 seen_through(ripple wave) {
    vec2 bent = gl_FragCoord.xy + water.w * min(BENDING_NODES / place.w, 12.0) * wave.slope;
    vec2 texel = clamp(bent * to_far_side.xy + to_far_side.zw, vec2(0.5), far_side_size - 0.5);
    vec3 far = textureLod(far_side, texel / textureSize(far_side, 0), 0.0).rgb;
    vec3 tinted = mix(far * mix(vec3(1.0), TINT, 0.3), TINT, 0.05 + 0.1 * wave.crest + 0.05 * wave.height);
    return mix(far, tinted, water.w);
}

void main() {
    float out_share = length(place.xy) / YD_RING_MOUTH;
    ripple wave = ripple_at(uv - 0.5, out_share);
    vec3 body = pool(wave, out_share);
    vec3 own = to_srgb(haze + unhazed * (FOAMING ? with_foam(body, wave) : body));
    float shore = smoothstep(0.8, 1.02, out_share + 0.1 * wave.height);
    float clearness = water.z * (1.0 - water.w * shore * shore);
    colour = vec4(clearness > 0.0 ? mix(own, seen_through(wave), clearness) : own, 1.0);
}
