#include "terrain/compose.h"

#include "base/numbers.h"
#include "base/simd.h"

/* A section whose cells are being copied. */
typedef struct donor {
    const yd_section *section;
    uint16_t *in_draft; /* for each entry of its palette */
} donor;

/* Whether a known cell of the second section beats a known one of the first. */
typedef struct contest {
    bool (*second_wins)(const struct contest *rules, int cell, const yd_cell *first,
                        const yd_cell *second);
    uint8_t contested; /* it is asked only of a first cell that has one of these flags */
    yd_key key;
    yd_nearness nearness;
    const yd_precedence *precedence;
} contest;

/* Of the cube that is `width` nodes wide from `first`. */
static yd_nearness nearness_of(const yd_precedence *precedence, const int first[3], int width) {
    int64_t nearest = 0;
    int64_t farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        int low = first[axis] - precedence->player[axis];
        int64_t least = yd_clamp(0, low, low + width);
        int64_t most = yd_max(-low, low + width);
        nearest += least * least;
        farthest += most * most;
    }
    int64_t limit = (int64_t)precedence->near_nodes * precedence->near_nodes;
    if (nearest >= limit) {
        return YD_NOT_NEAR;
    }
    return farthest <= limit ? YD_ALL_NEAR : YD_PARTLY_NEAR;
}

yd_nearness yd_nearness_of_section(const yd_precedence *precedence, yd_key key) {
    int first[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = yd_key_first_node(key, axis);
    }
    return nearness_of(precedence, first, yd_key_width_nodes(key));
}

static bool far_wins(const contest *rules, int cell, const yd_cell *, const yd_cell *second) {
    if (yd_cell_is_filler(second)) {
        return false;
    }
    if (second->flags & YD_CELL_ROUGH && rules->key.level <= YD_BLOCK_LEVEL) {
        return false;
    }
    if (rules->nearness == YD_NOT_NEAR) {
        return true;
    }
    int size = yd_key_cell_nodes(rules->key);
    int first[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = yd_key_first_node(rules->key, axis) + size * yd_cell_coordinate(cell, axis);
    }
    return nearness_of(rules->precedence, first, size) == YD_NOT_NEAR;
}

static bool prediction_wins(const contest *, int, const yd_cell *real, const yd_cell *predicted) {
    if (real->flags & ~predicted->flags & YD_CELL_ROUGH) {
        /* A coarse cell encloses what it stands for, so a tree in its open air has been felled. */
        bool is_open = !yd_cell_has_matter(real) && !(real->flags & YD_CELL_PARTIAL);
        return !is_open || !yd_cell_has_matter(predicted);
    }
    return real->flags & YD_CELL_PARTIAL && yd_cell_top(predicted) > yd_cell_top(real);
}

static bool may_lose(const contest *rules, const yd_cell *first) {
    return !yd_cell_known(first) || first->flags & rules->contested;
}

static bool second_is_chosen(const contest *rules, int cell, const yd_cell *first,
                             const yd_cell *second) {
    return !yd_cell_known(first) || (first->flags & rules->contested && yd_cell_known(second) &&
                                     rules->second_wins(rules, cell, first, second));
}

static bool any_may_lose(const contest *rules, const yd_section *first) {
    bool is_listed = false;
    for (int index = 0; index < first->palette_size; index++) {
        is_listed |= may_lose(rules, &first->palette[index]);
    }
    for (int cell = 0; is_listed && cell <= first->cell_mask; cell++) {
        if (may_lose(rules, yd_section_cell(first, cell))) {
            return true;
        }
    }
    return false;
}

static donor donor_of(const yd_section *section) {
    size_t entries = (size_t)section->palette_size;
    return (donor){section, memset(YD_NEW(uint16_t, entries), 0xFF, entries * sizeof(uint16_t))};
}

