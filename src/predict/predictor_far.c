/* Pillars that are made from one glimpse for each column of cells. */
#include "predict/predictor_parts.h"

#include "predict/canopy.h"
#include "predict/overview.h"

/* Outside these there is no surface, of the land or of a crown. */
typedef struct heights {
    int lowest, highest;
} heights;

/* `ledges` may be null. */
static heights glimpse(const yd_predictor *predictor, yd_columns columns, yd_glimpse *glimpses,
                       yd_glimpsed_ledges *ledges) {
    const yd_land *land = predictor->land;
    yd_patch patch = {};
    land->sample(land->context, columns, &patch);
    yd_glimpse_patch(predictor->flora, columns, &patch, glimpses);
    for (int column = 0; column < yd_columns_count(columns); column++) {
        if (!yd_land_reaches(land, yd_column_x(columns, column), yd_column_z(columns, column), 1)) {
            glimpses[column] = (yd_glimpse){};
        }
    }
    if (ledges) {
        yd_find_ledges(predictor->flora, columns, &patch, glimpses, ledges);
    }
    heights found = {patch.lowest, patch.highest + predictor->flora->tallest + 1};
    for (int column = 0; column < yd_columns_count(columns); column++) {
        if (glimpses[column].crown) {
            found.highest = yd_max(found.highest, glimpses[column].crown_top_y);
        }
    }
    yd_patch_destroy(&patch);
    return found;
}

void yd_predictor_glimpse(yd_predictor *predictor, yd_columns columns, yd_glimpse *glimpses) {
    glimpse(predictor, columns, glimpses, nullptr);
}

/* What lies between the glimpses is not known, so this errs toward more. */
static yd_summary summary_of(const yd_land *land, yd_key key, heights within) {
    yd_summary summary = {.holds = YD_HOLDS_MATTER | YD_HOLDS_SPANS | YD_HOLDS_DARKNESS |
                                   YD_HOLDS_LIGHT | YD_HOLDS_SUNLIGHT};
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_key child = yd_key_child(key, octant);
        int bottom = yd_key_first_node(child, YD_Y);
        if (bottom <= within.highest && bottom + yd_key_width_nodes(child) > within.lowest &&
            yd_land_reaches_section(land, child)) {
            summary.children |= (uint8_t)(1 << octant);
        }
    }
    return summary;
}

/* A cell that is buried at its middle may be open elsewhere, if the land comes that low. So it has
 * light, as a reduced one would, or the seam with a finer neighbour would be black or open. */
static void light_what_may_be_open(yd_key key, int lowest, yd_draft *draft) {
    int first = yd_max((lowest - yd_key_first_node(key, YD_Y)) >> key.level, 0);
    for (int at = first * YD_SECTION_ROWS; at < YD_SECTION_CELLS; at++) {
        if (draft->lights[at] == 0 &&
            draft->palette[draft->indices[at]].ground_top == yd_key_cell_nodes(key)) {
            draft->lights[at] = YD_SUNLIGHT;
        }
    }
}

yd_pillar *yd_glimpsed_pillar(yd_predictor *predictor, yd_workbench *bench, yd_key key) {
    int size = yd_key_cell_nodes(key);
    yd_columns middles = {yd_key_first_node(key, YD_X) + size / 2,
                          yd_key_first_node(key, YD_Z) + size / 2, size, YD_SECTION_WIDTH};
    yd_glimpsed_ledges ledges = {};
    heights within = glimpse(predictor, middles, bench->glimpses, &ledges);
    int first = within.lowest >> (YD_SECTION_SHIFT + key.level);
    int last = within.highest >> (YD_SECTION_SHIFT + key.level);
    yd_pillar *pillar =
        yd_pillar_create(first, last - first + 1, predictor->rock[key.level], predictor->sky);
    for (int i = 0; i < pillar->count; i++) {
        key.at[YD_Y] = first + i;
        yd_overview_draw(key, bench->glimpses, bench->draft);
        for (size_t j = 0; j < ledges.count; j++) {
            yd_overview_redraw(key, ledges.items[j].column, &ledges.items[j].seen, bench->draft);
        }
        light_what_may_be_open(key, within.lowest, bench->draft);
        pillar->sections[i] =
            yd_draft_finish(bench->draft, summary_of(predictor->land, key, within));
    }
    free(ledges.items);
    return pillar;
}
