// Tests every quad against the depth drawn so far, and marks it for the next frame. Keeps those
// that were hidden and are not now, since they have not been drawn.

#include "sieve.glsl"

layout(binding = YD_UNIT_DEPTHS) uniform sampler2D farthest;
layout(std430, binding = YD_BINDING_POOL) writeonly buffer pool_block { uint pool_words[]; };

const int TAPS = 4;
const float SNAP_PIXELS = 1.0 / 128.0; // a rasteriser may move a corner this far
const float DEPTH_SLACK = 1.0005;

// The uniforms, which are read once and not for each quad.
mat3 to_screen; // to a pixel's x and y, each times its distance ahead, and that distance
vec2 size_pixels;
float near, pixel_per_node;

bool is_hidden(uvec4 quad, vec4 placement) {
    // All of it grows as much as its farthest corner does when it is drawn.
    vec3 lowest = end_of(quad, uvec3(0u), placement);
    vec3 highest = end_of(quad, uvec3(1u), placement);
    uint axis = side_of(quad) >> 1;
    vec3 across = vec3(equal(uvec3(axis), uvec3(0u, 1u, 2u)));
    float distance = length(max(abs(lowest), abs(highest)));
    vec3 growth = (1.0 - across) * overlap(pixel_per_node * distance, dot(lowest, across) / distance);
    vec3 extent = highest - lowest + 2.0 * growth;

    vec3 origin = to_screen * (lowest - growth);
    vec3 along = axis == 0u ? to_screen[2] * extent.z : to_screen[0] * extent.x;
    vec3 up = axis == 1u ? to_screen[2] * extent.z : to_screen[1] * extent.y;
    vec2 low = vec2(1e9);
    vec2 high = vec2(-1e9);
    float nearest = 1e9;
    float furthest = -1e9;
    for (int number = 0; number < 4; number++) {
        vec3 corner = origin + float(number & 1) * along + float(number >> 1) * up;
        vec2 pixel = corner.xy / max(corner.z, near);
        low = min(low, pixel);
        high = max(high, pixel);
        nearest = min(nearest, corner.z);
        furthest = max(furthest, corner.z);
    }

    // The pixels whose centres it may cover.
    ivec2 first = ivec2(ceil(clamp(low - 0.5 - SNAP_PIXELS, vec2(0.0), size_pixels)));
    ivec2 last = ivec2(floor(clamp(high - 0.5 + SNAP_PIXELS, vec2(-1.0), size_pixels - 1.0)));
    if (nearest <= near || any(lessThan(last, first))) {
        return nearest > near || furthest <= 0.0;
    }
    ivec2 size = last - first;
    int level = findMSB(max(max(size.x, size.y) - 1, 0) / (TAPS - 1)) + 1;
    level = min(level, YD_DEPTH_LEVELS - 1);
    first >>= level;
    last >>= level;
    float depth = DEPTH_SLACK * near / nearest;
    ivec2 at = first;
    while (at.y <= last.y && texelFetch(farthest, at, level).r > depth) {
        at = at.x < last.x ? at + ivec2(1, 0) : ivec2(first.x, at.y + 1);
    }
    return at.y > last.y;
}

void main() {
    uint count = own_count();
    if (count == 0u) {
        return;
    }
    size_pixels = screen;
    near = near_nodes;
    pixel_per_node = pixel_nodes.x;
    for (int i = 0; i < 3; i++) {
        to_screen[i] = vec3((to_clip[i].xy + to_clip[i].w) * 0.5 * screen, to_clip[i].w);
    }
    draw_entry draw = draws[own_draw()];
    vec4 placement = vec4(draw.placement[0], draw.placement[1], draw.placement[2], draw.placement[3]);
    uint first_kept = commands[own_draw()].base_vertex / 4u;
    for (uint i = gl_LocalInvocationID.x; i < count; i += gl_WorkGroupSize.x) {
        uvec4 quad = texelFetch(quads, int(draw.first + i));
        bool was_hidden = (quad.z & YD_QUAD_HIDDEN) != 0u;
        bool hidden = is_hidden(quad, placement);
        if (hidden != was_hidden) {
            pool_words[4u * (draw.first + i) + 2u] = quad.z ^ YD_QUAD_HIDDEN;
        }
        if (was_hidden && !hidden) {
            keep(quad, first_kept);
        }
    }
}
