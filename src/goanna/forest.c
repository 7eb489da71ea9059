#include "goanna/forest.h"

#include "base/numbers.h"

enum { LIGHT_UNDER_TREES = 13, NO_TREE = -1 };

/* What the limbs in one cell come to. */
typedef struct growth {
    yd_material material; /* 0 if there are none */
    uint8_t bottom, top;
    uint8_t coverage;
    bool is_leafy;
} growth;

struct yd_goanna_forest {
    yd_key key;
    growth cells[YD_SECTION_CELLS];
    int tops[YD_SECTION_ROWS]; /* of each column's trees, in nodes above the section's floor */
};

yd_goanna_forest *yd_goanna_forest_create(void) { return YD_NEW(yd_goanna_forest, 1); }

void yd_goanna_forest_destroy(yd_goanna_forest *forest) { free(forest); }

/* Gathering */

/* Wood is taken to be one node thick, or a trunk would swell with the cells that it is sent in. */
static int coverage_of(const yd_goanna_limb *limb, int size) {
    int width = limb->is_leafy ? yd_min(limb->size, size) : 1;
    return yd_max(YD_FULL_COVERAGE * width * width / (size * size), 1);
}

/* Leaves hide the wood that shares their cell. */
static void grow(growth *cell, const yd_goanna_limb *limb, int bottom, int top, int coverage) {
    bool is_first = cell->material == 0;
    cell->bottom = (uint8_t)(is_first ? bottom : yd_min(cell->bottom, bottom));
    cell->top = (uint8_t)yd_max(cell->top, top);
    if (is_first || limb->is_leafy) {
        cell->material = limb->material;
        cell->is_leafy = limb->is_leafy;
        cell->coverage = (uint8_t)yd_min(cell->coverage + coverage, YD_FULL_COVERAGE);
    }
}

/* The ground between samples is a guess, so a trunk may have to reach a little way down to it. */
static int foot_of(const yd_goanna_limb *limb, int ground_y) {
    int gap = limb->bottom - (ground_y + 1);
    return !limb->is_leafy && gap > 0 && gap <= limb->size + 1 ? ground_y + 1 : limb->bottom;
}

static void gather_in_column(yd_goanna_forest *forest, const yd_goanna_limb *limb, int column,
                             int ground_y) {
    int size = yd_key_cell_nodes(forest->key);
    int floor = yd_key_first_node(forest->key, YD_Y);
    int bottom = yd_max(foot_of(limb, ground_y) - floor, 0);
    int top = yd_min(limb->top - floor, yd_key_width_nodes(forest->key));
    int coverage = coverage_of(limb, size);
    if (coverage >= YD_DENSE_LEAVES) {
        forest->tops[column] = yd_max(forest->tops[column], limb->top - floor);
    }
    for (int y = bottom / size; y * size < top; y++) {
        grow(&forest->cells[y * YD_SECTION_ROWS + column], limb, yd_max(bottom - y * size, 0),
             yd_min(top - y * size, size), coverage);
    }
}

static void gather(yd_goanna_forest *forest, const yd_goanna_limb *limb, const yd_glimpse *ground) {
    yd_key key = forest->key;
    int x = (limb->x - yd_key_first_node(key, YD_X)) >> key.level;
    int z = (limb->z - yd_key_first_node(key, YD_Z)) >> key.level;
    if (x < 0 || x >= YD_SECTION_WIDTH || z < 0 || z >= YD_SECTION_WIDTH) {
        return;
    }
    int width = yd_max(limb->size >> key.level, 1); /* it is aligned, so all of it is inside */
    for (int i = 0; i < width * width; i++) {
        int column = yd_cell_at(x + i % width, 0, z + i / width);
        if (ground[column].top) {
            gather_in_column(forest, limb, column, ground[column].ground_y);
        }
    }
}

/* Planting */

static yd_cell with_span(yd_cell cell, const growth *grown) {
    double share = (double)grown->coverage / YD_FULL_COVERAGE;
    int quarters = yd_max((int)lround(YD_QUARTERS * sqrt(share)), 1);
    if (grown->is_leafy && grown->coverage >= YD_DENSE_LEAVES) {
        quarters = YD_QUARTERS;
    }
    int low = (YD_QUARTERS - quarters) / 2;
    cell.span = grown->material;
    cell.span_bottom = (uint16_t)yd_max(grown->bottom, cell.ground_top);
    cell.span_top = grown->top;
    cell.coverage = grown->coverage;
    cell.footprint[0] = cell.footprint[1] = yd_extent(low, low + quarters);
    cell.flags |= grown->is_leafy ? YD_CELL_LEAFY : 0;
    return cell;
}

static void plant_cell(const yd_goanna_forest *forest, int at, yd_draft *draft) {
    const growth *grown = &forest->cells[at];
    yd_cell cell = draft->palette[draft->indices[at]];
    if (grown->top <= cell.ground_top || cell.span) {
        return;
    }
    if (forest->key.level > 0) {
        cell = with_span(cell, grown);
    } else {
        cell = yd_cell_of_node(grown->is_leafy ? YD_LEAVES : YD_SOLID, grown->material);
        draft->lights[at] = grown->is_leafy ? draft->lights[at] : 0;
    }
    draft->indices[at] = yd_draft_intern(draft, &cell);
}

/* A tile has snow only on its ground, so the crowns above that are given some too. */
static void dust_crown(const yd_goanna_forest *forest, int column, yd_material dust,
                       yd_draft *draft) {
    int level = forest->key.level;
    int y = level > 0 ? (forest->tops[column] - 1) >> level : forest->tops[column];
    if (!dust || y < 0 || y >= YD_SECTION_WIDTH) {
        return;
    }
    uint16_t *index = &draft->indices[y * YD_SECTION_ROWS + column];
    yd_cell cell = draft->palette[*index];
    if (level == 0 && !yd_cell_has_matter(&cell)) {
        cell = yd_cell_of_node(YD_CAP, dust);
    } else if (level > 0 && cell.span) {
        cell.cap = dust;
        cell.flags |= YD_CELL_CAPPED_SPAN;
    }
    *index = yd_draft_intern(draft, &cell);
}

void yd_goanna_forest_plant(yd_goanna_forest *forest, const yd_goanna_chart *chart, yd_key key,
                            const yd_glimpse ground[YD_SECTION_ROWS], yd_draft *draft) {
    if (chart->limb_count == 0) {
        return;
    }
    memset(forest, 0, sizeof *forest);
    forest->key = key;
    for (int column = 0; column < YD_SECTION_ROWS; column++) {
        forest->tops[column] = NO_TREE;
    }
    for (size_t i = 0; i < chart->limb_count; i++) {
        gather(forest, &chart->limbs[i], ground);
    }
    for (int at = 0; at < YD_SECTION_CELLS; at++) {
        if (forest->cells[at].material) {
            plant_cell(forest, at, draft);
        }
        int ceiling = (at / YD_SECTION_ROWS + 1) << key.level;
        if (ceiling < forest->tops[at % YD_SECTION_ROWS]) {
            draft->lights[at] = (uint8_t)yd_min(draft->lights[at], LIGHT_UNDER_TREES);
        }
    }
    for (int column = 0; column < YD_SECTION_ROWS; column++) {
        dust_crown(forest, column, ground[column].dust, draft);
    }
}
