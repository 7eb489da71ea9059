#include "terrain/frames.h"

#include "base/numbers.h"
#include "gate/simple.h"

static bool is_frame(const yd_cell *cell, const yd_names *names) {
    return cell->span && yd_is_simple_gate(yd_names_text(names, yd_material_name(cell->span)));
}

/* A neighbour of the cell, if there is liquid on both sides along the axis, or else -1. At the
 * section's edge one side has to do. */
static int liquid_beside(const yd_section *section, int cell, int axis) {
    int place = yd_cell_coordinate(cell, axis);
    int step = yd_cell_stride(axis);
    int before = place > 0 ? cell - step : cell + step;
    int after = place < YD_SECTION_WIDTH - 1 ? cell + step : cell - step;
    bool is_between =
        yd_section_cell(section, before)->liquid && yd_section_cell(section, after)->liquid;
    return is_between ? before : -1;
}

static int liquid_above(const yd_section *section, int cell) {
    int above = cell + YD_SECTION_ROWS;
    return above < YD_SECTION_CELLS && yd_section_cell(section, above)->liquid ? above : -1;
}

/* Or a ring under water would stand in a square of air. It goes from the top down, and so fills a
 * bottom row that is sunk in the ground. */
static void flood_frames(const yd_section *stored, yd_section *copy) {
    for (int cell = YD_SECTION_CELLS - 1; cell >= 0; cell--) {
        if (yd_section_cell(stored, cell)->span == yd_section_cell(copy, cell)->span) {
            continue;
        }
        int beside = yd_max(liquid_beside(stored, cell, YD_X), liquid_beside(stored, cell, YD_Z));
        int source = beside >= 0 ? beside : liquid_above(copy, cell);
        if (source >= 0) {
            copy->indices[cell] = copy->indices[source];
            copy->lights[cell] = copy->lights[source];
        }
    }
}

const yd_section *yd_resolve_frames(const yd_section *section, const yd_names *names, bool solid) {
    yd_section *copy = nullptr;
    for (int i = 0; section && i < section->palette_size; i++) {
        const yd_cell *cell = &section->palette[i];
        if (is_frame(cell, names)) {
            copy = copy ? copy : yd_section_copy(section);
            copy->palette[i] = yd_cell_of_node(solid ? YD_SOLID : YD_EMPTY, cell->span);
            copy->summary.holds |= solid ? YD_HOLDS_MATTER : 0;
        }
    }
    if (copy && !solid) {
        flood_frames(section, copy);
    }
    return copy ? copy : yd_section_retain(section);
}
