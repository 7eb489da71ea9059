/* yd_reduce_cell is slow, so this calls it as seldom as it can. Vector comparisons find the groups
 * of eight equal cells, which are most of them, and a memo remembers the others: a world has few
 * ways of arranging eight nodes. */
#include "terrain/reduce.h"

#include "base/numbers.h"
#include "base/simd.h"
#include "terrain/ledges.h"
#include "terrain/reduce_cell.h"

#include <xxhash.h>

enum { MEMO_SIZE = 1 << 16 };

/* A memo is the high bits of a group's hash, and in these the number of the cell that it makes. */
constexpr uint64_t RESULT_BITS = 0xFFFF;

/* Eight cells of a child that are waiting for the memo. */
typedef struct question {
    uint64_t hash;
    uint16_t first; /* the lowest of them */
    uint16_t cell;  /* that they make in the draft */
    bool mixed;
} question;

struct yd_reducer {
    yd_draft *draft;
    yd_draft *results; /* only its palette: far fewer cells come out than groups go in */
    const yd_section *child;
    int child_cell_nodes;
    int question_count;
    question questions[YD_OCTANT_WIDTH * YD_OCTANT_WIDTH];
    uint64_t hashes[YD_DRAFT_MAX_PALETTE];  /* of each entry in the child's palette */
    uint16_t doubled[YD_DRAFT_MAX_PALETTE]; /* what eight of that entry make, or YD_NO_INDEX */
    uint16_t placed[YD_DRAFT_MAX_PALETTE];  /* each result's index in the draft, or YD_NO_INDEX */
    yd_ledges ledges;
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

YD_INLINE row_bundle bundle_at(const yd_section *section, int first) {
    row_bundle rows;
#pragma GCC unroll 4
    for (int row = 0; row < 4; row++) {
        int cell = first + yd_cell_at(0, row & 1, row >> 1);
        rows.indices[row] = yd_section_indices(section, cell);
        rows.lights[row] = yd_section_lights(section, cell);
    }
    return rows;
}

/* The memo */

/* As in yd_group. */
YD_INLINE unsigned darkness_of(const row_bundle *rows, int x) {
    return (unsigned)((rows->lights[0][x] == 0) | (rows->lights[0][x + 1] == 0) << 1 |
                      (rows->lights[2][x] == 0) << 2 | (rows->lights[2][x + 1] == 0) << 3);
}

YD_INLINE uint64_t hash_of(const yd_reducer *reducer, const row_bundle *rows, int x) {
    uint64_t hash = (uint64_t)reducer->child_cell_nodes << 4 | darkness_of(rows, x);
#pragma GCC unroll 8
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        uint16_t index = rows->indices[octant >> 1][x + (octant & 1)];
        hash += reducer->hashes[index] * (yd_scatter((uint64_t)octant + 1) | 1);
    }
    return hash;
}

YD_INLINE uint64_t *memo_for(yd_reducer *reducer, uint64_t hash) {
    return &reducer->memos[hash % MEMO_SIZE];
}

/* The number of the cell that a group makes. */
static uint16_t work_out(yd_reducer *reducer, int first) {
    row_bundle rows = bundle_at(reducer->child, first);
    yd_group group = {.dark = darkness_of(&rows, 0), .size = reducer->child_cell_nodes};
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        group.cells[octant] = &reducer->child->palette[rows.indices[octant >> 1][octant & 1]];
    }
    yd_cell cell = yd_reduce_cell(&group);
    reducer->placed[reducer->results->palette_size] = YD_NO_INDEX;
    return yd_draft_intern(reducer->results, &cell);
}

static void place(yd_reducer *reducer, size_t result) {
    const yd_cell *cell = &reducer->results->palette[result];
    reducer->placed[result] = yd_draft_intern(reducer->draft, cell);
    yd_ledges_meet(&reducer->ledges, reducer->placed[result], cell);
}

/* True if eight of this cell give the same whatever their light. */
static bool ignores_light(const yd_cell *cell, int size) {
    return cell->ground_top == 0 || cell->ground_top == size;
}

