// What both halves of occlusion culling share. A team of eight invocations goes through the quads
// of one draw, and copies those that it keeps to where the draw's command will find them.
//
// Each unit of the pool has a mark, which is set if its quad was hidden when it was last tested. A
// word has the marks of every eighth unit in a block of 256. An invocation takes a word at a time,
// so a team reads quads that are side by side.

#include "quad.glsl"

const int TEAM = YD_MARKED_BLOCK / 32;

layout(local_size_x = TEAM * YD_DRAWS_PER_GROUP) in;

struct draw_entry { // a yd_draw
    float placement[4];
    int first, count;
};

struct command_entry {
    uint index_count, instance_count, first_index, base_vertex, base_instance;
};

layout(std430, binding = YD_BINDING_DRAWS) readonly buffer draw_block { draw_entry draws[]; };
layout(std430, binding = YD_BINDING_COMMANDS) buffer command_block { command_entry commands[]; };
layout(std430, binding = YD_BINDING_KEPT) writeonly buffer kept_block { uvec4 kept[]; };
layout(std430, binding = YD_BINDING_MARKS) buffer mark_block { uint marks[]; };

const float SNAP_PIXELS = 1.0 / 128.0; // a rasteriser may move a corner this far

// What is read once, and not for each quad.
uint own_draw, first_kept, indices_per_quad;
int first_unit, end_unit;
vec4 placement;
mat3 to_screen; // to a pixel's x and y, each times its distance ahead, and that distance
vec2 size_pixels;
float near, pixel_per_node;

void read_draw() {
    uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    uint number = group * YD_DRAWS_PER_GROUP + gl_LocalInvocationID.x / TEAM;
    own_draw = min(number, uint(draws.length()) - 1u);
    draw_entry draw = draws[own_draw];
    placement = vec4(draw.placement[0], draw.placement[1], draw.placement[2], draw.placement[3]);
    first_unit = draw.first;
    end_unit = number == own_draw ? draw.first + draw.count : 0;
    first_kept = commands[own_draw].base_vertex / YD_CORNER_NUMBERS;
    indices_per_quad = commands[own_draw].first_index == 0u ? 6u : 3u;

    size_pixels = screen;
    near = near_nodes;
    pixel_per_node = pixel_nodes.x;
    for (int i = 0; i < 3; i++) {
        to_screen[i] = vec3((to_clip[i].xy + to_clip[i].w) * 0.5 * screen, to_clip[i].w);
    }
}

// Words of marks

int first_word() {
    return first_unit / YD_MARKED_BLOCK * TEAM + int(gl_LocalInvocationID.x % TEAM);
}

int unit_of(int word, int bit) {
    return (word & -TEAM) * 32 + (word & TEAM - 1) + bit * TEAM;
}

uint bits_before(int word, int unit) {
    int count = clamp((unit - unit_of(word, 0) + TEAM - 1) / TEAM, 0, 32);
    return count == 32 ? ~0u : (1u << count) - 1u;
}

uint bits_of_draw(int word) {
    return bits_before(word, end_unit) & ~bits_before(word, first_unit);
}

// The number of a bit that is set alone, from a float's exponent. findLSB is slow in llvmpipe.
int number_of(uint bit) {
    return (floatBitsToInt(float(int(bit))) >> 23 & 255) - 127;
}

void keep(uvec4 quad) {
    uint triangles = atomicAdd(commands[own_draw].index_count, indices_per_quad) / 3u;
    kept[first_kept + (indices_per_quad == 6u ? triangles >> 1 : triangles)] = quad;
}

// Where a quad falls

struct footprint {
    ivec2 first, last;       // of the pixels whose centres it may cover
    float nearest, furthest; // distances ahead
};

footprint footprint_of(uvec4 quad) {
    // All of it grows as much as its farthest corner does when it is drawn.
    vec3 lowest = end_of(quad, uvec3(0u), placement);
    vec3 highest = end_of(quad, uvec3(1u), placement);
    bvec3 across = equal(uvec3(side_of(quad) >> 1), uvec3(0u, 1u, 2u));
    float distance = length(max(abs(lowest), abs(highest)));
    float plane = across.x ? lowest.x : across.y ? lowest.y : lowest.z;
    vec3 growth = mix(vec3(overlap(pixel_per_node * distance, plane / distance)), vec3(0.0), across);
    vec3 extent = highest - lowest + 2.0 * growth;

    vec3 origin = to_screen * (lowest - growth);
    vec3 along = across.x ? to_screen[2] * extent.z : to_screen[0] * extent.x;
    vec3 up = across.y ? to_screen[2] * extent.z : to_screen[1] * extent.y;
    vec2 low = vec2(1e9);
    vec2 high = vec2(-1e9);
    for (int number = 0; number < 4; number++) {
        vec3 corner = origin + float(number & 1) * along + float(number >> 1) * up;
        vec2 pixel = corner.xy * (1.0 / corner.z);
        low = mix(low, pixel, lessThan(pixel, low));
        high = mix(high, pixel, greaterThan(pixel, high));
    }
    return footprint(ivec2(ceil(clamp(low - 0.5 - SNAP_PIXELS, vec2(0.0), size_pixels))),
                     ivec2(floor(clamp(high - 0.5 + SNAP_PIXELS, vec2(-1.0), size_pixels - 1.0))),
                     origin.z + min(along.z, 0.0) + min(up.z, 0.0),
                     origin.z + max(along.z, 0.0) + max(up.z, 0.0));
}

// The pixels of one that reaches through the near plane are not known.
bool may_cover_a_pixel(footprint place) {
    return place.nearest > near ? all(lessThanEqual(place.first, place.last)) : place.furthest > 0.0;
}
