// The sun, the moon, and then the stars: a square of two triangles for each.

flat out int body;
flat out vec3 light;
out vec2 within; // from -1 to 1

const float STAR_RADIANS = 0.0019;

// From 0 to 1 (Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020).
vec3 chance(uint seed) {
    uvec3 v = uvec3(seed, 3u * seed + 1u, 7u * seed + 2u) * 1664525u + 1013904223u;
    v += v.yzx * v.zxy;
    v ^= v >> 16;
    v += v.yzx * v.zxy;
    return vec3(ivec3(v >> 8)) / 16777216.0;
}

void main() {
    body = gl_VertexID / 6;
    int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
    within = 2.0 * vec2(corner & 1, corner >> 1) - 1.0;

    vec3 luck = chance(uint(body));
    float height = 2.0 * luck.x - 1.0;
    vec2 around = sqrt(1.0 - height * height) * vec2(cos(6.2832 * luck.y), sin(6.2832 * luck.y));
    vec3 at = body < 2 ? vec3(1 - 2 * body, 0.0, 0.0) : vec3(around, height);
    float size = body < 2 ? bodies[body].w : max(STAR_RADIANS, 1.3 * pixel_nodes.x);
    float dimming = STAR_RADIANS * STAR_RADIANS / (size * size); // a wider star is no brighter
    light = body < 2 ? bodies[body].rgb : star_colour.rgb * dimming * (0.12 + 2.0 * pow(luck.z, 5.0));

    mat3 axes = mat3(sky_axes[0].xyz, sky_axes[1].xyz, sky_axes[2].xyz);
    vec3 right = normalize(cross(at, vec3(0.0, 1e-3, 1.0)));
    vec3 way = axes * (at + size * (within.x * right + within.y * cross(right, at)));
    gl_Position = to_clip * vec4(way, 0.0);
    gl_Position.z = gl_Position.w * near_nodes / far_nodes;
}
