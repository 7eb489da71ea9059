/* lookup.h: turns a plane of palette indices into a byte for each cell, and bytes into bits. */
#ifndef YD_LOOKUP_H
#define YD_LOOKUP_H

#include "base/simd.h"
#include "terrain/section.h"

typedef struct yd_lookup {
    const uint8_t *table; /* at least 128 bytes, however few are entries */
    int entries;
    const uint16_t *indices;
    size_t stride; /* from one row to the next */
} yd_lookup;

void yd_look_up_plane(const yd_lookup *lookup, yd_u8x32 rows[restrict YD_SECTION_WIDTH]);

/* Each of these gives a word for each row, with a bit for each byte: that bit of it, or whether it
 * is zero. */
void yd_bits_of_plane(const yd_u8x32 rows[YD_SECTION_WIDTH], int bit,
                      uint32_t words[restrict YD_SECTION_WIDTH]);
void yd_zeroes_of_plane(const uint8_t *bytes, size_t stride,
                        uint32_t words[restrict YD_SECTION_WIDTH]);

#endif
