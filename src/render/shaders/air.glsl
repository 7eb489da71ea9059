// Rays, the colour of the sky, and the haze that takes its colour from that.

layout(binding = YD_UNIT_FRONTIER) uniform sampler1D frontier; // see view/frontier.h

const vec3 LAMP_COLOUR = vec3(1.0, 0.82, 0.58);
// A steep ray soon leaves the haze, or began above it. That goes more slowly downward, or a pale band
// would cross each mountain at the height of the eye.
const float CLEAR_ABOVE_NODES = 350.0;
const float CLEAR_BELOW_NODES = 1100.0;

float square(float value) {
    return value * value;
}

float saturate(float value) {
    return clamp(value, 0.0, 1.0);
}

// How bright a stored light level is, from 0 to 1.
float brightness(float level) {
    float fraction = level * (1.0 / 15.0);
    return fraction * fraction * (0.45 + 0.55 * fraction);
}

#ifndef FOR_VERTICES
vec3 ray_of_pixel() {
    return ray_at_origin.xyz + gl_FragCoord.x * ray_per_x.xyz + gl_FragCoord.y * ray_per_y.xyz;
}
#endif

// The direction that a pixel looks in.
vec3 way_of(vec3 ray) {
    return normalize(mix(ahead.xyz, ray, perspective));
}

vec3 position_of(vec3 ray, float depth) {
    return (ray + depth * ray_per_depth.xyz) * mix(1.0, near_nodes / max(depth, 1e-12), perspective);
}

vec3 sky(vec3 way) {
    float thin = square(square(1.0 - max(way.y, 0.0)));
    float halo = square(square(square(max(dot(way, sky_axes[0].xyz), 0.0))));
    return mix(zenith_colour.rgb, horizon_colour.rgb, thin) +
           halo_colour.rgb * halo * (0.05 + 0.25 * thin + 0.15 * square(square(square(halo))));
}

// How much of a surface is left at the limit of the view, and where the terrain ends.
float left_at_frontier(vec3 way, vec3 position, float distance) {
    float around = position.z / (4.0 * (abs(position.x) + abs(position.z)) + 1e-6);
    float sector = (position.x < 0.0 ? 0.5 - around : around) + 0.5 / YD_SHADER_SECTORS;
    float gone = length(position.xz) / textureLod(frontier, sector, 0.0).r;
    // From above, an edge is no horizon. What stands against the sky is one already.
    float level = saturate(3.0 * way.y + 2.0) * (1.0 - 0.6 * saturate(60.0 * way.y));
    float fade = max(level * (gone - 1.0 + frontier_fade) / frontier_fade,
                     (distance / far_nodes - 0.85) / 0.15);
    return 1.0 - perspective * smoothstep(0.0, 1.0, fade);
}

// What reaches the eye from a surface of this colour, which has these stored lights.
vec3 through_air(vec3 colour, vec3 way, vec3 position, float day, float night) {
    float distance = length(position);
    float climb = way.y * distance / (way.y > 0.0 ? CLEAR_ABOVE_NODES : CLEAR_BELOW_NODES);
    float thinning = inversesqrt(1.0 + climb * climb);
    float thickness = min(day, 1.0) * distance * haze_per_node * thinning; // caves have no haze
    vec3 scattered = thickness * (vec3(0.06, 0.1, 0.17) + thickness * vec3(0.8, 1.0, 1.3)); // blue most
    vec3 clear = 1.0 / (1.0 + scattered);
    vec3 haze = mix(sky(way), fog_colour.rgb, fog_colour.w);
    // Lamps light the haze too, which is what shows a town from kilometres away.
    float lamp = brightness(night);
    vec3 glow = LAMP_COLOUR * (4.0 * (1.0 - daylight) * lamp * sqrt(lamp));
    return mix(haze, mix(haze + glow, colour, clear), left_at_frontier(way, position, distance));
}

// Within a third of a step of the true curve, with no power function.
vec3 to_srgb(vec3 linear) {
    vec3 half_power = sqrt(max(linear, 0.0));
    vec3 quarter_power = sqrt(half_power);
    vec3 curve = 0.84996 * half_power + 0.28770 * quarter_power - 0.06365 * linear - 0.07530;
    return mix(curve, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}
