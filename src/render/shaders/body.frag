// The sun and the moon have the server's pictures if it has any. Their light is added to the sky's.

#include "clouds.glsl"
#include "paint.glsl"

flat in int body;
flat in vec3 light;
in vec2 within;

layout(location = 0) out vec4 colour;

const float DISC = 0.36; // of the square's width: the rest is for the glow

float disc_and_glow(float radius) {
    float disc = 1.0 - smoothstep(DISC - 0.02, DISC, radius);
    float seas = smoothstep(0.38, 0.62, noise_at(0.3 + 0.42 * within, 0));
    float glow = square(square(saturate((1.0 - radius) / (1.0 - DISC))));
    return body == 0 ? max(disc, 0.4 * glow) : mix(0.025 * glow, 0.45 + 0.55 * seas, disc);
}

void main() {
    vec3 way = way_of(ray_of_pixel());
    float radius = length(within);
    uint place = body < 2 ? uint(sky_places[1][2 + body]) : 0u;
    vec4 own = blended_colour_of(texel_of(place, 0.5 + 0.4999 * within, 0.0, 0));
    vec3 shape = vec3(body < 2 ? disc_and_glow(radius) : square(saturate(1.0 - radius * radius)));
    float shown = square(1.0 - clouds(way).a) * smoothstep(-0.01, body < 2 ? 0.01 : 0.25, way.y);
    colour = vec4(shown * to_srgb(light * (place == 0u ? shape : own.rgb * square(own.a))), 0.0);
}
