// Keeps the quads that were not hidden in the last frame, unless they now fall between pixels.

#include "sieve.glsl"

void main() {
    read_draw();
    for (int word = first_word(); unit_of(word, 0) < end_unit; word += TEAM) {
        uint left = bits_of_draw(word) & ~marks[word];
        do {
            uint bit = left & -left;
            int unit = unit_of(word, number_of(bit));
            if (bit != 0u && may_cover_a_pixel(footprint_of(texelFetch(quads, unit), placement, eye))) {
                keep(unit);
            }
            left ^= bit;
        } while (left != 0u);
    }
}
