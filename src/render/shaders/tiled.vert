// Covers the viewport, for tiled.frag.

flat out int across;
noperspective out vec2 place; // llvmpipe reads a uniform for gl_FragCoord

void main() {
    vec2 corner = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    across = tiles_across;
    place = corner * screen;
    gl_Position = vec4(2.0 * corner - 1.0, 0.0, 1.0);
}
