#include "goanna/leads.h"

#include "goanna/summary.h"

enum { LAST = YD_SECTION_WIDTH - 1 };

/* Light comes through it, to whatever is below. */
static bool is_open(const yd_section *area, int at) {
    const yd_cell *cell = yd_section_cell(area, at);
    return yd_cell_known(cell) && cell->ground_top == 0 && *yd_section_lights(area, at) > 0;
}

static bool has_matter(const yd_section *area, int at) {
    return yd_cell_has_matter(yd_section_cell(area, at));
}

/* `across` and `along` place a cell on that side. On an upright side, `along` is its height. */
static bool crosses_at(const yd_section *area, int side, int across, int along) {
    if (side == YD_UP) {
        return has_matter(area, yd_cell_at(across, LAST, along));
    }
    if (side == YD_DOWN) {
        return is_open(area, yd_cell_at(across, 0, along));
    }
    int edge = yd_side_sign(side) > 0 ? LAST : 0;
    int at = yd_side_axis(side) == YD_X ? yd_cell_at(edge, along, across)
                                        : yd_cell_at(across, along, edge);
    return along < LAST && yd_section_cell(area, at)->ground_top > 0 &&
           is_open(area, at + yd_cell_stride(YD_Y));
}

bool yd_goanna_surface_crosses(const yd_section *area, int side) {
    for (int i = 0; i < YD_SECTION_ROWS; i++) {
        if (crosses_at(area, side, i % YD_SECTION_WIDTH, i / YD_SECTION_WIDTH)) {
            return true;
        }
    }
    return false;
}

/* Where one of a record's cells is in the section. */
static int cell_of(int record, int cell) {
    int corner = YD_GOANNA_RECORD_WIDTH * yd_cell_at(record & 7, record >> 3 & 7, record >> 6);
    return corner + yd_cell_at(cell & 3, cell >> 2 & 3, cell >> 4);
}

bool yd_goanna_record_has_detail(const yd_section *area, int record) {
    bool known = true;
    bool solid = false;
    bool lit = false;
    for (int i = 0; i < YD_GOANNA_RECORD_CELLS; i++) {
        const yd_cell *cell = yd_section_cell(area, cell_of(record, i));
        known &= yd_cell_known(cell);
        solid |= cell->ground_top || cell->coverage;
        lit |= *yd_section_lights(area, cell_of(record, i)) > 0;
    }
    return known && solid && lit;
}

bool yd_goanna_record_differs(const yd_section *area, const yd_section *other, int record) {
    for (int i = 0; i < YD_GOANNA_RECORD_CELLS; i++) {
        int at = cell_of(record, i);
        if (!yd_cell_equal(yd_section_cell(area, at), yd_section_cell(other, at)) ||
            *yd_section_lights(area, at) != *yd_section_lights(other, at)) {
            return true;
        }
    }
    return false;
}
