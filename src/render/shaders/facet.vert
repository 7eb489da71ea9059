// A vertex's number is that of its unit in the pool.

#include "vertex.glsl"

layout(location = YD_LOCATION_PLACEMENT) in vec4 placement;

void main() {
    gl_Position = to_clip * vec4(unpack_vertex(gl_VertexID, placement.xyz), 1.0);
}
