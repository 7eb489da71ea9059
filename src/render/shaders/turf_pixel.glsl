// Shades each pixel of the ground that wears one coat. It follows a shader's own light_from.

layout(binding = YD_UNIT_SURFACES) uniform usampler2D surfaces;
layout(binding = YD_UNIT_DEPTHS) uniform sampler2D depths;
layout(location = YD_LOCATION_HANGER) uniform uint hanger;

layout(location = 0) out vec4 colour;

void main() {
    uvec2 noted = texelFetch(surfaces, ivec2(gl_FragCoord.xy), 0).xy;
    if (noted.x >> YD_SURFACE_HANGER_SHIFT != hanger) {
        discard;
    }
    vec3 ray = ray_of_pixel();
    vec3 way = way_of(ray);
    vec3 position = position_of(ray, texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r);
    spot here = spot_of(noted, way, position);
    vec3 light = squeezed(light_from(here, way, position));
    colour = vec4(to_srgb(through_air(light, way, position, here.lit.day, 0.0)), 1.0);
}
