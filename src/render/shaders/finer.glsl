// The two by two texels that one of the depth pyramid's is made from.

layout(binding = YD_UNIT_DEPTHS) uniform sampler2D source;

flat in ivec4 finer; // xy: what to add to twice a texel's place; zw: the last that may be read

layout(location = 0) out vec4 depths;

vec4 finer_texel(int x, int y) {
    return texelFetch(source, min(2 * ivec2(gl_FragCoord.xy) + finer.xy + ivec2(x, y), finer.zw), 0);
}
