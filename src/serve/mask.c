/* A layer of a mapblock is one vector, so each step here moves 256 nodes at once. */
#include "serve/mask.h"

#include "base/numbers.h"

enum {
    LAYERS = YD_BLOCK_WIDTH,
    TOP = LAYERS - 1,
    COLUMN_LAYERS = YD_MASK_HEIGHT * LAYERS,
    NO_BLOCK = -1,
};

static const int extents[3] = {YD_MASK_WIDTH, YD_MASK_HEIGHT, YD_MASK_WIDTH};
static const int strides[3] = {YD_MASK_HEIGHT, 1, YD_MASK_HEIGHT *YD_MASK_WIDTH};
static const yd_node_bits no_nodes = {};

int yd_mask_find(const yd_mask *mask, yd_block_position block) {
    int index = 0;
    for (int axis = 0; axis < 3; axis++) {
        int along = block.at[axis] - mask->first.at[axis];
        if (along < 0 || along >= extents[axis]) {
            return NO_BLOCK;
        }
        index += along * strides[axis];
    }
    return index;
}

YD_INLINE int along_axis(int block, int axis) { return block / strides[axis] % extents[axis]; }

YD_INLINE int neighbour(int block, int side) {
    int axis = yd_side_axis(side);
    int along = along_axis(block, axis) + yd_side_sign(side);
    return along < 0 || along >= extents[axis] ? NO_BLOCK
                                               : block + yd_side_sign(side) * strides[axis];
}

/* Sets of nodes */

static const uint8_t *bytes_of(const yd_node_bits *bits) { return (const uint8_t *)bits; }

bool yd_bits_equal(const yd_node_bits *a, const yd_node_bits *b) {
    return memcmp(bytes_of(a), bytes_of(b), sizeof *a) == 0;
}

bool yd_bits_any(const yd_node_bits *bits) { return !yd_bits_equal(bits, &no_nodes); }

bool yd_bits_all(const yd_node_bits *bits) {
    const uint8_t *bytes = bytes_of(bits);
    return bytes[0] == UINT8_MAX && memcmp(bytes, bytes + 1, sizeof *bits - 1) == 0;
}

YD_INLINE bool layer_any(const yd_u16x16 *layer) {
    uint64_t words[4];
    memcpy(words, layer, sizeof words);
    return words[0] | words[1] | words[2] | words[3];
}

