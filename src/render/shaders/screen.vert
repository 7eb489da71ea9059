// One triangle that covers the viewport, at the depth where the sky begins.

#define SENDING
#include "relay.glsl"

void main() {
    send();
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(4.0 * corner - 1.0, perspective * near_nodes / far_nodes, 1.0);
}
