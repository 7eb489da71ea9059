// The first level of the depth pyramid: the depths of four pixels, drawn or only found by the tiler.

#include "finer.glsl"
#include "hits.glsl"

flat in int across;

vec2 found(int y) {
    return intBitsToFloat(texelFetch(hits, hit_texel_of(2 * ivec2(gl_FragCoord.xy) + ivec2(0, y), across)).xz);
}

void main() {
    vec4 drawn = vec4(finer_texel(0, 0).r, finer_texel(1, 0).r, finer_texel(0, 1).r, finer_texel(1, 1).r);
    depths = across > 0 ? max(drawn, vec4(found(0), found(1))) : drawn;
}
