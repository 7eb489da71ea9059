/* draft.h: a section while it is being written.
 * Threads: a draft serves one thread at a time, so give each worker its own. */
#ifndef YD_DRAFT_H
#define YD_DRAFT_H

#include "terrain/stain.h"

enum {
    YD_UNKNOWN_INDEX = 0,
    YD_NO_INDEX = 0xFFFF,         /* which no entry has */
    YD_DRAFT_MAX_PALETTE = 65535, /* more than the cells, since some entries fall out of use */
};

typedef struct yd_draft {
    uint16_t indices[YD_SECTION_CELLS]; /* write these two directly */
    uint8_t lights[YD_SECTION_CELLS];
    int palette_size;
    yd_cell palette[YD_DRAFT_MAX_PALETTE];
    /* A hash table of palette indices, in which 0 is free. Only as much of it is used as the
     * palette needs, which for most keeps it in the processor's first cache. */
    size_t slot_count;
    uint16_t slots[1 << 17];
} yd_draft;

yd_draft *yd_draft_create(void);
void yd_draft_destroy(yd_draft *draft);

/* Makes every cell unknown. */
void yd_draft_clear(yd_draft *draft);

/* The index of `cell` in the palette, to which it is added if need be. */
uint16_t yd_draft_intern(yd_draft *draft, const yd_cell *cell);

/* Replaces every cell outside the stain with that of `rest`. */
void yd_draft_keep_only(yd_draft *draft, const yd_stain *kept, const yd_section *rest);

/* Both give a copy of the draft as a new section, or null if nothing in it is known. The second is
 * for a section with no children, and sums up its own cells. */
const yd_section *yd_draft_finish(const yd_draft *draft, yd_summary summary);
const yd_section *yd_draft_finish_leaf(const yd_draft *draft);

#endif
