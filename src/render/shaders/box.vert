// A box that is not terrain: six sides of two triangles each. It is shaded as terrain is.

#include "clip.glsl"

layout(location = 0) in vec3 low; // from the eye
layout(location = 1) in vec3 high;
layout(location = 2) in uint row_and_light;

flat out uvec2 surface;

void main() {
    uint side = uint(gl_VertexID) / 6u;
    uint corner = uint[](0u, 1u, 2u, 2u, 1u, 3u)[gl_VertexID % 6];
    uint axis = side >> 1;
    vec3 ends;
    ends[axis] = float(side & 1u);
    ends[(axis + 1u) % 3u] = float((corner ^ side) & 1u); // wound as in quad.glsl
    ends[(axis + 2u) % 3u] = float(corner >> 1);
    surface = uvec2(row_and_light & 0xFFFFu | side << 24, (row_and_light >> 16 & 0xFFu) * 0x01010101u);
    vec3 position = mix(low, high, ends);
    clip(position);
    gl_Position = to_clip * vec4(position, 1.0);
}
