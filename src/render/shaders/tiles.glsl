// What the tiler's compute shaders share. See tiler.h.
//
// A run is up to 64 quads of one draw, in two texels: its placement, and its first and count.
// Each tile has a list of links, which begins at its head and ends at 0:
//
//     words 0 and 1   those of a quad, so that tile.comp waits for memory once and not twice
//     word 2          the quad's side : 4 | its place in the pool : 28
//     word 3          its run : 12 | the next link : 20

#include "hits.glsl"

layout(location = YD_LOCATION_GROUP_COUNT) uniform int group_count;

layout(binding = YD_UNIT_RUNS) uniform usamplerBuffer runs;

// Links are taken from several shelves, so that threads do not contend for one count.
layout(std430, binding = YD_BINDING_TALLY) buffer tally_block {
    uint overflowed[YD_TALLY_STEP];
    uint taken[]; // a cache line for each shelf
};

const ivec2 TILE = ivec2(YD_TILE_WIDTH, YD_TILE_HEIGHT);

// llvmpipe gives each thread an equal stretch of a dispatch. So that each gets its share of the busy
// groups, neighbours are taken together as a card, and the cards are dealt into its layers.
int number_of_group() {
    uint card = gl_WorkGroupID.y * YD_SHELVES + gl_WorkGroupID.z;
    return int(card * YD_CARD_GROUPS + gl_WorkGroupID.x);
}

vec4 placement_of(int run) {
    return uintBitsToFloat(texelFetch(runs, 2 * run));
}