/* Every ledge comes through here, and so is listed. */
static void answer(yd_reducer *reducer, const question *asked) {
    uint64_t *memo = memo_for(reducer, asked->hash);
    if ((*memo ^ asked->hash) > RESULT_BITS) {
        *memo = (asked->hash & ~RESULT_BITS) | work_out(reducer, asked->first);
    }
    size_t result = *memo & RESULT_BITS;
    if (reducer->placed[result] == YD_NO_INDEX) {
        place(reducer, result);
    }
    uint16_t index = reducer->draft->indices[asked->cell] = reducer->placed[result];
    bool is_ledge = yd_ledges_note(&reducer->ledges, asked->cell, index);
    if (!asked->mixed && !is_ledge) {
        uint16_t single = *yd_section_indices(reducer->child, asked->first);
        if (ignores_light(&reducer->child->palette[single], reducer->child_cell_nodes)) {
            reducer->doubled[single] = index;
        }
    }
}

/* Rows */

/* Bit 2i is set where group i is not eight of the same cell. */
YD_INLINE uint32_t mixed_groups(const row_bundle *rows, uint32_t steps) {
    const uint16_t *first = rows->indices[0];
    uint32_t uneven = yd_differences_u16(first, rows->indices[1]) |
                      yd_differences_u16(first, rows->indices[2]) |
                      yd_differences_u16(first, rows->indices[3]);
    return (uneven | (uneven | steps) >> 1) & 0x55555555U;
}

/* Fills a half row as if each group were eight of its first cell. Bit 2i is set where group i is
 * left YD_NO_INDEX. */
YD_INLINE uint32_t double_row(const yd_reducer *reducer, const uint16_t *first, bool even,
                              uint16_t *restrict out) {
    if (even) {
        *(yd_u16x16 *)out = (yd_u16x16){} + reducer->doubled[*first];
        return reducer->doubled[*first] == YD_NO_INDEX ? 0x55555555U : 0;
    }
    uint32_t unseen = 0;
#pragma GCC unroll 16
    for (size_t group = 0; group < YD_OCTANT_WIDTH; group++) {
        out[group] = reducer->doubled[first[2 * group]];
        unseen |= (uint32_t)(out[group] == YD_NO_INDEX) << 2 * group;
    }
    return unseen;
}

/* The memo is too large for the processor's cache, so a layer's questions are all asked before any
 * is answered. */
YD_INLINE void reduce_shapes(yd_reducer *reducer, const row_bundle *rows, int first, int cell,
                             uint32_t wanted) {
    const uint16_t *row = rows->indices[0];
    uint32_t steps = yd_differences_u16(row, row - 1); /* [-1] is within the section */
    uint32_t mixed = mixed_groups(rows, steps);
    uint32_t left = mixed | double_row(reducer, row, steps <= 1, &reducer->draft->indices[cell]);
    while (left) {
        int x = yd_take_bit(&left);
        if (!(wanted >> x / 2 & 1)) {
            reducer->draft->indices[cell + x / 2] = YD_UNKNOWN_INDEX;
            continue;
        }
        uint64_t hash = hash_of(reducer, rows, x);
        __builtin_prefetch(memo_for(reducer, hash));
        reducer->questions[reducer->question_count++] =
            (question){hash, (uint16_t)(first + x), (uint16_t)(cell + x / 2), mixed >> x & 1};
    }
}

YD_INLINE yd_u8x16 brighter(yd_u8x16 a, yd_u8x16 b) {
    yd_u8x16 first_is = (yd_u8x16)(a > b);
    return (a & first_is) | (b & ~first_is);
}

/* For each group of the rows. `bank` has the bits of the day's light, or of the night's. */
YD_INLINE yd_u8x16 brightest(const row_bundle *rows, uint8_t bank) {
    yd_u8x16 west = {};
    yd_u8x16 east = {};
#pragma GCC unroll 4
    for (int row = 0; row < 4; row++) {
        const yd_u8x16 *halves = (const yd_u8x16 *)rows->lights[row];
        west = brighter(west, halves[0] & bank);
        east = brighter(east, halves[1] & bank);
    }
    yd_u8x16 even = __builtin_shufflevector(west, east, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22,
                                            24, 26, 28, 30);
    yd_u8x16 odd = __builtin_shufflevector(west, east, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23,
                                           25, 27, 29, 31);
    return brighter(even, odd);
}

/* A coarse cell has the brightest day light and the brightest night light found in it. So it is
 * dark only if all of it is, which is what lets the mesher leave it out. */
YD_INLINE void reduce_lights(const row_bundle *rows, uint8_t *restrict out) {
    *(yd_u8x16 *)out = brightest(rows, 0x0F) | brightest(rows, 0xF0);
}

