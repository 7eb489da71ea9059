/* tops.h: all that can be seen from straight above of 32 by 32 columns of nodes. */
#ifndef YD_TOPS_H
#define YD_TOPS_H

#include "base/packing.h"
#include "terrain/names.h"
#include "terrain/section.h"

/* The highest matter in a column; and if that is liquid, the first under it that is not. */
enum { YD_TOP, YD_BED, YD_TOPS_PLANES };

/* Columns run along x, and then along z. */
typedef struct yd_tops {
    struct {
        uint16_t indices[YD_SECTION_ROWS]; /* in the palette, where 0 is none */
        int16_t heights[YD_SECTION_ROWS];
    } planes[YD_TOPS_PLANES];
    uint32_t open[YD_SECTION_WIDTH]; /* a bit for each column that can still be seen down */
    int open_count;
    int palette_size;
    yd_cell palette[1 + YD_TOPS_PLANES * YD_SECTION_ROWS];
} yd_tops;

/* Leaves every column open. */
void yd_tops_clear(yd_tops *tops);

/* Looks on down through a level 0 section, whose lowest node is at `bottom`. */
void yd_tops_descend(yd_tops *tops, const yd_section *section, int bottom);

/* Appends a record, which holds names and never ids. */
void yd_tops_encode(const yd_tops *tops, const yd_names *names, yd_packer *packer, yd_bytes *out);

/* Fills in the planes and the palette. False if the record makes no sense. */
[[nodiscard]] bool yd_tops_decode(yd_tops *tops, yd_names *names, yd_packer *packer,
                                  yd_string record);

#endif
