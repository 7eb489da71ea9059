// One level of the depth pyramid: the farthest of the four depths below.

layout(binding = YD_UNIT_DEPTHS) uniform sampler2D finer;

void main() {
    ivec2 at = 2 * ivec2(gl_FragCoord.xy);
    gl_FragDepth = min(min(texelFetch(finer, at, 0).r, texelFetch(finer, at + ivec2(1, 0), 0).r),
                       min(texelFetch(finer, at + ivec2(0, 1), 0).r, texelFetch(finer, at + 1, 0).r));
}
