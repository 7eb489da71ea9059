// Notes where each ray meets a box of water, as a facet of that colour would be noted. No triangle
// that reached the horizon would give depths as exact.

#include "relay.glsl"
#include "air.glsl"

layout(binding = YD_UNIT_DEPTHS) uniform sampler2D depths;
layout(location = YD_LOCATION_SEA_CORNERS) uniform vec3 corners[2];
layout(location = YD_LOCATION_SEA_COLOUR) uniform uint sea_texel; // as colour_of takes it

layout(location = 0) out uvec2 shown;

const uint FULL_DAYLIGHT = 60u;

void main() {
    // A perspective ray is at 1 / depth, in near_nodes, and a parallel one at 1 - depth.
    vec3 ray = ray_of_pixel();
    vec3 start = (1.0 - perspective) * (ray + ray_per_depth.xyz);
    vec3 along = mix(-ray_per_depth.xyz, ray, perspective);
    along = mix(along, vec3(1e-9), equal(along, vec3(0.0)));
    vec3 to_low = (corners[0] - start) / along;
    vec3 to_high = (corners[1] - start) / along;
    vec3 entries = min(to_low, to_high);
    vec3 exits = max(to_low, to_high);
    float entry = max(entries.x, max(entries.y, entries.z));
    float exit = min(exits.x, min(exits.y, exits.z));
    float met = entry > 0.0 ? entry : exit;
    float depth = perspective > 0.0 ? min(near_nodes / met, 1.0) : 1.0 - met;
    if (entry > exit || met <= 0.0 || perspective * met > far_nodes ||
        depth <= texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r) {
        discard;
    }

    vec3 faces = entry > 0.0 ? entries : exits;
    vec3 across = faces.y == met ? vec3(0.0, 1.0, 0.0) : faces.x == met ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0);
    uvec3 normal = uvec3(7.0 - 7.0 * sign(entry) * sign(along) * across);
    shown = uvec2(FULL_DAYLIGHT | normal.x << 16 | normal.y << 20 | normal.z << 24 | YD_SURFACE_OF_FACET, sea_texel);
    gl_FragDepth = depth;
}
