// The nearest surface of clear liquid, from outside it, over what has been drawn behind.

#include "relay.glsl"
#include "liquid.glsl"

// Daylight gives out at this depth, and meshes may end there.
const float SIGHT_NODES = 14.0;
const float FALLING_NODES = 2.0; // behind a side there is usually air again, and soon
const float TOP_OPACITY = 0.34;
const float SIDE_OPACITY = 0.55;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = texelFetch(clear_depths, pixel, 0).r;
    float floor_depth = texelFetch(depths, pixel, 0).r;
    if (depth <= floor_depth) {
        discard;
    }
    vec3 ray = ray_of_pixel();
    vec3 way = way_of(ray);
    vec3 position = position_of(ray, depth);
    float distance = length(position);
    surface liquid = surface_at_pixel(way, position);
    liquid.normal = faceforward(liquid.normal, way, liquid.normal);

    // Light bends down as it goes in, so a slanting ray crosses less than a straight line would.
    float straight = min(dot(position_of(ray, floor_depth) - position, way), 1e4);
    float deep = straight * max(abs(way.y), 0.02);
    float crossed = deep * inversesqrt(0.44 + 0.56 * square(way.y));
    bool is_top = liquid.normal.y > 0.5;
    crossed = is_top ? crossed : min(straight, FALLING_NODES);
    float opacity = is_top ? TOP_OPACITY : SIDE_OPACITY;
    vec3 behind = (1.0 - opacity) * transmittance(liquid.albedo, crossed, SIGHT_NODES);

    float sun = sunshine(liquid, position, distance);
    float darkening = mix(0.75, 0.22, sqrt(saturate(crossed / SIGHT_NODES)));
    vec3 body = darkening * liquid.albedo * light_on(liquid, 0.5 + 0.5 * sun, distance);

    // It shows more of the sky the flatter it is seen (Schlick, 1994).
    float calm;
    vec3 normal = rippled(liquid.normal, way, position, calm);
    vec3 bounced = reflect(way, normal);
    bounced.y = abs(bounced.y);
    float flatness = 1.0 - saturate(-dot(way, normal));
    float mirror = (0.02 + 0.68 * flatness * square(square(flatness))) * brightness(liquid.day);
    float spread = mix(0.0015, 0.012, calm);
    float glint = sun * square(spread / (spread + 1.0 - dot(bounced, to_sun.xyz))) * 0.02 / spread;
    vec3 reflected = sky(bounced) + glint * sun_colour.rgb;

    behind *= 1.0 - mirror;
    vec3 colour = mix(body, reflected, mirror / (1.0 - behind));
    blend_in(through_air(colour, way, position, liquid.day, liquid.night), behind);
}
