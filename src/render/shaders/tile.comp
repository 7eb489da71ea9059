// Finds the nearest quad at each pixel of one tile, which is held in variables until its list ends.

#include "quad.glsl"
#include "tiles.glsl"

layout(local_size_x = YD_TILE_TEAM) in;

layout(binding = YD_UNIT_TEAMS) uniform isamplerBuffer teams; // the first tile of each
layout(binding = YD_UNIT_HEADS) uniform usamplerBuffer heads;
layout(binding = YD_UNIT_LINKS) uniform usamplerBuffer links;

layout(std430, binding = YD_BINDING_HITS) writeonly buffer hit_block { ivec4 new_hits[]; };

const int LONGEST_LIST = 8192; // llvmpipe would silently end a loop after 65,535 turns

// A tile is taken four pixels at a time. A loop would not be unrolled, and then it would be in memory.
#define FOR_EACH_FOUR(STEP) STEP(0); STEP(1); STEP(2); STEP(3); STEP(4); STEP(5); STEP(6); STEP(7)
ivec4 depths[8], units[8];

ivec2 first_of(int four) {
    return ivec2(4 * four % YD_TILE_WIDTH, 4 * four / YD_TILE_WIDTH);
}

// Where rays meet a quad

// A linear function of a pixel's place in the tile: what its x adds, what its y adds, and the rest.
#define linear vec3

vec4 at_four(linear function, int four) {
    vec2 first = vec2(first_of(four));
    return function.x * (first.x + vec4(0.0, 1.0, 2.0, 3.0)) + (function.y * first.y + function.z);
}

// What is read once, and not for each quad.
linear rays[3];
float near, pixel_per_node;

// The depth at which a ray meets the quad's plane is linear. So is its place on the quad, from -1 to
// 1, once that is multiplied by the depth. So no pixel needs a division.
struct meeting {
    linear depth, along, up;
    int unit, rank;
};

// The lowest bits of a depth tell apart quads that meet, so the order of a list changes nothing. As
// in terrain.frag they give the quarter and the axis. A quad far away can be so thin that it lies
// within one quarter of its neighbour, so they also give a little of its place.
const int RANK_BITS = 127;

int rank_of(uvec4 quad) {
    uint place = quad.x + 3u * quad.y + 5u * (quad.x >> 16);
    return int(place << 4 | side_of(quad) >> 1 << 2) & RANK_BITS;
}

meeting meeting_of(uvec4 link) {
    uvec4 quad = uvec4(link.xy, link.z << 24, 0u);
    plate face = plate_of(quad, placement_of(int(link.w % YD_MOST_RUNS)), pixel_per_node);
    vec2 middle = on_face(0.5 * (face.lowest + face.highest), face.across);
    vec2 reach = on_face(0.5 * (face.highest - face.lowest), face.across);
    float scale = near / (is_cut(quad) ? 1.0 + CUT_DEPTH_PIXELS * pixel_per_node : 1.0);

    linear depth = (face.across.x ? rays[0] : face.across.y ? rays[1] : rays[2]) * (scale / face.plane);
    linear along = (scale * (face.across.x ? rays[2] : rays[0]) - middle.x * depth) * (1.0 / reach.x);
    linear up = (scale * (face.across.y ? rays[2] : rays[1]) - middle.y * depth) * (1.0 / reach.y);
    return meeting(depth, along, up, int(link.z >> 4), rank_of(quad));
}

// Floats are compared by their bits.
void keep_nearer(meeting met, int four, inout ivec4 nearest, inout ivec4 nearest_units) {
    const int MAGNITUDE = 0x7FFFFFFF;
    ivec4 depth = floatBitsToInt(at_four(met.depth, four));
    ivec4 along = floatBitsToInt(at_four(met.along, four));
    ivec4 up = floatBitsToInt(at_four(met.up, four));
    bvec4 misses = greaterThan(max(along & MAGNITUDE, up & MAGNITUDE), depth);
    ivec4 ranked = (depth & ~RANK_BITS) - met.rank + (along >> 31) + 2 * (up >> 31);
    ranked = mix(ranked, ivec4(0), misses);
    nearest_units = mix(nearest_units, ivec4(met.unit), greaterThan(ranked, nearest));
    nearest = max(nearest, ranked);
}

// The tile

void aim_rays(ivec2 first_pixel) {
    vec2 pixel = vec2(first_pixel) + 0.5;
    vec3 first = ray_at_origin.xyz + pixel.x * ray_per_x.xyz + pixel.y * ray_per_y.xyz;
    for (int axis = 0; axis < 3; axis++) {
        rays[axis] = linear(ray_per_x[axis], ray_per_y[axis], first[axis]);
    }
    near = near_nodes;
    pixel_per_node = pixel_nodes.x;
}

void load(int texel, out ivec4 four_depths, out ivec4 four_units) {
    ivec4 left = texelFetch(hits, texel);
    ivec4 right = texelFetch(hits, texel + 1);
    four_depths = ivec4(left.xz, right.xz);
    four_units = ivec4(left.yw, right.yw);
}

void store(int texel, ivec4 four_depths, ivec4 four_units) {
    new_hits[texel] = ivec4(four_depths.x, four_units.x, four_depths.y, four_units.y);
    new_hits[texel + 1] = ivec4(four_depths.z, four_units.z, four_depths.w, four_units.w);
}

#define TEXEL(four) hit_texel_of(tile * TILE + first_of(four), across)
#define LOAD(four) load(TEXEL(four), depths[four], units[four])
#define KEEP_NEARER(four) keep_nearer(met, four, depths[four], units[four])
#define STORE(four) store(TEXEL(four), depths[four], units[four])

void main() {
    int across = tiles_across;
    ivec2 tile = texelFetch(teams, number_of_group()).xy + ivec2(gl_LocalInvocationID.x, 0);
    uint head = number_of_group() < group_count ? texelFetch(heads, tile.y * across + tile.x).x : 0u;
    aim_rays(tile * TILE);
    FOR_EACH_FOUR(LOAD);

    uint next = head;
    int turns = 0;
    do {
        uvec4 link = texelFetch(links, int(next));
        meeting met = meeting_of(link);
        FOR_EACH_FOUR(KEEP_NEARER);
        next = head == 0u ? 0u : link.w / YD_MOST_RUNS;
    } while (next != 0u && ++turns < LONGEST_LIST);

    if (next != 0u) {
        overflowed[0] = 1u;
    }
    if (head != 0u) {
        FOR_EACH_FOUR(STORE);
    }
}
