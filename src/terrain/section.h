/* section.h: 32 × 32 × 32 cells, as a palette of shapes and two planes: an index into the palette
 * and a light for each cell. Cells run along x in rows, rows along z, and layers along y.
 * Threads: a section never changes once made, so any number may share it. */
#ifndef YD_SECTION_H
#define YD_SECTION_H

#include "terrain/cell.h"
#include "terrain/key.h"

#include <stdatomic.h>

enum {
    YD_SECTION_ROWS = YD_SECTION_WIDTH * YD_SECTION_WIDTH,
    YD_SECTION_CELLS = YD_SECTION_ROWS * YD_SECTION_WIDTH,
};

static inline int yd_row_at(int y, int z) { return y * YD_SECTION_WIDTH + z; }
static inline int yd_cell_at(int x, int y, int z) { return yd_row_at(y, z) * YD_SECTION_WIDTH + x; }

/* The cell that holds this node, in the section that yd_key_of_node gives. */
static inline int yd_cell_around(const int node[3], int level) {
    int last = YD_SECTION_WIDTH - 1;
    return yd_cell_at(node[YD_X] >> level & last, node[YD_Y] >> level & last,
                      node[YD_Z] >> level & last);
}

/* How far apart neighbouring cells are in a plane. */
static inline int yd_cell_stride(int axis) {
    return yd_cell_at(axis == YD_X, axis == YD_Y, axis == YD_Z);
}

static inline int yd_cell_coordinate(int cell, int axis) {
    return cell / yd_cell_stride(axis) % YD_SECTION_WIDTH;
}

static inline int yd_octant_first_cell(int octant) {
    int halves = yd_cell_at(yd_octant_half(octant, YD_X), yd_octant_half(octant, YD_Y),
                            yd_octant_half(octant, YD_Z));
    return halves * YD_OCTANT_WIDTH;
}

/* What lies within a section at the finest level, even if its own cells are too coarse to show. */
enum {
    YD_HOLDS_MATTER = 1,
    YD_HOLDS_DARKNESS = 2, /* known cells with no light */
    YD_HOLDS_LIGHT = 4,
    YD_HOLDS_SUNLIGHT = 8,
    YD_HOLDS_SPANS = 16, /* of any kind, so plants too, which are not matter */
};

typedef struct yd_summary {
    uint8_t holds;
    uint8_t children; /* a bit for each octant that has a finer section with something to draw */
} yd_summary;

static inline bool yd_summaries_equal(yd_summary a, yd_summary b) {
    return a.holds == b.holds && a.children == b.children;
}

/* Darkness counts, since a cave that is left out has to be closed. */
static inline bool yd_summary_is_drawn(yd_summary summary) {
    return summary.holds & (YD_HOLDS_MATTER | YD_HOLDS_SPANS | YD_HOLDS_DARKNESS);
}

typedef struct yd_section {
    atomic_int references;
    yd_summary summary;
    int palette_size;
    int cell_mask; /* a section of one cell and one light stores a single row, and wraps around */
    yd_cell *palette;
    uint16_t *indices;
    uint8_t *lights;
} yd_section;

/* Room for a section, with one reference. Its maker fills in the palette and the planes. */
yd_section *yd_section_create(int palette_size, bool uniform);

/* Both accept null, which everywhere stands for a section of which nothing is known. */
const yd_section *yd_section_retain(const yd_section *section);
void yd_section_release(const yd_section *section);

/* A new section, which is its maker's to change. */
yd_section *yd_section_copy(const yd_section *section);

/* A reference to a section that has the same cells, and that summary. */
const yd_section *yd_section_with_summary(const yd_section *section, yd_summary summary);

size_t yd_section_bytes(const yd_section *section);

static inline bool yd_section_is_uniform(const yd_section *section) {
    return section->cell_mask < YD_SECTION_WIDTH;
}

static inline const uint16_t *yd_section_indices(const yd_section *section, int cell) {
    return &section->indices[cell & section->cell_mask];
}

static inline const uint8_t *yd_section_lights(const yd_section *section, int cell) {
    return &section->lights[cell & section->cell_mask];
}

static inline const yd_cell *yd_section_cell(const yd_section *section, int cell) {
    return &section->palette[*yd_section_indices(section, cell)];
}

#endif
