#include "terrain/enlarge.h"

#include "base/numbers.h"

static uint16_t height_within(int height, int floor, int size) {
    return (uint16_t)yd_clamp(height - floor, 0, size);
}

/* What is left of a footprint in one half of its cell, or 0. */
static uint8_t extent_within(uint8_t extent, int half) {
    int low = yd_clamp(2 * yd_extent_low(extent) - half * YD_QUARTERS, 0, YD_QUARTERS);
    int high = yd_clamp(2 * yd_extent_high(extent) - half * YD_QUARTERS, 0, YD_QUARTERS);
    return low < high ? yd_extent(low, high) : 0;
}

static void keep_cap(const yd_cell *whole, int flag, yd_cell *part) {
    if (whole->flags & flag) {
        part->cap = whole->cap;
        part->flags |= (uint8_t)flag;
    }
}

static void cut_span(const yd_cell *whole, int octant, int size, yd_cell *part) {
    int floor = yd_octant_half(octant, YD_Y) * size;
    uint16_t bottom = height_within(whole->span_bottom, floor, size);
    uint16_t top = height_within(whole->span_top, floor, size);
    uint8_t along_x = extent_within(whole->footprint[0], yd_octant_half(octant, YD_X));
    uint8_t along_z = extent_within(whole->footprint[1], yd_octant_half(octant, YD_Z));
    if (whole->coverage == 0 || bottom == top || !along_x || !along_z) {
        return;
    }
    part->span = whole->span;
    part->span_bottom = bottom;
    part->span_top = top;
    part->coverage = whole->coverage;
    part->footprint[0] = along_x;
    part->footprint[1] = along_z;
    part->flags |= whole->flags & YD_CELL_LEAFY;
    if (whole->span_top <= floor + size) {
        keep_cap(whole, YD_CELL_CAPPED_SPAN, part);
    }
}

/* A node is one thing, and has no cap. Liquid wins over a span, so that a sea has no holes. */
static yd_cell as_node_liquid_first(const yd_cell *part) {
    if (part->ground_top) {
        return yd_cell_of_node(YD_SOLID, part->ground);
    }
    if (part->liquid_top) {
        return yd_cell_of_node(YD_LIQUID, part->liquid);
    }
    yd_class kind = part->flags & YD_CELL_LEAFY ? YD_LEAVES : YD_SOLID;
    return yd_cell_of_node(part->coverage ? kind : YD_EMPTY, part->span);
}

/* `size` is that of the part. */
static yd_cell cut_cell(const yd_cell *whole, int octant, int size) {
    if (!yd_cell_known(whole)) {
        return (yd_cell){};
    }
    int floor = yd_octant_half(octant, YD_Y) * size;
    yd_cell part = {.ground_top = height_within(whole->ground_top, floor, size),
                    .flags = YD_CELL_KNOWN};
    if (part.ground_top > 0) {
        part.ground = whole->ground;
    }
    if (part.ground_top > 0 && whole->ground_top <= floor + size) {
        keep_cap(whole, YD_CELL_CAPPED_GROUND, &part);
    }
    if (height_within(whole->liquid_top, floor, size) > part.ground_top) {
        part.liquid = whole->liquid;
        part.liquid_top = height_within(whole->liquid_top, floor, size);
    }
    cut_span(whole, octant, size, &part);
    part = size == 1 ? as_node_liquid_first(&part) : part;
    part.flags |= YD_CELL_ROUGH | (whole->flags & YD_CELL_PARTIAL);
    return part;
}

typedef struct pieces {
    uint16_t indices[YD_OCTANTS]; /* in the draft */
} pieces;

static void write_pieces(const pieces *cut, uint8_t light, int corner, yd_draft *draft) {
#pragma GCC unroll 8
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        int cell = corner + yd_cell_at(yd_octant_half(octant, YD_X), yd_octant_half(octant, YD_Y),
                                       yd_octant_half(octant, YD_Z));
        draft->indices[cell] = cut->indices[octant];
        draft->lights[cell] = light;
    }
}

/* A cube of the parent's cells, counted from the corner of the child's octant. */
typedef struct cube {
    int first[3];
    int width; /* a power of two */
} cube;

static void enlarge_cube(const yd_section *parent, int level, int octant, cube part,
                         yd_draft *draft) {
    size_t entries = (size_t)parent->palette_size;
    pieces *cuts = memset(YD_NEW(pieces, entries), 0xFF, entries * sizeof(pieces));
    int corner = yd_cell_at(part.first[YD_X], part.first[YD_Y], part.first[YD_Z]);
    int shift = __builtin_ctz((unsigned)part.width);
    int last = part.width - 1;
    yd_draft_clear(draft);
    for (int i = 0; i < 1 << 3 * shift; i++) {
        int offset = corner + yd_cell_at(i & last, i >> 2 * shift, i >> shift & last);
        int cell = yd_octant_first_cell(octant) + offset;
        pieces *cut = &cuts[*yd_section_indices(parent, cell)];
        for (int piece = 0; piece < YD_OCTANTS && cut->indices[piece] == YD_NO_INDEX; piece++) {
            yd_cell made = cut_cell(yd_section_cell(parent, cell), piece, 1 << (level - 1));
            cut->indices[piece] = yd_draft_intern(draft, &made);
        }
        if (yd_cell_known(yd_section_cell(parent, cell))) {
            write_pieces(cut, *yd_section_lights(parent, cell), 2 * offset, draft);
        }
    }
    free(cuts);
}

void yd_enlarge(const yd_section *parent, int level, int octant, yd_draft *draft) {
    enlarge_cube(parent, level, octant, (cube){.width = YD_OCTANT_WIDTH}, draft);
}

void yd_enlarge_toward(const yd_section *parent, yd_key child, yd_key goal, yd_draft *draft) {
    int level = child.level + 1;
    cube part = {.width = yd_max(yd_key_width_nodes(goal) >> level, 1)};
    for (int axis = 0; axis < 3; axis++) {
        part.first[axis] =
            (yd_key_first_node(goal, axis) - yd_key_first_node(child, axis)) >> level;
    }
    enlarge_cube(parent, level, yd_key_octant(child), part, draft);
}
