/* stain.h: the part of a section that an edit may have changed. */
#ifndef YD_STAIN_H
#define YD_STAIN_H

#include "terrain/section.h"

/* The cells that are in one of these layers and in one of these columns. All zeroes is none. */
typedef struct yd_stain {
    uint32_t layers;                    /* a bit for each y */
    uint32_t columns[YD_SECTION_WIDTH]; /* by z, a bit for each x */
    bool has_summary;                   /* that has changed too, or the section has come or gone */
} yd_stain;

yd_stain yd_stain_everything(void);

static inline bool yd_stain_is_empty(const yd_stain *stain) {
    return stain->layers == 0 && !stain->has_summary;
}

/* A bit for each x. */
static inline uint32_t yd_stain_row(const yd_stain *stain, int y, int z) {
    return stain->layers >> y & 1 ? stain->columns[z] : 0;
}

/* Where two sections differ, given that they are the same outside `within`. Either may be null. */
yd_stain yd_stain_between(const yd_section *before, const yd_section *after,
                          const yd_stain *within);

/* Adds to a parent's stain the cells that are made of those in a child's. */
void yd_stain_add_child(yd_stain *stain, const yd_stain *child, int octant);

/* With the columns that touch it along x or z. */
yd_stain yd_stain_widened(const yd_stain *stain);

/* A bit for each octant that it reaches into. */
uint32_t yd_stain_octants(const yd_stain *stain);

#endif
