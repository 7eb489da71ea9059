// What both halves of occlusion culling share. One work group goes through the quads of one draw,
// and copies those that it keeps to where the draw's command will find them.

#include "quad.glsl"

layout(local_size_x = 32) in;

struct draw_entry { // a yd_draw
    float placement[4];
    uint first, count;
};

struct command_entry {
    uint index_count, instance_count, first_index, base_vertex, base_instance;
};

layout(std430, binding = YD_BINDING_DRAWS) readonly buffer draw_block { draw_entry draws[]; };
layout(std430, binding = YD_BINDING_COMMANDS) buffer command_block { command_entry commands[]; };
layout(std430, binding = YD_BINDING_KEPT) writeonly buffer kept_block { uvec4 kept[]; };

uint own_draw() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

uint own_count() {
    return own_draw() < uint(draws.length()) ? draws[own_draw()].count : 0u;
}

void keep(uvec4 quad, uint first_kept) {
    kept[first_kept + atomicAdd(commands[own_draw()].index_count, 6u) / 6u] = quad;
}
