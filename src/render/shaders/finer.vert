// Covers one level of the depth pyramid.

layout(location = YD_LOCATION_FINER_LEVEL) uniform ivec4 finer_level;

flat out ivec4 finer; // see finer.glsl

void main() {
    finer = finer_level;
    gl_Position = vec4(4.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0, 0.0, 1.0);
}
