#include "mesh/occupants.h"

static bool is_sealed_in_the_dark(const yd_mesh_input *input, const yd_shape *shape) {
    return yd_seals_darkness(input) && !(shape->traits & (YD_SHAPE_FULL | YD_SHAPE_UNKNOWN));
}

void yd_occupants_prepare(yd_occupants *cells, const yd_mesh_input *input) {
    const yd_section *section = input->around[YD_MIDDLE];
    cells->input = *input;
    memset(&cells->last_sheet, 0, sizeof cells->last_sheet);
    for (int index = 0; index < section->palette_size; index++) {
        const yd_cell *cell = &section->palette[index];
        yd_shape *shapes = cells->shapes[index];
        shapes[0] = yd_shape_of(cell, input);
        shapes[1] = is_sealed_in_the_dark(input, shapes) ? yd_shape_sealed(cell, input) : shapes[0];
    }
    if (input->kind & YD_MESH_NEEDS_DIAGONALS) {
        yd_grid_fill(&cells->grid, &cells->input);
    }
}

yd_occupant yd_occupant_beyond(const yd_occupants *cells, int side, int cell, yd_shape_memo *memo) {
    static const yd_cell unknown = {};
    const yd_mesh_input *input = &cells->input;
    const yd_section *section = input->around[yd_around_beside(side)];
    int across = cell + yd_step_across(side);
    const yd_cell *beyond = section ? yd_section_cell(section, across) : &unknown;
    uint8_t light = section ? *yd_section_lights(section, across) : 0;
    if (memo->cell != beyond || memo->dark != (light == 0)) {
        *memo = (yd_shape_memo){beyond, light == 0, yd_shape_of(beyond, input)};
        if (memo->dark && is_sealed_in_the_dark(input, &memo->shape)) {
            memo->shape = yd_shape_sealed(beyond, input);
        }
    }
    return (yd_occupant){&memo->shape, yd_light_in(input, &memo->shape, light)};
}

/* Sheets, such as snow */

static const yd_shape *shape_toward(const yd_occupants *cells, int side, int cell,
                                    yd_shape_memo *memo) {
    int next = cell + yd_side_sign(side) * YD_SECTION_ROWS;
    bool within = next >= 0 && next < YD_SECTION_CELLS;
    return (within ? yd_occupant_of(cells, next) : yd_occupant_beyond(cells, side, cell, memo))
        .shape;
}

/* The row of the sheet that lies on a part, or 0. At level 0 that is a node of its own. */
static uint16_t sheet_on(const yd_occupants *cells, const yd_part *part, int cell) {
    if (part->has_sheet || cells->input.key.level > 0) {
        return part->has_sheet ? part->top_row : 0;
    }
    yd_shape_memo memo = {};
    const yd_shape *above = shape_toward(cells, YD_UP, cell, &memo);
    return above->part_count > 0 && above->parts[0].high[YD_Y] == 0 ? above->parts[0].row : 0;
}

uint16_t yd_row_of_sides(yd_occupants *cells, const yd_part *part, int cell) {
    uint16_t row = part->row;
    uint16_t sheet = part->clear || part->high[YD_Y] == 0 ? 0 : sheet_on(cells, part, cell);
    if (!sheet) {
        return row;
    }
    if (row == sheet) { /* it is nothing but the sheet, so it shows what it lies on */
        yd_shape_memo memo = {};
        const yd_shape *below = shape_toward(cells, YD_DOWN, cell, &memo);
        row = below->part_count > 0 ? below->parts[below->part_count - 1].row : YD_DARKNESS_ROW;
        row = row == YD_DARKNESS_ROW ? sheet : row;
    }
    if (cells->last_sheet.row != row || cells->last_sheet.sheet != sheet) {
        cells->last_sheet.row = row;
        cells->last_sheet.sheet = sheet;
        cells->last_sheet.row_under = yd_skins_row_under_sheet(cells->input.skins, row, sheet);
    }
    return cells->last_sheet.row_under;
}
