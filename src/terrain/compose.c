#include "terrain/compose.h"

#include "base/numbers.h"

enum { NOT_YET = 0xFFFF };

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
    for (int cell = 0; cell <= first->cell_mask; cell++) {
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

static void copy_cell(const donor *from, int cell, yd_draft *draft) {
    uint16_t index = *yd_section_indices(from->section, cell);
    if (from->in_draft[index] == NOT_YET) {
        from->in_draft[index] = yd_draft_intern(draft, &from->section->palette[index]);
    }
    draft->indices[cell] = from->in_draft[index];
    draft->lights[cell] = *yd_section_lights(from->section, cell);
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
    for (int cell = 0; cell < YD_SECTION_CELLS; cell++) {
        bool from_second = second_is_chosen(rules, cell, yd_section_cell(first, cell),
                                            yd_section_cell(second, cell));
        copy_cell(&donors[from_second], cell, draft);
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
