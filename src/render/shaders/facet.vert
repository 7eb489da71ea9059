// A vertex's number is that of its unit in the pool.

#include "clip.glsl"
#include "vertex.glsl"

layout(location = YD_LOCATION_PLACEMENT) in vec4 placement;

void main() {
    vec3 position = unpack_vertex(gl_VertexID, placement.xyz);
    clip(position);
    gl_Position = to_clip * vec4(position, 1.0);
}
