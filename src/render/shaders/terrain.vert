// There are no vertices in memory: a corner's number says which quad to fetch.

#include "clip.glsl"
#include "quad.glsl"

#ifndef PLACE_IN_POOL
#define PLACE_IN_POOL(number) number
#endif

layout(location = YD_LOCATION_PLACEMENT) in vec4 placement;

flat out uvec2 surface;
flat out ivec2 ranking;
out vec2 within;

invariant gl_Position; // the same from kept.vert, or culling could change a pixel

void main() {
    uint number = uint(gl_VertexID);
    uvec4 quad = texelFetch(quads, PLACE_IN_POOL(int(number / YD_CORNER_NUMBERS)));
    uint axis = side_of(quad) >> 1;
    surface = quad.zw;
    ranking = ivec2(15.0 * perspective, 4u * axis); // parallel rays have no bits to spare, and no culling

    // From -1 to 1 across the quad. Mirroring it on the opposite side keeps every front face wound
    // the same way.
    vec2 corner = 2.0 * vec2(ivec2(number, number >> 1) & 1) - 1.0;
    within = corner;
    corner.x = (side_of(quad) & 1u) == 1u ? -corner.x : corner.x;
    vec3 outward = axis == 0u ? vec3(0.0, corner) : axis == 1u ? vec3(corner.y, 0.0, corner.x) : vec3(corner, 0.0);

    vec3 lowest = end_of(quad, uvec3(0u), placement);
    vec3 highest = end_of(quad, uvec3(1u), placement);
    vec3 position = mix(lowest, highest, greaterThan(outward, vec3(0.0)));

    vec3 across = vec3(equal(uvec3(axis), uvec3(0u, 1u, 2u)));
    float distance = length(position);
    vec3 way = mix(ahead.xyz, position / (distance + 1e-6), perspective);
    float pixel = pixel_nodes.x * distance + pixel_nodes.y;
    position += outward * overlap(pixel, dot(way, across));
    position += way * (is_cut(quad) ? YD_CUT_DEPTH_PIXELS * pixel : 0.0);
    clip(position);
    gl_Position = to_clip * vec4(position, 1.0);
}
