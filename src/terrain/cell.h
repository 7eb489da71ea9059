/* cell.h: what fills one cell, at any level. Seen from the side:
 *
 *     +-----------+  cell size
 *     |   ####    |  span: a crown, a bridge or a pole, with its own bottom, top and footprint
 *     |           |
 *     |~~~~~~~~~~~|  liquid, from the ground up to liquid_top
 *     |###########|  ground, from the floor up to ground_top
 *     +-----------+  0
 *
 * Snow on the ground or on a crown is its cap, which shows only from above.
 * Heights are in nodes above the cell's floor, so coarse ground follows the real ground.
 * Light is kept beside the cell, because it changes where the shape does not. */
#ifndef YD_CELL_H
#define YD_CELL_H

#include <stdint.h>
#include <string.h>

/* All that reduction knows about a node. A cap is a solid that only coats what is under it. */
typedef enum yd_class { YD_EMPTY, YD_PLANT, YD_LIQUID, YD_LEAVES, YD_CAP, YD_SOLID } yd_class;

/* A node name's id (see names.h) in the high bits, and param2 in the low eight. 0 is none. */
typedef uint32_t yd_material;

static inline yd_material yd_material_of(uint16_t name, uint8_t param2) {
    return (yd_material)name << 8 | param2;
}
static inline uint16_t yd_material_name(yd_material material) { return (uint16_t)(material >> 8); }
static inline uint8_t yd_material_param2(yd_material material) { return (uint8_t)material; }

/* What a server puts in place of all that it hides. It is solid, and its name always has id 1. */
constexpr char YD_FILLER_NAME[] = "yonder:hidden_stone";
constexpr yd_material YD_FILLER = 1 << 8;

enum {
    YD_CELL_KNOWN = 1, /* without it the cell is unknown, which is not air */
    YD_CELL_LEAFY = 2, /* the span is mostly leaves */
    YD_CELL_CAPPED_GROUND = 4,
    YD_CELL_CAPPED_SPAN = 8,
    YD_CELL_ROUGH = 16,   /* it was enlarged from a coarser cell, or made of such cells */
    YD_CELL_PARTIAL = 32, /* it is wider than a mapblock, and some of its mapblocks are unknown */
};

/* A cell of this level is a mapblock. */
enum { YD_BLOCK_LEVEL = 4 };

enum {
    YD_QUARTERS = 4,
    YD_FULL_COVERAGE = 255,
    /* Leaves that cover this much of a cell spread across all of it: crowns close up when seen
     * from the side, and whole cells merge into far fewer quads. */
    YD_DENSE_LEAVES = 80,
};

/* All zeroes is unknown. Absent parts are all zeroes too, so cells compare as bytes. */
typedef struct yd_cell {
    yd_material ground, liquid, span, cap;
    uint16_t ground_top, liquid_top, span_bottom, span_top;
    uint8_t coverage;     /* how much of the cell the span hides from above; 0 for a plant */
    uint8_t footprint[2]; /* the span's extent along x and along z: see yd_extent */
    uint8_t flags;
} yd_cell;

static_assert(sizeof(yd_cell) == 28, "a cell has no padding");

/* A range in quarters of a cell, from `low` up to `high`, in one byte. */
static inline uint8_t yd_extent(int low, int high) { return (uint8_t)(low | high << 4); }
static inline int yd_extent_low(uint8_t extent) { return extent & 15; }
static inline int yd_extent_high(uint8_t extent) { return extent >> 4; }
enum { YD_WHOLE_EXTENT = YD_QUARTERS << 4 };

static inline bool yd_cell_equal(const yd_cell *a, const yd_cell *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

static inline bool yd_cell_known(const yd_cell *cell) { return cell->flags & YD_CELL_KNOWN; }

static inline bool yd_cell_has_matter(const yd_cell *cell) {
    return cell->ground_top || cell->liquid_top || cell->coverage;
}

static inline bool yd_cell_is_filler(const yd_cell *cell) {
    return cell->ground == YD_FILLER && !cell->liquid && !cell->span;
}

static inline bool yd_cell_span_is_wide(const yd_cell *cell) {
    return cell->footprint[0] == YD_WHOLE_EXTENT && cell->footprint[1] == YD_WHOLE_EXTENT;
}

/* Does nothing with 0. A cell has room for one cap, so where they differ the last wins. */
static inline void yd_cell_set_cap(yd_cell *cell, int flag, yd_material cap) {
    if (cap) {
        cell->cap = cap;
        cell->flags |= (uint8_t)flag;
    }
}

/* The height that the cell's content reaches. */
static inline int yd_cell_top(const yd_cell *cell) {
    int top = cell->liquid_top > cell->ground_top ? cell->liquid_top : cell->ground_top;
    return cell->coverage && cell->span_top > top ? cell->span_top : top;
}

/* The level 0 cell that one node makes. */
static inline yd_cell yd_cell_of_node(yd_class kind, yd_material material) {
    yd_cell cell = {.flags = YD_CELL_KNOWN};
    if (kind == YD_SOLID || kind == YD_CAP) {
        cell.ground = material;
        cell.ground_top = 1;
    } else if (kind == YD_LIQUID) {
        cell.liquid = material;
        cell.liquid_top = 1;
    } else if (kind != YD_EMPTY) {
        cell.span = material;
        cell.span_top = 1;
        cell.footprint[0] = cell.footprint[1] = YD_WHOLE_EXTENT;
    }
    if (kind == YD_CAP) {
        cell.cap = material;
        cell.flags |= YD_CELL_CAPPED_GROUND;
    }
    if (kind == YD_LEAVES) {
        cell.coverage = YD_FULL_COVERAGE;
        cell.flags |= YD_CELL_LEAFY;
    }
    return cell;
}

/* The reverse, for a level 0 cell, which has at most one part. */
static inline yd_material yd_material_of_node(const yd_cell *cell) {
    return cell->ground | cell->liquid | cell->span;
}

/* Light is one byte, as in Luanti: by day in the low four bits, by night in the high four. */
enum { YD_SUNLIGHT = 15 };

static inline int yd_light_by_day(uint8_t light) { return light & 15; }
static inline int yd_light_by_night(uint8_t light) { return light >> 4; }

#endif