/* Gives the nodes of one block that are in the set, or touch it. */
YD_VECTORISED static void spread(const yd_node_bits *set, int block, yd_node_bits *result) {
    const yd_u16x16 *own = set[block].layers;
    const yd_u16x16 *beside[YD_SIDES];
#pragma GCC unroll 6
    for (int side = 0; side < YD_SIDES; side++) {
        int other = neighbour(block, side);
        beside[side] = other == NO_BLOCK ? no_nodes.layers : set[other].layers;
    }
    for (int y = 0; y < LAYERS; y++) {
        yd_u16x16 from_west = own[y] << 1 | beside[YD_WEST][y] >> TOP;
        yd_u16x16 from_east = own[y] >> 1 | beside[YD_EAST][y] << TOP;
        yd_u16x16 from_below = y > 0 ? own[y - 1] : beside[YD_DOWN][TOP];
        yd_u16x16 from_above = y < TOP ? own[y + 1] : beside[YD_UP][0];
        yd_u16x16 from_south =
            __builtin_shufflevector(beside[YD_SOUTH][y], own[y], 15, 16, 17, 18, 19, 20, 21, 22, 23,
                                    24, 25, 26, 27, 28, 29, 30);
        yd_u16x16 from_north = __builtin_shufflevector(own[y], beside[YD_NORTH][y], 1, 2, 3, 4, 5,
                                                       6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
        result->layers[y] =
            own[y] | from_west | from_east | from_below | from_above | from_south | from_north;
    }
}

/* Hidden areas */

/* The bits of the block's 16 nodes along an axis that are within the area. */
static uint16_t range_within(const yd_area *area, yd_block_position block, int axis) {
    int first = block.at[axis] * YD_BLOCK_WIDTH;
    int low = yd_clamp(area->low[axis] - first, 0, YD_BLOCK_WIDTH);
    int end = yd_clamp(area->high[axis] + 1 - first, low, YD_BLOCK_WIDTH);
    return (uint16_t)((1 << end) - (1 << low));
}

static bool area_is_near(const yd_mask *mask, const yd_area *area) {
    for (int axis = 0; axis < 3; axis++) {
        int first = mask->first.at[axis] * YD_BLOCK_WIDTH;
        if (area->high[axis] < first || area->low[axis] >= first + extents[axis] * YD_BLOCK_WIDTH) {
            return false;
        }
    }
    return true;
}

static void blank_block(yd_mask *mask, int block, const yd_area *area, bool known) {
    yd_block_position position = yd_mask_position(mask, block);
    yd_block_sights *sights = &mask->blocks[block];
    yd_u16x16 inside = {};
    for (uint32_t rows = range_within(area, position, YD_Z); rows;) {
        inside[yd_take_bit(&rows)] = range_within(area, position, YD_X);
    }
    for (uint32_t layers = range_within(area, position, YD_Y); layers;) {
        int y = yd_take_bit(&layers);
        yd_u16x16 *nodes = &sights->known.layers[y];
        *nodes = known ? *nodes | inside : *nodes & ~inside;
        sights->clear.layers[y] &= ~inside;
        mask->visible[block].layers[y] &= ~inside;
    }
}

/* Makes all of their nodes opaque, or else unknown. */
static void blank_areas(yd_mask *mask, const yd_area *areas, size_t count, bool known) {
    for (size_t i = 0; i < count; i++) {
        for (int block = 0; block < YD_MASK_BLOCKS && area_is_near(mask, &areas[i]); block++) {
            blank_block(mask, block, &areas[i], known);
        }
    }
}

/* The sky */

/* Sunlight counts only with no known roof over it, since a sealed room may keep stale light. */
YD_VECTORISED static void find_sunlight(const yd_block_sights *column, yd_node_bits *sun) {
    yd_u16x16 roofless = ~(yd_u16x16){};
    for (int block = YD_MASK_HEIGHT - 1; block >= 0; block--) {
        const yd_block_sights *sights = &column[block];
        for (int y = TOP; y >= 0; y--) {
            roofless &= sights->clear.layers[y];
            sun[block].layers[y] = roofless & sights->sunlit.layers[y];
            roofless |= ~sights->known.layers[y];
        }
    }
}

static bool opens_to_sky(const yd_mask *mask, const yd_node_bits *sun, int block) {
    int above = neighbour(block, YD_UP);
    if (yd_mask_position(mask, block).at[YD_Y] >= 0 &&
        (above == NO_BLOCK || !yd_bits_any(&mask->blocks[above].known))) {
        return true;
    }
    yd_node_bits touched;
    spread(sun, block, &touched);
    return yd_bits_any(&touched);
}

/* Wide open space is sky whatever its light: the shade of an island, or the deep sea. */
static void add_open_blocks(const yd_mask *mask, yd_node_bits *sun) {
    bool waiting[YD_MASK_BLOCKS]; /* wholly clear, and not yet found to be open */
    int open[YD_MASK_BLOCKS];
    int open_count = 0;
    for (int block = 0; block < YD_MASK_BLOCKS; block++) {
        waiting[block] = yd_bits_all(&mask->blocks[block].clear);
        if (waiting[block] && opens_to_sky(mask, sun, block)) {
            waiting[block] = false;
            open[open_count++] = block;
        }
    }
    for (int i = 0; i < open_count; i++) {
        sun[open[i]] = mask->blocks[open[i]].clear;
        for (int side = 0; side < YD_SIDES; side++) {
            int other = neighbour(open[i], side);
            if (other != NO_BLOCK && waiting[other]) {
                waiting[other] = false;
                open[open_count++] = other;
            }
        }
    }
}

/* Takes the sky on down through crowns and water. `sky` starts as a copy of `sun`. */
YD_VECTORISED static void let_fall(const yd_block_sights *column, const yd_node_bits *sun,
                                   yd_node_bits *sky) {
    for (int from = COLUMN_LAYERS - 1; from > 0; from--) {
        yd_u16x16 falling = sun[from / LAYERS].layers[from % LAYERS];
        int lowest = yd_max(from - YD_MASK_FALL_NODES, 0);
        for (int y = from - 1; y >= lowest && layer_any(&falling); y--) {
            falling &= column[y / LAYERS].clear.layers[y % LAYERS];
            falling &= ~sun[y / LAYERS].layers[y % LAYERS]; /* which falls by itself */
            sky[y / LAYERS].layers[y % LAYERS] |= falling;
        }
    }
}

static void find_sky(yd_mask *mask) {
    yd_node_bits *sun = mask->scratch;
    for (int foot = 0; foot < YD_MASK_BLOCKS; foot += YD_MASK_HEIGHT) {
        find_sunlight(&mask->blocks[foot], &sun[foot]);
    }
    add_open_blocks(mask, sun);
    memcpy(mask->reached, sun, sizeof mask->reached);
    for (int foot = 0; foot < YD_MASK_BLOCKS; foot += YD_MASK_HEIGHT) {
        let_fall(&mask->blocks[foot], &sun[foot], &mask->reached[foot]);
    }
}

/* The flood */

/* Leaves in `scratch` what the block has after one more step. False if that is nothing new. */
static bool flood_block(yd_mask *mask, int block) {
    const yd_node_bits *clear = &mask->blocks[block].clear;
    yd_node_bits *next = &mask->scratch[block];
    if (yd_bits_equal(&mask->reached[block], clear)) {
        return false;
    }
    spread(mask->reached, block, next);
    for (int y = 0; y < LAYERS; y++) {
        next->layers[y] &= clear->layers[y];
    }
    return !yd_bits_equal(next, &mask->reached[block]);
}

static void flood(yd_mask *mask) {
    bool stirred[YD_MASK_BLOCKS]; /* it, or a neighbour, grew in the last step */
    memset(stirred, true, sizeof stirred);
    for (int step = 0; step < YD_MASK_FLOOD_NODES; step++) {
        int grown[YD_MASK_BLOCKS];
        int grown_count = 0;
        for (int block = 0; block < YD_MASK_BLOCKS; block++) {
            if (stirred[block] && flood_block(mask, block)) {
                grown[grown_count++] = block;
            }
        }
        memset(stirred, false, sizeof stirred);
        for (int i = 0; i < grown_count; i++) {
            int block = grown[i];
            mask->reached[block] = mask->scratch[block];
            stirred[block] = true;
            for (int side = 0; side < YD_SIDES; side++) {
                int other = neighbour(block, side);
                stirred[other == NO_BLOCK ? block : other] = true;
            }
        }
    }
}

static bool is_in_margin(int block) {
    for (int axis = 0; axis < 3; axis++) {
        int along = along_axis(block, axis) - YD_MASK_MARGIN;
        if (along < 0 || along >= YD_MASK_INNER) {
            return true;
        }
    }
    return false;
}

/* What the flood has reached, and the walls around that. */
static void reveal(yd_mask *mask) {
    yd_node_bits touched;
    for (int block = 0; block < YD_MASK_BLOCKS; block++) {
        const yd_block_sights *sights = &mask->blocks[block];
        if (!is_in_margin(block)) {
            spread(mask->reached, block, &touched);
            for (int y = 0; y < LAYERS; y++) {
                yd_u16x16 walls = sights->known.layers[y] & ~sights->clear.layers[y];
                mask->visible[block].layers[y] =
                    mask->reached[block].layers[y] | (touched.layers[y] & walls);
            }
        }
    }
}

void yd_mask_run(yd_mask *mask, const yd_area *areas, size_t area_count) {
    blank_areas(mask, areas, area_count, true);
    find_sky(mask);
    flood(mask);
    reveal(mask);
    blank_areas(mask, areas, area_count, false);
}
