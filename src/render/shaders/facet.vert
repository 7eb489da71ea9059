// A vertex's number tells its facet's place in the pool, and its corner.

#include "clip.glsl"
#include "vertex.glsl"

layout(location = YD_LOCATION_PLACEMENT) in vec4 placement;

void main() {
    vec3 position = unpack_vertex(4 * (gl_VertexID / YD_CORNER_NUMBERS) + (gl_VertexID & 3), placement.xyz);
    clip(position);
    gl_Position = to_clip * vec4(position, 1.0);
}
