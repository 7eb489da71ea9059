// A point of a sod. The layouts of its index and its surface are drawn in sod_store.c.

layout(binding = YD_UNIT_SOD_RECORDS) uniform usamplerBuffer records;
layout(binding = YD_UNIT_SODS) uniform sampler2D heights;
layout(location = YD_LOCATION_WHOLE_ORIGIN) uniform vec4 whole_origin; // w: the foot of the walls
layout(location = YD_LOCATION_REST_OF_ORIGIN) uniform vec3 rest_of_origin;

flat out uvec2 noted_surface;

const int CELLS = YD_SHADER_SOD_CELLS;

// Moves a point of an edge to the nearest that the sod beside it has too. Both then have the very
// same edge, so not a pixel can fall between them.
int stitched(int along, int level, uint seam) {
    int block = min((along << level) / CELLS, 7);
    int stride = 1 << max(int(seam >> (4 * block) & 15u) - level, 0);
    return (along + stride / 2) & -stride;
}

void main() {
    int record = 2 * (gl_VertexID >> 16);
    uvec4 sod = texelFetch(records, record);
    uvec4 seams = texelFetch(records, record + 1);
    int slot = int(sod.x & 0x7FFFu);
    int level = int(sod.x >> 15 & 3u);
    noted_surface = sod.xy | uvec2((gl_VertexID >> 12 & 7) << 17, 0);

    ivec2 own = ivec2(gl_VertexID, gl_VertexID >> 6) & 63;
    ivec2 at = ivec2(own.y % CELLS == 0 ? stitched(own.x, level, own.y == 0 ? seams.z : seams.w) : own.x,
                     own.x % CELLS == 0 ? stitched(own.y, level, own.x == 0 ? seams.x : seams.y) : own.y);
    ivec2 corner = (CELLS + 1) * ivec2(slot % YD_SLOTS_PER_ROW, slot / YD_SLOTS_PER_ROW);
    float height = (gl_VertexID & 0x8000) != 0 ? whole_origin.w : texelFetch(heights, corner + at, 0).r;
    vec2 place = vec2(ivec2(sod.zw) + (at << level));
    precise vec3 position = (vec3(place.x, height, place.y) - whole_origin.xyz) - rest_of_origin;
    gl_Position = to_clip * vec4(position, 1.0);
}
