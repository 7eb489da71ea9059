// Adds each quad of a run to the list of every tile in which it may cover a pixel.

#include "footprint.glsl"
#include "kept.glsl"
#include "tiles.glsl"

layout(local_size_x = YD_RUN_QUADS) in;

layout(location = YD_LOCATION_ARE_KEPT) uniform bool are_kept;

layout(std430, binding = YD_BINDING_HEADS) buffer head_block { uint heads[]; };
layout(std430, binding = YD_BINDING_LINKS) writeonly buffer link_block { uvec4 links[]; };

void link_to_tiles(uvec3 words, int run, ivec2 first, ivec2 size) {
    uint count = size.x * size.y;
    uint shelf = gl_WorkGroupID.z;
    uint link = 1u + atomicAdd(taken[shelf * YD_TALLY_STEP], count);
    if (link + count > YD_SHELF_LINKS) {
        overflowed[0] = 1u;
        return;
    }

    link += shelf * YD_SHELF_LINKS;
    uint end = link + count;
    int across = tiles_across;
    int row = first.y * across + first.x;
    int column = 0;
    do {
        uint next = atomicExchange(heads[row + column], link);
        links[link] = uvec4(words, next * YD_MOST_RUNS + run);
        column = column + 1 == size.x ? 0 : column + 1;
        row += column == 0 ? across : 0;
    } while (++link < end);
}

void main() {
    int run = number_of_group();
    uvec2 range = texelFetch(runs, 2 * run + 1).xy;
    int number = int(range.x + gl_LocalInvocationID.x);
    uint unit = are_kept ? kept_unit(number) : number;
    uvec4 quad = texelFetch(quads, int(unit));
    footprint place = footprint_of(quad, placement_of(run), read_lens());
    if (run < group_count && gl_LocalInvocationID.x < range.y && may_cover_a_pixel(place)) {
        ivec2 first = place.first / TILE;
        link_to_tiles(uvec3(quad.xy, unit << 4 | quad.z >> 24 & 15u), run, first, place.last / TILE - first + 1);
    }
}
