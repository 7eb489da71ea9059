// One stamp of the canvas. Rectangles are left, top, right and bottom, in pixels.

layout(location = YD_LOCATION_PLACEMENT) uniform vec4 place;
layout(location = YD_LOCATION_CLIP) uniform vec4 clip;
layout(location = YD_LOCATION_WINDOW) uniform vec2 window;

out vec2 within; // from 0 to 1, across the sprite
out vec2 position;

void main() {
    vec2 corner = mix(place.xy, place.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
    corner = min(max(corner, clip.xy), clip.zw);
    within = (corner - place.xy) / (place.zw - place.xy);
    position = corner;
    gl_Position = vec4(vec2(2.0, -2.0) * corner / window + vec2(-1.0, 1.0), 0.0, 1.0);
}
