// Tests every quad against the depth drawn so far, and marks it for the next frame. Keeps those
// that were hidden and are not now, since they have not been drawn. If the box around a draw is
// hidden, all of its quads are marked without being read, as most are in a valley.
//
// A quad that falls between pixels is marked by those beside it. If it were called hidden, it would
// leave a hole when it next met one, and all that is behind would be drawn: 18% more in a forest.

#include "pyramid.glsl"
#include "sieve.glsl"

const float DEPTH_SLACK = 1.0005;

ivec2 level_size;

bool is_hidden(footprint place) {
    ivec2 first = max(min(place.first, place.last), 0);
    ivec2 last = min(max(place.first, place.last), ivec2(eye.size_pixels) - 1);
    return place.is_past_near && !may_show(first, last, DEPTH_SLACK * eye.near / place.nearest, level_size);
}

bool is_draw_hidden() {
    float[3] lowest = draws[own_draw].lowest;
    float[3] highest = draws[own_draw].highest;
    return is_hidden(footprint_of_box(vec3(lowest[0], lowest[1], lowest[2]), vec3(highest[0], highest[1], highest[2]), eye));
}

void retest(int word) {
    uint own = bits_of_draw(word);
    uint was_hidden = marks[word];
    uint hidden = 0u;
    uint covering = 0u;
    uint left = own;
    do {
        uint bit = left & -left;
        footprint place = footprint_of(texelFetch(quads, unit_of(word, number_of(bit))), placement, eye);
        hidden |= is_hidden(place) ? bit : 0u;
        covering |= may_cover_a_pixel(place) ? bit : 0u;
        left ^= bit;
    } while (left != 0u);
    atomicXor(marks[word], own & (hidden ^ was_hidden)); // other draws have the rest of its bits

    left = was_hidden & ~hidden & covering;
    do {
        uint bit = left & -left;
        if (bit != 0u) {
            keep(unit_of(word, number_of(bit)));
        }
        left ^= bit;
    } while (left != 0u);
}

void main() {
    read_draw();
    level_size = first_level_size;
    bool all_hidden = is_draw_hidden();
    for (int word = first_word(); all_hidden && unit_of(word, 0) < end_unit; word += TEAM) {
        atomicOr(marks[word], bits_of_draw(word));
    }
    for (int word = first_word(); !all_hidden && unit_of(word, 0) < end_unit; word += TEAM) {
        retest(word);
    }
}
