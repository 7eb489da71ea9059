// Notes the surface that tile.comp found at a pixel, as terrain.frag would have.

#include "hits.glsl"
#include "quad.glsl"

flat in int across;
noperspective in vec2 place;

layout(location = 0) out uvec2 shown;

void main() {
    ivec2 pixel = ivec2(place);
    ivec4 two = texelFetch(hits, hit_texel_of(pixel, across));
    ivec2 hit = (pixel.x & 1) == 0 ? two.xy : two.zw;
    shown = texelFetch(quads, hit.y).zw;
    gl_FragDepth = intBitsToFloat(hit.x);
}
