/* masks.h: what a section's cells are, as bits. For each axis they are laid out as its two sides
 * need them: by plane, then along the stack axis, with a word's bits along the run axis. */
#ifndef YD_MASKS_H
#define YD_MASKS_H

#include "mesh/occupants.h"

/* A cell with any part is just one of full, flooded and layered. All but two are as in shape.h. */
typedef enum yd_trait {
    YD_IS_UNKNOWN,
    YD_IS_FULL,
    YD_IS_FLOODED,
    YD_IS_LAYERED,
    YD_IS_NARROW,
    YD_IS_ODD,    /* it has parts, and is not a node that is a cube, a cube of water or a sheet */
    YD_IS_HIDING, /* these last two are kept only beyond the borders */
    YD_IS_DARK,
    YD_TRAITS,
} yd_trait;

typedef uint32_t yd_plane[YD_SECTION_WIDTH];

/* Plane p of the section is at p + 1, between those of its neighbours. */
typedef struct yd_masks {
    alignas(YD_CACHE_LINE) yd_plane with[YD_TRAITS][YD_SECTION_WIDTH + 2];
    unsigned within;  /* a bit for each trait that any of its own cells may have */
    unsigned present; /* likewise, with those of its neighbours */
} yd_masks;

/* The traits of a cell that was met in this run. Neighbours mostly have the same cells. */
typedef struct yd_trait_memo {
    const yd_cell *cell;
    uint8_t traits;
} yd_trait_memo;

enum { YD_TRAIT_MEMOS = 64 };

typedef struct yd_section_masks {
    yd_masks along[3];
    unsigned turned;                /* the traits whose planes along x and z are not all zeroes */
    uint8_t traits[YD_MAX_PALETTE]; /* scratch */
    yd_trait_memo memos[YD_TRAIT_MEMOS];
} yd_section_masks;

/* Beyond a border, only the cells that touch some part are sure to be right. */
void yd_section_masks_build(yd_section_masks *masks, const yd_occupants *cells);

static inline int yd_border_plane(int side) { return side & 1 ? YD_SECTION_WIDTH - 1 : 0; }

#endif
