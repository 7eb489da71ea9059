// The first level of the depth pyramid: the depths of four pixels.

#include "finer.glsl"

void main() {
    depths = vec4(finer_texel(0, 0).r, finer_texel(1, 0).r, finer_texel(0, 1).r, finer_texel(1, 1).r);
}
