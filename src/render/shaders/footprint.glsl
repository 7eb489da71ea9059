// Where a quad falls on the screen.

#include "quad.glsl"

const float SNAP_PIXELS = 1.0 / 128.0; // a rasteriser may move a corner this far

// What is read from the uniforms once, and not for each quad.
struct lens {
    mat3 to_screen; // to a pixel's x and y, each times its distance ahead, and that distance
    vec2 size_pixels;
    float near, pixel_per_node;
};

lens read_lens() {
    mat3 to_screen;
    for (int i = 0; i < 3; i++) {
        to_screen[i] = vec3((to_clip[i].xy + to_clip[i].w) * 0.5 * screen, to_clip[i].w);
    }
    return lens(to_screen, screen, near_nodes, pixel_nodes.x);
}

struct footprint {
    ivec2 first, last; // of the pixels whose centres it may cover, if it is all past the near plane
    float nearest;     // its distance ahead
    bool is_past_near, is_behind, faces_eye;
};

footprint footprint_between(vec2 low, vec2 high, float nearest, lens eye) {
    ivec2 first = ivec2(ceil(clamp(low - 0.5 - SNAP_PIXELS, vec2(0.0), eye.size_pixels)));
    ivec2 last = ivec2(floor(clamp(high - 0.5 + SNAP_PIXELS, vec2(-1.0), eye.size_pixels - 1.0)));
    return footprint(first, last, nearest, nearest > eye.near, false, true);
}

// It takes in the footprint of any quad within the box. `is_behind` and `faces_eye` are not set.
footprint footprint_of_box(vec3 lowest, vec3 highest, lens eye) {
    float growth = overlap(eye.pixel_per_node * length(max(abs(lowest), abs(highest))), 0.0);
    vec2 low = vec2(1e9);
    vec2 high = vec2(-1e9);
    float nearest = 1e9;
    for (int number = 0; number < 8; number++) {
        bvec3 ends = notEqual(number & ivec3(1, 2, 4), ivec3(0));
        vec3 corner = eye.to_screen * mix(lowest - growth, highest + growth, ends);
        vec2 pixel = corner.xy * (1.0 / corner.z);
        low = mix(low, pixel, lessThan(pixel, low));
        high = mix(high, pixel, greaterThan(pixel, high));
        nearest = min(nearest, corner.z);
    }
    return footprint_between(low, high, nearest, eye);
}

// A quad as a box with no thickness, in perspective. All of it has grown as its farthest corner does.
struct plate {
    vec3 lowest, highest;
    bvec3 across; // which axis it faces along
    float plane;  // where it is on that axis
};

plate plate_of(uvec4 quad, vec4 placement, float pixel_per_node) {
    vec3 lowest = end_of(quad, uvec3(0u), placement);
    vec3 highest = end_of(quad, uvec3(1u), placement);
    bvec3 across = equal(uvec3(side_of(quad) >> 1), uvec3(0u, 1u, 2u));
    float distance = length(max(abs(lowest), abs(highest)));
    float plane = across.x ? lowest.x : across.y ? lowest.y : lowest.z;
    vec3 growth = mix(vec3(overlap(pixel_per_node * distance, plane / distance)), vec3(0.0), across);
    return plate(lowest - growth, highest + growth, across, plane);
}

// Along the run axis and the stack axis.
vec2 on_face(vec3 point, bvec3 across) {
    return vec2(across.x ? point.z : point.x, across.y ? point.z : point.y);
}

footprint footprint_of(uvec4 quad, vec4 placement, lens eye) {
    plate face = plate_of(quad, placement, eye.pixel_per_node);
    vec2 extent = on_face(face.highest - face.lowest, face.across);
    vec3 origin = eye.to_screen * face.lowest;
    vec3 along = (face.across.x ? eye.to_screen[2] : eye.to_screen[0]) * extent.x;
    vec3 up = (face.across.y ? eye.to_screen[2] : eye.to_screen[1]) * extent.y;
    vec2 low = vec2(1e9);
    vec2 high = vec2(-1e9);
    for (int number = 0; number < 4; number++) {
        vec3 corner = origin + float(number & 1) * along + float(number >> 1) * up;
        vec2 pixel = corner.xy * (1.0 / corner.z);
        low = mix(low, pixel, lessThan(pixel, low));
        high = mix(high, pixel, greaterThan(pixel, high));
    }

    footprint place = footprint_between(low, high, origin.z + min(along.z, 0.0) + min(up.z, 0.0), eye);
    place.is_behind = origin.z + max(along.z, 0.0) + max(up.z, 0.0) <= 0.0;
    place.faces_eye = ((side_of(quad) & 1u) == 1u ? -face.plane : face.plane) > 0.0;
    return place;
}

bool may_cover_a_pixel(footprint place) {
    return place.faces_eye && (place.is_past_near ? all(lessThanEqual(place.first, place.last)) : !place.is_behind);
}
