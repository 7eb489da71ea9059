/* yd_reduce_cell is slow, so this calls it as seldom as it can. Vector comparisons find the groups
 * of eight equal cells, which are most of them, and a memo remembers the others: a world has few
 * ways of arranging eight nodes. */
#include "terrain/reduce.h"

#include "base/numbers.h"
#include "base/simd.h"
#include "terrain/draft.h"
#include "terrain/reduce_cell.h"

#include <xxhash.h>

enum { HALF_WIDTH = YD_SECTION_WIDTH / 2, MEMO_SIZE = 1 << 16, NOT_YET = 0xFFFF };

/* A memo is the high bits of a group's hash, and in these the number of the cell that it makes. */
constexpr uint64_t RESULT_BITS = 0xFFFF;

typedef struct change {
    uint16_t cell, index;
} change;

struct yd_reducer {
    yd_draft *draft;
    yd_draft *results; /* only its palette: far fewer cells come out than groups go in */
    uint16_t placed[YD_DRAFT_MAX_PALETTE]; /* each result's index in the draft, or NOT_YET */
    const yd_section *child;
    int child_cell_nodes;
    uint64_t hashes[YD_DRAFT_MAX_PALETTE];  /* of each entry in the child's palette */
    uint16_t doubled[YD_DRAFT_MAX_PALETTE]; /* what eight of that entry make, or NOT_YET */
    bool has_ledge[YD_DRAFT_MAX_PALETTE];   /* for each entry in the draft's palette */
    change changes[YD_SECTION_CELLS];
    uint64_t memos[MEMO_SIZE];
};

yd_reducer *yd_reducer_create(void) {
    yd_reducer *reducer = YD_NEW(yd_reducer, 1);
    reducer->draft = yd_draft_create();
    reducer->results = yd_draft_create();
    return reducer;
}

void yd_reducer_destroy(yd_reducer *reducer) {
    if (reducer) {
        yd_draft_destroy(reducer->draft);
        yd_draft_destroy(reducer->results);
        free(reducer);
    }
}

/* The four rows of the child that make one half row of the parent, numbered y + 2z. */
typedef struct row_bundle {
    const uint16_t *indices[4];
    const uint8_t *lights[4];
} row_bundle;

YD_INLINE row_bundle bundle_at(const yd_section *section, int y, int z) {
    row_bundle rows;
#pragma GCC unroll 4
    for (int row = 0; row < 4; row++) {
        int cell = yd_cell_at(0, y + (row & 1), z + (row >> 1));
        rows.indices[row] = yd_section_indices(section, cell);
        rows.lights[row] = yd_section_lights(section, cell);
    }
    return rows;
}

/* The number of the cell that a group makes. */
static uint16_t work_out(yd_reducer *reducer, const yd_group *group) {
    yd_cell cell = yd_reduce_cell(group);
    reducer->placed[reducer->results->palette_size] = NOT_YET;
    return yd_draft_intern(reducer->results, &cell);
}

YD_INLINE uint16_t reduce_group(yd_reducer *reducer, const row_bundle *rows, int x) {
    yd_group group = {.size = reducer->child_cell_nodes};
    group.dark = (unsigned)((rows->lights[0][x] == 0) | (rows->lights[0][x + 1] == 0) << 1 |
                            (rows->lights[2][x] == 0) << 2 | (rows->lights[2][x + 1] == 0) << 3);
    uint64_t hash = (uint64_t)group.size << 4 | group.dark;
#pragma GCC unroll 8
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        uint16_t index = rows->indices[octant >> 1][x + (octant & 1)];
        hash += reducer->hashes[index] * (yd_scatter((uint64_t)octant + 1) | 1);
    }
    uint64_t *memo = &reducer->memos[(hash * 0x9E3779B97F4A7C15U >> 32) % MEMO_SIZE];
    if ((*memo ^ hash) > RESULT_BITS) {
        for (int octant = 0; octant < YD_OCTANTS; octant++) {
            uint16_t index = rows->indices[octant >> 1][x + (octant & 1)];
            group.cells[octant] = &reducer->child->palette[index];
        }
        *memo = (hash & ~RESULT_BITS) | work_out(reducer, &group);
    }
    size_t result = *memo & RESULT_BITS;
    if (reducer->placed[result] == NOT_YET) {
        reducer->placed[result] =
            yd_draft_intern(reducer->draft, &reducer->results->palette[result]);
    }
    return reducer->placed[result];
}

/* True if eight of this cell give the same whatever their light. */
static bool ignores_light(const yd_cell *cell, int size) {
    return cell->ground_top == 0 || cell->ground_top == size;
}

/* Bit 2i is set where group i is not eight of the same cell. */
YD_INLINE uint32_t mixed_groups(const row_bundle *rows) {
    const uint16_t *first = rows->indices[0];
    uint32_t uneven = yd_differences_u16(first, rows->indices[1]) |
                      yd_differences_u16(first, rows->indices[2]) |
                      yd_differences_u16(first, rows->indices[3]);
    uint32_t steps = yd_differences_u16(first, first - 1); /* [-1] is within the section */
    return (uneven | (uneven | steps) >> 1) & 0x55555555U;
}

