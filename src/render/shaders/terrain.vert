// There are no vertices in memory: a corner's number says which quad to fetch.

#include "quad.glsl"

layout(location = YD_LOCATION_PLACEMENT) in vec4 placement;

flat out uint surface;

void main() {
    uvec3 quad = texelFetch(quads, gl_VertexID >> 2).xyz;
    surface = quad.z & ~YD_QUAD_HIDDEN;
    gl_Position = corner_of(quad, uint(gl_VertexID), placement);
}
