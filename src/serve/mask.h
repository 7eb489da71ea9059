/* mask.h: finds the nodes of a cluster that can be seen from under the open sky, by the rules in
 * docs/masking.md. It knows only bits, one for each node of the cluster and of a margin around it.
 * Threads: a mask serves one thread at a time, so give each worker its own. */
#ifndef YD_MASK_H
#define YD_MASK_H

#include "base/simd.h"
#include "luanti/place.h"
#include "terrain/key.h"

enum {
    YD_MASK_FLOOD_NODES = 16, /* how far one sees in from the sky */
    YD_MASK_FALL_NODES = 32,  /* how far the sky goes on down, below the sunlight */

    /* The rest are in mapblocks. */
    YD_MASK_MARGIN = 1,
    YD_MASK_MARGIN_ABOVE = 4,
    YD_MASK_INNER = 8,
    YD_MASK_WIDTH = YD_MASK_INNER + 2 * YD_MASK_MARGIN,
    YD_MASK_HEIGHT = YD_MASK_MARGIN + YD_MASK_INNER + YD_MASK_MARGIN_ABOVE,
    YD_MASK_BLOCKS = YD_MASK_WIDTH * YD_MASK_WIDTH * YD_MASK_HEIGHT,
};

/* A box of nodes, inclusive. */
typedef struct yd_area {
    int low[3], high[3];
} yd_area;

/* A set of one mapblock's nodes. Node (x, y, z) is bit x of layers[y][z]. */
typedef struct yd_node_bits {
    yd_u16x16 layers[YD_BLOCK_WIDTH];
} yd_node_bits;

/* All zeroes is a block that is unknown. */
typedef struct yd_block_sights {
    yd_node_bits known, clear, sunlit;
} yd_block_sights;

typedef struct yd_mask {
    yd_block_position first;                /* the lowest block of the margin */
    yd_block_sights blocks[YD_MASK_BLOCKS]; /* for the caller to fill in */
    yd_node_bits visible[YD_MASK_BLOCKS];   /* the result, which leaves out the margin */
    yd_node_bits reached[YD_MASK_BLOCKS], scratch[YD_MASK_BLOCKS];
} yd_mask;

/* Blocks are numbered from `first`. Each column is together, from the bottom up. */
static inline yd_block_position yd_mask_position(const yd_mask *mask, int index) {
    int column = index / YD_MASK_HEIGHT;
    const int *first = mask->first.at;
    return (yd_block_position){{first[YD_X] + column % YD_MASK_WIDTH,
                                first[YD_Y] + index % YD_MASK_HEIGHT,
                                first[YD_Z] + column / YD_MASK_WIDTH}};
}

/* The index of a block of the world, or -1 if it is beyond the margin. */
int yd_mask_find(const yd_mask *mask, yd_block_position block);

bool yd_bits_equal(const yd_node_bits *a, const yd_node_bits *b);
bool yd_bits_any(const yd_node_bits *bits);
bool yd_bits_all(const yd_node_bits *bits);

/* Fills in `visible`. The nodes in the hidden areas are opaque meanwhile, and then unknown. */
void yd_mask_run(yd_mask *mask, const yd_area *areas, size_t area_count);

#endif
