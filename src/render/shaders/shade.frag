// The one shading path, for near and far: turns each pixel's surface and depth into its colour.

layout(binding = YD_UNIT_SURFACES) uniform usampler2D surfaces;
layout(binding = YD_UNIT_DEPTHS) uniform sampler2D depths;
layout(binding = YD_UNIT_LOOKS) uniform sampler2D looks;

layout(location = 0) out vec4 colour;

const vec3 LAMP_COLOUR = vec3(1.0, 0.78, 0.5);
const float THIN_AIR_NODES = 350.0;
const float LIQUID_SIGHT_NODES = 72.0;

float square(float value) {
    return value * value;
}

vec3 sky(vec3 way) {
    float thin = square(square(1.0 - max(way.y, 0.0)));
    float toward_sun = max(dot(way, to_sun.xyz), 0.0);
    float halo = square(square(square(toward_sun)));
    return mix(zenith_colour.rgb, horizon_colour.rgb, thin) +
           sun_colour.rgb * halo * (0.06 + 0.2 * thin + 0.2 * square(square(square(halo))));
}

vec3 sun_disc(vec3 way) {
    return 4.0 * sun_colour.rgb * smoothstep(0.99955, 0.9997, dot(way, to_sun.xyz));
}

// How bright a stored light level is, from 0 to 1.
float brightness(uint level) {
    float fraction = float(int(level)) / 15.0;
    return fraction * fraction * (0.35 + 0.65 * fraction);
}

// From -0.5 to 0.5, and the same all over one node.
float grain(vec3 position) {
    uvec3 node = uvec3(ivec3(floor(position + eye_in_pattern.xyz)) & (YD_PATTERN_NODES - 1));
    uint hash = (node.x + (node.y << 10) + (node.z << 20)) * 0x9E3779B1u;
    hash = (hash ^ hash >> 15) * 0x85EBCA77u;
    return float(int(hash >> 24)) / 255.0 - 0.5;
}

vec3 light_on(vec3 normal, uint day, uint night) {
    // Only level 15 has a clear view of the sky, which is as near as stored light comes to shadows.
    float sunlit = day == 15u ? 1.0 : 0.3 * brightness(day);
    float sun = sunlit * max(0.9 * dot(normal, to_sun.xyz) + 0.1, 0.0);
    float dome = brightness(day) * (0.74 + 0.26 * normal.y + 0.07 * abs(normal.z));
    vec3 lamp = LAMP_COLOUR * brightness(night) * (0.8 + 0.15 * normal.y + 0.06 * abs(normal.z));
    float least = range.z * (1.0 + 0.35 * normal.y + 0.15 * abs(normal.z));
    return max(sun * sun_colour.rgb + dome * sky_light.rgb, lamp) + least;
}

// Water shows more of the sky the flatter it is seen (Schlick, 1994).
vec3 reflect_sky(vec3 body, vec3 way, float daylight) {
    float flatness = 1.0 - abs(way.y);
    float mirror = 0.03 + 0.62 * flatness * square(square(flatness));
    return mix(body, sky(vec3(way.x, abs(way.y), way.z)), mirror * daylight);
}

vec3 shade(uint surface, vec3 way, float distance) {
    uint name = surface & 0xFFFFu;
    uint day = surface >> 16 & 15u;
    uint night = surface >> 20 & 15u;
    uint side = surface >> 24;
    vec3 normal = vec3(equal(uvec3(side >> 1), uvec3(0u, 1u, 2u))) * ((side & 1u) == 1u ? 1.0 : -1.0);

    vec4 look = texelFetch(looks, ivec2(name % YD_LOOKS_WIDTH, name / YD_LOOKS_WIDTH), 0);
    int finish = int(255.0 * look.a + 0.5);

    // The grain averages to nothing, and fades before a node is as small as a pixel.
    float roughness = finish == YD_FINISH_FOLIAGE ? 0.42 : finish == YD_FINISH_WATER ? 0.04 : 0.16;
    roughness *= clamp(1.15 - 1.6 * distance * ray_per_x.w, 0.0, 1.0);
    vec3 albedo = look.rgb * (1.0 + roughness * grain(way * distance - 0.25 * normal));

    vec3 lit = finish == YD_FINISH_GLOWING ? albedo : albedo * light_on(normal, day, night);
    bool open_water = finish == YD_FINISH_WATER && side == 3u;
    return open_water ? reflect_sky(lit, way, brightness(day)) : lit;
}

// How much of a surface the air hides. At the limit of the view it hides all.
float haze(vec3 way, float distance, uint surface) {
    float daylit = (surface >> 16 & 15u) == 0u ? 0.0 : 1.0; // no daylight fills the air of a cave
    float thinning = 1.0 + abs(way.y) * distance / THIN_AIR_NODES; // a steep ray soon leaves it
    float thickness = daylit * distance * range.y / thinning;
    float clear = 1.0 / (1.0 + thickness * (0.6 + thickness));
    return 1.0 - clear * (1.0 - smoothstep(0.85 * range.x, range.x, distance));
}

vec3 to_srgb(vec3 linear) {
    vec3 curve = 1.055 * pow(max(linear, 1e-6), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 ray = ray_at_origin.xyz + gl_FragCoord.x * ray_per_x.xyz + gl_FragCoord.y * ray_per_y.xyz;
    float ray_length = length(ray);
    vec3 way = ray / ray_length;

    float depth = texelFetch(depths, pixel, 0).r;
    float distance = min(ray_length * ray_at_origin.w / max(depth, 1e-12), range.x);
    vec3 seen = sky(way);
    if (distance < range.x) {
        uint surface = texelFetch(surfaces, pixel, 0).r;
        seen = mix(shade(surface, way, distance), seen, haze(way, distance, surface));
    } else {
        seen += sun_disc(way);
    }
    float murk = liquid_colour.w * (0.3 + 0.7 * sqrt(min(distance / LIQUID_SIGHT_NODES, 1.0)));
    colour = vec4(to_srgb(mix(seen, liquid_colour.rgb, murk)), 1.0);
}
