// Keeps the quads that were not hidden in the last frame.

#include "sieve.glsl"

void main() {
    uint count = own_count();
    if (count == 0u) {
        return;
    }
    uint first = draws[own_draw()].first;
    uint first_kept = commands[own_draw()].base_vertex / 4u;
    for (uint i = gl_LocalInvocationID.x; i < count; i += gl_WorkGroupSize.x) {
        uvec4 quad = texelFetch(quads, int(first + i));
        if ((quad.z & YD_QUAD_HIDDEN) == 0u) {
            keep(quad, first_kept);
        }
    }
}