static uint16_t index_in_draft(const donor *from, uint16_t index, yd_draft *draft) {
    if (from->in_draft[index] == YD_NO_INDEX) {
        from->in_draft[index] = yd_draft_intern(draft, &from->section->palette[index]);
    }
    return from->in_draft[index];
}

/* A choice holds until either row steps to another cell, unless it depends on the place too. */
YD_VECTORISED static void merge_row(const donor donors[2], const contest *rules, int start,
                                    yd_draft *draft) {
    const yd_section *first = donors[0].section;
    const yd_section *second = donors[1].section;
    const uint16_t *rows[] = {yd_section_indices(first, start), yd_section_indices(second, start)};
    uint32_t steps = yd_differences_u16(rows[0], rows[0] - 1) | /* [-1] is within the section */
                     yd_differences_u16(rows[1], rows[1] - 1) |
                     (rules->nearness == YD_PARTLY_NEAR ? UINT32_MAX : 1);
    uint16_t indices[2 * YD_SECTION_WIDTH]; /* each step fills a row's worth from there on */
    uint8_t seconds[2 * YD_SECTION_WIDTH];
    while (steps) {
        int x = yd_take_bit(&steps);
        bool from_second = second_is_chosen(rules, start + x, &first->palette[rows[0][x]],
                                            &second->palette[rows[1][x]]);
        uint16_t index = index_in_draft(&donors[from_second], rows[from_second][x], draft);
        yd_u16x16 *halves = (yd_u16x16 *)&indices[x];
        halves[0] = halves[1] = (yd_u16x16){} + index;
        *(yd_u8x32 *)&seconds[x] = (yd_u8x32){} - (uint8_t)from_second;
    }
    memcpy(&draft->indices[start], indices, sizeof(uint16_t[YD_SECTION_WIDTH]));
    yd_u8x32 chosen = *(const yd_u8x32 *)seconds;
    *(yd_u8x32 *)&draft->lights[start] =
        (*(const yd_u8x32 *)yd_section_lights(first, start) & ~chosen) |
        (*(const yd_u8x32 *)yd_section_lights(second, start) & chosen);
}

static const yd_section *merge(yd_draft *draft, const yd_section *first, const yd_section *second,
                               const contest *rules) {
    if (!first || !second) {
        return yd_section_retain(first ? first : second);
    }
    yd_summary both = {first->summary.holds | second->summary.holds,
                       first->summary.children | second->summary.children};
    if (!any_may_lose(rules, first)) {
        return yd_section_with_summary(first, both);
    }
    donor donors[] = {donor_of(first), donor_of(second)};
    yd_draft_clear(draft);
    for (int start = 0; start < YD_SECTION_CELLS; start += YD_SECTION_WIDTH) {
        merge_row(donors, rules, start, draft);
    }
    free(donors[0].in_draft);
    free(donors[1].in_draft);
    return yd_draft_finish(draft, both);
}

const yd_section *yd_compose(yd_draft *draft, const yd_section *over, const yd_section *under) {
    return merge(draft, over, under, &(contest){});
}

const yd_section *yd_compose_with_far(yd_draft *draft, yd_key key, const yd_section *blocks,
                                      const yd_section *far, const yd_precedence *precedence) {
    contest rules = {far_wins, .key = key, .nearness = YD_ALL_NEAR, .precedence = precedence};
    if (key.level > YD_BLOCK_LEVEL) {
        rules.nearness = YD_NOT_NEAR;
    } else if (key.level < precedence->fresh_levels) {
        rules.nearness = yd_nearness_of_section(precedence, key);
    }
    rules.contested = rules.nearness == YD_ALL_NEAR ? 0 : YD_CELL_KNOWN;
    return merge(draft, blocks, far, &rules);
}

const yd_section *yd_compose_with_prediction(yd_draft *draft, const yd_section *real,
                                             const yd_section *predicted) {
    contest rules = {prediction_wins, .contested = YD_CELL_ROUGH | YD_CELL_PARTIAL};
    return merge(draft, real, predicted, &rules);
}
