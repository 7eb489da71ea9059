#include "serve/predicted_mask.h"

#include "base/numbers.h"

/* One section that is being masked. */
typedef struct masking {
    const yd_serve_rules *rules;
    const yd_names *names;
    yd_key key;
    const yd_section *section;
    yd_draft *draft;
} masking;

/* Names */

static bool is_hidden(const masking *job, yd_material material) {
    return material &&
           yd_facts_of(job->rules, yd_names_text(job->names, yd_material_name(material))).hidden;
}

/* The ground that is most often a column's highest. Filler there would mark what it replaces. */
static yd_material commonest_ground(const masking *job) {
    const yd_section *section = job->section;
    int *counts = YD_NEW(int, (size_t)section->palette_size);
    for (int column = 0; column < YD_SECTION_ROWS; column++) {
        int cell = YD_SECTION_CELLS - YD_SECTION_ROWS + column;
        while (cell >= YD_SECTION_ROWS && !yd_section_cell(section, cell)->ground) {
            cell -= YD_SECTION_ROWS;
        }
        counts[*yd_section_indices(section, cell)]++;
    }
    yd_material commonest = YD_FILLER;
    int most = 0;
    for (int index = 0; index < section->palette_size; index++) {
        yd_material ground = section->palette[index].ground;
        if (counts[index] > most && ground && !is_hidden(job, ground)) {
            commonest = ground;
            most = counts[index];
        }
    }
    free(counts);
    return commonest;
}

static void remove_span(yd_cell *cell) {
    cell->span = cell->span_bottom = cell->span_top = cell->coverage = 0;
    cell->footprint[0] = cell->footprint[1] = 0;
    cell->flags &= (uint8_t)~(YD_CELL_LEAFY | YD_CELL_CAPPED_SPAN);
}

/* `*stand_in` is 0 until it has been needed. */
static yd_cell without_hidden_names(const masking *job, yd_cell cell, yd_material *stand_in) {
    if (is_hidden(job, cell.ground)) {
        *stand_in = *stand_in ? *stand_in : commonest_ground(job);
        cell.ground = *stand_in;
    }
    if (is_hidden(job, cell.liquid)) {
        cell.liquid = cell.liquid_top = 0;
    }
    if (is_hidden(job, cell.span)) {
        remove_span(&cell);
    }
    constexpr int CAPPED = YD_CELL_CAPPED_GROUND | YD_CELL_CAPPED_SPAN;
    if (!(cell.flags & CAPPED) || is_hidden(job, cell.cap)) {
        cell.cap = 0;
        cell.flags &= (uint8_t)~CAPPED;
    }
    return cell;
}

static void copy_without_hidden_names(const masking *job) {
    const yd_section *section = job->section;
    uint16_t *in_draft = YD_NEW(uint16_t, (size_t)section->palette_size);
    yd_material stand_in = 0;
    yd_draft_clear(job->draft);
    for (int index = 0; index < section->palette_size; index++) {
        yd_cell cell = without_hidden_names(job, section->palette[index], &stand_in);
        in_draft[index] = yd_draft_intern(job->draft, &cell);
    }
    for (int cell = 0; cell < YD_SECTION_CELLS; cell++) {
        job->draft->indices[cell] = in_draft[*yd_section_indices(section, cell)];
        job->draft->lights[cell] = *yd_section_lights(section, cell);
    }
    free(in_draft);
}

/* Areas */

/* The cells that an area touches, inclusive. False if there are none. */
static bool find_cells(yd_key key, const yd_area *area, yd_area *cells) {
    for (int axis = 0; axis < 3; axis++) {
        int first = yd_key_first_node(key, axis);
        cells->low[axis] = yd_max((area->low[axis] - first) >> key.level, 0);
        cells->high[axis] = yd_min((area->high[axis] - first) >> key.level, YD_SECTION_WIDTH - 1);
        if (cells->low[axis] > cells->high[axis]) {
            return false;
        }
    }
    return true;
}

/* Of the node at the area's top, or else at the section's, in one column of cells. */
static bool is_buried(const masking *job, const yd_area *area, int x, int y, int z) {
    int size = yd_key_cell_nodes(job->key);
    int floor = yd_key_first_node(job->key, YD_Y) + y * size;
    int ground_top = yd_section_cell(job->section, yd_cell_at(x, y, z))->ground_top;
    if (ground_top < size) {
        return area->high[YD_Y] < floor + ground_top - 1;
    }
    return area->high[YD_Y] < floor + size - 1 || y + 1 == YD_SECTION_WIDTH ||
           yd_section_cell(job->section, yd_cell_at(x, y + 1, z))->ground_top > 0;
}

/* A hole where the area is all under the ground would only tell where it is. */
static void cut_out(const masking *job, const yd_area *area) {
    yd_area cells;
    if (!find_cells(job->key, area, &cells)) {
        return;
    }
    for (int z = cells.low[YD_Z]; z <= cells.high[YD_Z]; z++) {
        for (int x = cells.low[YD_X]; x <= cells.high[YD_X]; x++) {
            if (is_buried(job, area, x, cells.high[YD_Y], z)) {
                continue;
            }
            for (int y = cells.low[YD_Y]; y <= cells.high[YD_Y]; y++) {
                job->draft->indices[yd_cell_at(x, y, z)] = YD_UNKNOWN_INDEX;
                job->draft->lights[yd_cell_at(x, y, z)] = 0;
            }
        }
    }
}

static bool needs_masking(const masking *job) {
    yd_material stand_in = YD_FILLER;
    for (int index = 0; index < job->section->palette_size; index++) {
        const yd_cell *cell = &job->section->palette[index];
        yd_cell shown = without_hidden_names(job, *cell, &stand_in);
        if (!yd_cell_equal(cell, &shown)) {
            return true;
        }
    }
    for (size_t i = 0; i < job->rules->areas.count; i++) {
        if (find_cells(job->key, &job->rules->areas.items[i], &(yd_area){})) {
            return true;
        }
    }
    return false;
}

const yd_section *yd_mask_predicted(const yd_serve_rules *rules, const yd_names *names, yd_key key,
                                    const yd_section *section, yd_draft *draft) {
    if (!section) {
        return nullptr;
    }
    masking job = {rules, names, key, section, draft};
    if (!needs_masking(&job)) {
        return yd_section_retain(section);
    }
    copy_without_hidden_names(&job);
    for (size_t i = 0; i < rules->areas.count; i++) {
        cut_out(&job, &rules->areas.items[i]);
    }
    return yd_draft_finish(draft, section->summary);
}
