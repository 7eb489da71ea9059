// Colours each pixel by the count that the solids left in its stencil.

layout(binding = YD_UNIT_DEPTHS) uniform usampler2D counts;

layout(location = YD_LOCATION_PALETTE) uniform vec3 palette[YD_SHADER_INSPECTION_COLOURS];
layout(location = YD_LOCATION_STEPS) uniform int steps[YD_SHADER_INSPECTION_COLOURS];

layout(location = 0) out vec4 colour;

void main() {
    int count = int(texelFetch(counts, ivec2(gl_FragCoord.xy), 0).r);
    colour = vec4(0.0, 0.0, 0.0, 1.0);
    for (int i = 0; i < steps.length(); i++) {
        colour.rgb = count >= steps[i] ? palette[i] : colour.rgb;
    }
}
