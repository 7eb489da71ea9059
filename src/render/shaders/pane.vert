// Panes come in the order of a list, which gives each one's section and its number in the pool.

#include "clip.glsl"
#include "vertex.glsl"

layout(binding = YD_UNIT_PANES) uniform usamplerBuffer panes;

out vec3 position;

void main() {
    uvec4 pane = texelFetch(panes, gl_VertexID / 6);
    int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
    position = unpack_vertex(4 * int(pane.w) + corner, uintBitsToFloat(pane.xyz));
    clip(position);
    gl_Position = to_clip * vec4(position, 1.0);
}
