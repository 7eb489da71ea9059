// Tests every quad against the depth drawn so far, and marks it for the next frame. Keeps those
// that were hidden and are not now, since they have not been drawn.

#include "sieve.glsl"

layout(binding = YD_UNIT_DEPTHS) uniform sampler2D farthest;
layout(std430, binding = YD_BINDING_POOL) writeonly buffer pool_block { uint pool_words[]; };

const int TAPS = 4;
const float SNAP_PIXELS = 1.0 / 128.0; // a rasteriser may move a corner this far
const float DEPTH_SLACK = 1.0005;

bool is_hidden(uvec4 quad, vec4 placement) {
    vec2 low = vec2(1e9);
    vec2 high = vec2(-1e9);
    float nearest = 1e9;
    float furthest = -1e9;
    for (uint number = 0u; number < 4u; number++) {
        vec4 corner = corner_of(quad, number, placement);
        vec2 pixel = (corner.xy / max(corner.w, near_nodes) + 1.0) * 0.5 * screen;
        low = min(low, pixel);
        high = max(high, pixel);
        nearest = min(nearest, corner.w);
        furthest = max(furthest, corner.w);
    }

    // The pixels whose centres it may cover.
    ivec2 first = ivec2(ceil(clamp(low - 0.5 - SNAP_PIXELS, vec2(0.0), screen)));
    ivec2 last = ivec2(floor(clamp(high - 0.5 + SNAP_PIXELS, vec2(-1.0), screen - 1.0)));
    if (nearest <= near_nodes || any(lessThan(last, first))) {
        return nearest > near_nodes || furthest <= 0.0;
    }
    ivec2 size = last - first;
    int level = findMSB(max(max(size.x, size.y) - 1, 0) / (TAPS - 1)) + 1;
    level = min(level, YD_DEPTH_LEVELS - 1);
    first >>= level;
    last >>= level;
    float depth = DEPTH_SLACK * near_nodes / nearest;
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
