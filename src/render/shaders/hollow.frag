// Takes a horizon's depth away again, wherever nothing has been drawn in front of it.

layout(binding = YD_UNIT_DEPTHS) uniform sampler2D depths;

const float DEPTH_SLACK = 1.0001;

void main() {
    if (texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r > DEPTH_SLACK * gl_FragCoord.z) {
        discard;
    }
    gl_FragDepth = 0.0;
}