static void answer_all(yd_reducer *reducer) {
    for (int i = 0; i < reducer->question_count; i++) {
        answer(reducer, &reducer->questions[i]);
    }
    reducer->question_count = 0;
}

/* Only the cells in `wanted` are sure to be right. */
YD_VECTORISED static void reduce_child(yd_reducer *reducer, const yd_section *child, int octant,
                                       const yd_stain *wanted) {
    reducer->child = child;
    for (int index = 0; index < child->palette_size; index++) {
        reducer->hashes[index] = XXH3_64bits(&child->palette[index], sizeof(yd_cell));
        reducer->doubled[index] = YD_NO_INDEX;
    }
    int corner[3];
    for (int axis = 0; axis < 3; axis++) {
        corner[axis] = yd_octant_half(octant, axis) * YD_OCTANT_WIDTH;
    }
    for (int y = 0; y < YD_OCTANT_WIDTH; y++) {
        for (int z = 0; z < YD_OCTANT_WIDTH; z++) {
            int first = yd_cell_at(0, 2 * y, 2 * z);
            int cell = yd_cell_at(corner[YD_X], corner[YD_Y] + y, corner[YD_Z] + z);
            uint32_t row = yd_stain_row(wanted, corner[YD_Y] + y, corner[YD_Z] + z);
            if ((uint16_t)(row >> corner[YD_X]) != 0) {
                row_bundle rows = bundle_at(child, first);
                reduce_shapes(reducer, &rows, first, cell, row >> corner[YD_X]);
                reduce_lights(&rows, &reducer->draft->lights[cell]);
            }
            if (z == YD_OCTANT_WIDTH - 1 || first == 0) { /* the first row teaches `doubled` */
                answer_all(reducer);
            }
        }
    }
}

/* Sections */

static void begin(yd_reducer *reducer, int level) {
    yd_draft_clear(reducer->draft);
    if (reducer->results->palette_size >= YD_DRAFT_MAX_PALETTE - YD_SECTION_CELLS) {
        yd_draft_clear(reducer->results); /* while there is room for every cell to be new */
        memset(reducer->memos, 0, sizeof reducer->memos);
    }
    memset(reducer->placed, 0xFF, (size_t)reducer->results->palette_size * sizeof *reducer->placed);
    reducer->child_cell_nodes = 1 << (level - 1);
}

static void reduce(yd_reducer *reducer, const yd_section *const children[YD_OCTANTS], int level,
                   const yd_stain *wanted) {
    begin(reducer, level);
    for (uint32_t octants = yd_stain_octants(wanted); octants;) {
        int octant = yd_take_bit(&octants);
        if (children[octant]) {
            reduce_child(reducer, children[octant], octant, wanted);
        }
    }
    yd_ledges_settle(&reducer->ledges, reducer->draft);
}

const yd_section *yd_reducer_run(yd_reducer *reducer, const yd_section *const children[YD_OCTANTS],
                                 int level) {
    yd_summary summary = {};
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        const yd_section *child = children[octant];
        if (child) {
            summary.holds |= child->summary.holds;
            summary.children |= (uint8_t)(yd_summary_is_drawn(child->summary) << octant);
        }
    }
    yd_stain everything = yd_stain_everything();
    reduce(reducer, children, level, &everything);
    return yd_draft_finish(reducer->draft, summary);
}

/* Mending */

bool yd_plan_mending(const yd_section *before, const yd_stain *stain, yd_mending *plan) {
    *plan = (yd_mending){.before = before, .rewritten = yd_stain_widened(stain)};
    plan->reduced = yd_stain_widened(&plan->rewritten);
    plan->children = yd_stain_octants(&plan->reduced);
    int columns = 0;
    for (int z = 0; z < YD_SECTION_WIDTH; z++) {
        columns += __builtin_popcount(plan->reduced.columns[z]);
    }
    /* The draft must have room for the old cells, the new, and what those settle into. */
    int most_new = 2 * columns * __builtin_popcount(plan->reduced.layers);
    return before && before->summary.holds && !stain->has_summary &&
           before->palette_size + most_new < YD_DRAFT_MAX_PALETTE;
}

const yd_section *yd_reducer_mend(yd_reducer *reducer, const yd_section *const children[YD_OCTANTS],
                                  int level, const yd_mending *plan) {
    reduce(reducer, children, level, &plan->reduced);
    yd_draft_keep_only(reducer->draft, &plan->rewritten, plan->before);
    return yd_draft_finish(reducer->draft, plan->before->summary);
}
