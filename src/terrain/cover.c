#include "terrain/cover.h"

static bool is_wholly_known(const yd_cell *cell) {
    return yd_cell_known(cell) && !(cell->flags & (YD_CELL_ROUGH | YD_CELL_PARTIAL));
}

/* A surface may lie just beyond the section's top or bottom, and reach into it. */
static bool is_near_surface(const yd_section *section, int cell, int level) {
    int above = cell + YD_SECTION_ROWS;
    int below = cell - YD_SECTION_ROWS;
    if (above < YD_SECTION_CELLS && yd_section_cell(section, above)->ground_top == 1 << level) {
        return false;
    }
    return below < 0 || yd_cell_has_matter(yd_section_cell(section, below)) ||
           yd_cell_has_matter(yd_section_cell(section, cell));
}

bool yd_real_covers(const yd_section *real, const yd_section *predicted, int level) {
    for (int cell = 0; real && cell < YD_SECTION_CELLS; cell++) {
        if (!is_wholly_known(yd_section_cell(real, cell)) &&
            yd_cell_known(yd_section_cell(predicted, cell)) &&
            is_near_surface(predicted, cell, level)) {
            return false;
        }
    }
    return real != nullptr;
}
