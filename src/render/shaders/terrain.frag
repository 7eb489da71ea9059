// Only notes which surface each pixel shows. shade.frag then lights each pixel once, however many
// quads were drawn over it.
//
// Quads overlap a little at their edges, and culling changes their order, so two must never have
// the same depth there. The lowest bits of a depth therefore tell the quad's axis, and which quarter
// of the quad this is. Quads that meet differ in one or the other.

flat in uvec2 surface;
flat in ivec2 ranking; // which bits those are, and the axis in its place among them
in vec2 within;

layout(location = 0) out uvec2 shown;
layout(depth_less) out float gl_FragDepth; // so a GPU can still reject hidden pixels early

void main() {
    shown = surface;
    int rank = ranking.y | (within.x > 0.0 ? 1 : 0) | (within.y > 0.0 ? 2 : 0);
    int depth = (floatBitsToInt(gl_FragCoord.z) & ~ranking.x) - (rank & ranking.x);
    gl_FragDepth = intBitsToFloat(max(depth, 0));
}
