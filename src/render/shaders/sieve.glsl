// What both halves of occlusion culling share. A team of eight invocations goes through the quads
// of one draw, and lists those that it keeps where the draw's command will find them.
//
// Each unit of the pool has a mark, which is set if its quad was hidden when it was last tested. A
// word has the marks of every eighth unit in a block of 256. An invocation takes a word at a time,
// so a team reads quads that are side by side.

#include "footprint.glsl"

const int TEAM = YD_MARKED_BLOCK / 32;

layout(local_size_x = TEAM * YD_DRAWS_PER_GROUP) in;

struct draw_entry { // a yd_draw
    float placement[4];
    int first, count;
    float lowest[3], highest[3];
};

struct command_entry {
    uint index_count, instance_count, first_index, base_vertex, base_instance;
};

layout(std430, binding = YD_BINDING_DRAWS) readonly buffer draw_block { draw_entry draws[]; };
layout(std430, binding = YD_BINDING_COMMANDS) buffer command_block { command_entry commands[]; };
layout(std430, binding = YD_BINDING_KEPT) writeonly buffer kept_block { int kept[]; };
layout(std430, binding = YD_BINDING_MARKS) buffer mark_block { uint marks[]; };

// What is read once, and not for each quad.
uint own_draw, first_kept;
int first_unit, end_unit;
vec4 placement;
lens eye;

void read_draw() {
    uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    uint number = group * YD_DRAWS_PER_GROUP + gl_LocalInvocationID.x / TEAM;
    own_draw = min(number, uint(draws.length()) - 1u);
    draw_entry draw = draws[own_draw];
    placement = vec4(draw.placement[0], draw.placement[1], draw.placement[2], draw.placement[3]);
    first_unit = draw.first;
    end_unit = number == own_draw ? draw.first + draw.count : 0;
    first_kept = commands[own_draw].base_vertex / YD_CORNER_NUMBERS;
    eye = read_lens();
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

void keep(int unit) {
    kept[first_kept + atomicAdd(commands[own_draw].index_count, YD_QUAD_INDICES) / YD_QUAD_INDICES] = unit;
}
