// There are no vertices in memory: a corner's number says which quad to fetch.

#include "quad.glsl"

layout(location = YD_LOCATION_PLACEMENT) in vec4 placement;

flat out uvec2 surface;

void main() {
    uvec4 quad = texelFetch(quads, gl_VertexID >> 2);
    surface = quad.zw;
    gl_Position = corner_of(quad, uint(gl_VertexID), placement);
}
