// Notes a pixel of a facet for surface.glsl, unless it is in a hole.

#include "paint.glsl"

in vec2 uv;
in vec3 lights;
flat in uvec2 place_and_normal; // bit 12 of the second is set if the normal is that of both sides

layout(location = 0) out uvec2 shown;

const int LEAST_POWER = 2; // a smaller copy would have too few texels to keep its share of holes

void main() {
    uint texel = texel_of(place_and_normal.x, uv, AREA_OF(uv), LEAST_POWER);
    if (texel >> 31 == 0u) {
        discard;
    }
    uint normal = place_and_normal.y;
    normal = gl_FrontFacing || normal > 0xFFFu ? normal & 0xFFFu : 0xEEEu - normal;
    uvec3 steps = uvec3(clamp(ivec3(lights + 0.5), ivec3(0), ivec3(63, 63, 15)));
    shown = uvec2(steps.x | steps.y << 6 | steps.z << 12 | normal << 16 | YD_SURFACE_OF_FACET, texel);
}
