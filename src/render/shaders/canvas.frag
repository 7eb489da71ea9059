// A sprite's nearest pixel, tinted, and cut to a disc.

layout(binding = YD_UNIT_SPRITE) uniform sampler2D sprite;
layout(location = YD_LOCATION_COLOUR) uniform uint tint; // 0xAARRGGBB
layout(location = YD_LOCATION_DISC) uniform vec3 disc;   // its middle and radius

in vec2 within;
in vec2 position;
layout(location = 0) out vec4 colour;

void main() {
    ivec2 size = textureSize(sprite, 0);
    ivec2 texel = clamp(ivec2(within * vec2(size)), ivec2(0), size - 1);
    colour = texelFetch(sprite, texel, 0) * unpackUnorm4x8(tint).bgra;
    colour.a *= clamp(disc.z + 0.5 - distance(position, disc.xy), 0.0, 1.0);
}
