// White text on a dark panel, pixel for pixel.

layout(binding = YD_UNIT_OVERLAY) uniform sampler2D text; // top row first; alpha is the ink
layout(location = YD_LOCATION_PLACEMENT) uniform ivec2 top_left;

layout(location = 0) out vec4 colour; // premultiplied

const float PANEL_OPACITY = 0.55;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.x - top_left.x, top_left.y - gl_FragCoord.y);
    bool within = all(greaterThanEqual(texel, ivec2(0))) && all(lessThan(texel, textureSize(text, 0)));
    float ink = within ? texelFetch(text, texel, 0).a : 0.0;
    colour = vec4(vec3(ink), mix(PANEL_OPACITY, 1.0, ink));
}
