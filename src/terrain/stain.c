#include "terrain/stain.h"

#include "base/numbers.h"
#include "base/simd.h"

enum { WIDTH = YD_SECTION_WIDTH, LOW_HALF = 0xFFFF };

yd_stain yd_stain_everything(void) {
    yd_stain stain = {.layers = UINT32_MAX, .has_summary = true};
    memset(stain.columns, 0xFF, sizeof stain.columns);
    return stain;
}

/* The palettes are not the same, so cells are compared wherever either row steps to another. */
YD_INLINE uint32_t row_differences(const yd_section *a, const yd_section *b, int first) {
    const uint16_t *in_a = yd_section_indices(a, first);
    const uint16_t *in_b = yd_section_indices(b, first);
    uint32_t steps = yd_differences_u16(in_a, in_a - 1) | yd_differences_u16(in_b, in_b - 1) | 1;
    uint32_t differences = 0;
    while (steps) {
        int x = yd_take_bit(&steps);
        uint32_t onward = UINT32_MAX << x;
        bool same = yd_cell_equal(&a->palette[in_a[x]], &b->palette[in_b[x]]);
        differences = same ? differences & ~onward : differences | onward;
    }
    return differences |
           yd_differences_u8(yd_section_lights(a, first), yd_section_lights(b, first));
}

YD_VECTORISED static void add_differences(const yd_section *a, const yd_section *b,
                                          const yd_stain *within, yd_stain *stain) {
    for (int y = 0; y < WIDTH; y++) {
        for (int z = 0; z < WIDTH; z++) {
            uint32_t row =
                yd_stain_row(within, y, z) ? row_differences(a, b, yd_cell_at(0, y, z)) : 0;
            stain->columns[z] |= row;
            stain->layers |= (uint32_t)(row != 0) << y;
        }
    }
}

yd_stain yd_stain_between(const yd_section *before, const yd_section *after,
                          const yd_stain *within) {
    if (!before || !after) {
        return before == after ? (yd_stain){} : yd_stain_everything();
    }
    yd_stain stain = {.has_summary = !yd_summaries_equal(before->summary, after->summary)};
    add_differences(before, after, within, &stain);
    return stain;
}

/* Bit i is set if bit 2i or 2i + 1 was, and all are then moved into that half of the word. */
static uint32_t halved(uint32_t bits, int half) {
    bits = (bits | bits >> 1) & 0x55555555;
    bits = (bits | bits >> 1) & 0x33333333;
    bits = (bits | bits >> 2) & 0x0F0F0F0F;
    bits = (bits | bits >> 4) & 0x00FF00FF;
    bits = (bits | bits >> 8) & LOW_HALF;
    return bits << half * YD_OCTANT_WIDTH;
}

void yd_stain_add_child(yd_stain *stain, const yd_stain *child, int octant) {
    stain->has_summary |= child->has_summary;
    stain->layers |= halved(child->layers, yd_octant_half(octant, YD_Y));
    for (int z = 0; z < WIDTH; z++) {
        stain->columns[yd_octant_half(octant, YD_Z) * YD_OCTANT_WIDTH + z / 2] |=
            halved(child->columns[z], yd_octant_half(octant, YD_X));
    }
}

yd_stain yd_stain_widened(const yd_stain *stain) {
    yd_stain wider = *stain;
    for (int z = 0; z < WIDTH; z++) {
        wider.columns[z] |= stain->columns[z] << 1 | stain->columns[z] >> 1 |
                            stain->columns[yd_max(z - 1, 0)] |
                            stain->columns[yd_min(z + 1, WIDTH - 1)];
    }
    return wider;
}

static bool reaches_half(uint32_t bits, int half) {
    return bits >> half * YD_OCTANT_WIDTH & LOW_HALF;
}

uint32_t yd_stain_octants(const yd_stain *stain) {
    uint32_t by_half_of_z[2] = {};
    for (int z = 0; z < WIDTH; z++) {
        by_half_of_z[z / YD_OCTANT_WIDTH] |= stain->columns[z];
    }
    uint32_t octants = 0;
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        uint32_t columns = by_half_of_z[yd_octant_half(octant, YD_Z)];
        bool reaches = reaches_half(stain->layers, yd_octant_half(octant, YD_Y)) &&
                       reaches_half(columns, yd_octant_half(octant, YD_X));
        octants |= (uint32_t)reaches << octant;
    }
    return octants;
}
