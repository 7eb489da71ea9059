// Each later level of the depth pyramid: the farthest in each of four texels of the one before.

#include "finer.glsl"

float farthest(int x, int y) {
    vec4 four = finer_texel(x, y);
    return min(min(four.x, four.y), min(four.z, four.w));
}

void main() {
    depths = vec4(farthest(0, 0), farthest(1, 0), farthest(0, 1), farthest(1, 1));
}