YD_INLINE void reduce_shapes(yd_reducer *reducer, const row_bundle *rows, uint16_t *restrict out) {
    const uint16_t *first = rows->indices[0];
    uint32_t mixed = mixed_groups(rows);
#pragma GCC unroll 16
    for (size_t group = 0; group < HALF_WIDTH; group++) {
        out[group] = reducer->doubled[first[2 * group]];
    }
    yd_u16x16 not_yet = (yd_u16x16)(*(const yd_u16x16 *)out == NOT_YET);
    uint32_t unseen = yd_top_bits(__builtin_convertvector(not_yet, yd_u8x16));
    for (uint32_t left = mixed; left;) {
        int x = yd_take_bit(&left);
        out[x / 2] = reduce_group(reducer, rows, x);
        unseen &= ~(1U << x / 2);
    }
    while (unseen) {
        int x = 2 * yd_take_bit(&unseen);
        out[x / 2] = reduce_group(reducer, rows, x);
        if (ignores_light(&reducer->child->palette[first[x]], reducer->child_cell_nodes)) {
            reducer->doubled[first[x]] = out[x / 2];
        }
    }
}

YD_INLINE uint8_t brighter(uint8_t a, uint8_t b) { return a > b ? a : b; }

/* A coarse cell has the brightest day light and the brightest night light found in it. So it is
 * dark only if all of it is, which is what lets the mesher leave it out. */
YD_INLINE void reduce_lights(const row_bundle *rows, uint8_t *restrict out) {
    uint8_t day[YD_SECTION_WIDTH] = {};
    uint8_t night[YD_SECTION_WIDTH] = {};
#pragma GCC unroll 4
    for (int row = 0; row < 4; row++) {
        for (int x = 0; x < YD_SECTION_WIDTH; x++) {
            day[x] = brighter(day[x], rows->lights[row][x] & 0x0F);
            night[x] = brighter(night[x], rows->lights[row][x] & 0xF0);
        }
    }
    for (size_t x = 0; x < HALF_WIDTH; x++) {
        out[x] = brighter(day[2 * x], day[2 * x + 1]) | brighter(night[2 * x], night[2 * x + 1]);
    }
}

YD_VECTORISED static void reduce_child(yd_reducer *reducer, const yd_section *child, int octant) {
    reducer->child = child;
    for (int index = 0; index < child->palette_size; index++) {
        reducer->hashes[index] = XXH3_64bits(&child->palette[index], sizeof(yd_cell));
        reducer->doubled[index] = NOT_YET;
    }
    int corner = yd_octant_first_cell(octant);
    uint16_t *indices = &reducer->draft->indices[corner];
    uint8_t *lights = &reducer->draft->lights[corner];
    for (int y = 0; y < HALF_WIDTH; y++) {
        for (int z = 0; z < HALF_WIDTH; z++) {
            int out = yd_cell_at(0, y, z);
            if (out > 0 && yd_section_is_uniform(child)) {
                memcpy(&indices[out], indices, HALF_WIDTH * sizeof *indices);
                memcpy(&lights[out], lights, HALF_WIDTH);
                continue;
            }
            row_bundle rows = bundle_at(child, 2 * y, 2 * z);
            reduce_shapes(reducer, &rows, &indices[out]);
            reduce_lights(&rows, &lights[out]);
        }
    }
}

static bool ledge_leans(const yd_draft *draft, int cell) {
    static const yd_side around[] = {YD_WEST, YD_EAST, YD_SOUTH, YD_NORTH};
    for (size_t i = 0; i < YD_COUNT(around); i++) {
        int side = (int)around[i];
        int axis = yd_side_axis(side);
        int beyond = yd_cell_coordinate(cell, axis) + yd_side_sign(side);
        if (beyond < 0 || beyond >= YD_SECTION_WIDTH) {
            continue;
        }
        int neighbour = cell + yd_side_sign(side) * yd_cell_stride(axis);
        if (yd_ledge_leans_on(&draft->palette[draft->indices[cell]], side,
                              &draft->palette[draft->indices[neighbour]])) {
            return true;
        }
    }
    return false;
}

/* Every ledge is judged before any is changed, or a wall would thicken from one end to the other.
 */
static void settle_ledges(yd_reducer *reducer) {
    yd_draft *draft = reducer->draft;
    bool any = false;
    for (int index = 0; index < draft->palette_size; index++) {
        reducer->has_ledge[index] = yd_cell_has_ledge(&draft->palette[index]);
        any |= reducer->has_ledge[index];
    }
    int count = 0;
    for (int cell = 0; any && cell < YD_SECTION_CELLS; cell++) {
        if (reducer->has_ledge[draft->indices[cell]] && ledge_leans(draft, cell)) {
            yd_cell settled = yd_ledge_settle(&draft->palette[draft->indices[cell]]);
            reducer->changes[count++] = (change){(uint16_t)cell, yd_draft_intern(draft, &settled)};
        }
    }
    for (int i = 0; i < count; i++) {
        draft->indices[reducer->changes[i].cell] = reducer->changes[i].index;
    }
}

const yd_section *yd_reducer_run(yd_reducer *reducer, const yd_section *const children[YD_OCTANTS],
                                 int level) {
    yd_draft_clear(reducer->draft);
    if (reducer->results->palette_size >= YD_DRAFT_MAX_PALETTE - YD_SECTION_CELLS) {
        yd_draft_clear(reducer->results); /* or each cell being new would overflow it */
        memset(reducer->memos, 0, sizeof reducer->memos);
    }
    memset(reducer->placed, 0xFF, (size_t)reducer->results->palette_size * sizeof *reducer->placed);
    reducer->child_cell_nodes = 1 << (level - 1);
    yd_summary summary = {};
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        const yd_section *child = children[octant];
        if (child) {
            reduce_child(reducer, child, octant);
            summary.holds |= child->summary.holds;
            summary.children |= (uint8_t)(yd_summary_is_drawn(child->summary) << octant);
        }
    }
    settle_ledges(reducer);
    return yd_draft_finish(reducer->draft, summary);
}
