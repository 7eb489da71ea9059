#include "terrain/frames.h"

#include "gate/simple.h"

static bool is_frame(const yd_cell *cell, const yd_names *names) {
    return cell->span && yd_is_simple_gate(yd_names_text(names, yd_material_name(cell->span)));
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
    return copy ? copy : yd_section_retain(section);
}
