/* occupants.h: the cells of a section and of its neighbours, as the mesher sees them. */
#ifndef YD_OCCUPANTS_H
#define YD_OCCUPANTS_H

#include "base/simd.h"
#include "mesh/grid.h"
#include "mesh/shape.h"

typedef struct yd_occupant {
    const yd_shape *shape;
    uint8_t light;
} yd_occupant;

typedef struct yd_occupants {
    yd_mesh_input input;
    struct {
        uint16_t row, sheet, row_under;
    } last_sheet;
    yd_shape shapes[YD_MAX_PALETTE][2]; /* by palette index, then by whether the cell is dark */
    yd_grid grid;                       /* for the kinds that need diagonals */
} yd_occupants;

void yd_occupants_prepare(yd_occupants *cells, const yd_mesh_input *input);

static inline uint8_t yd_light_in(const yd_mesh_input *input, const yd_shape *shape,
                                  uint8_t stored) {
    bool assumed = input->unlit || shape->traits & YD_SHAPE_UNKNOWN;
    return assumed ? stored | YD_SUNLIGHT : stored;
}

YD_INLINE yd_occupant yd_occupant_of(const yd_occupants *cells, int cell) {
    const yd_section *section = cells->input.around[YD_MIDDLE];
    uint8_t light = *yd_section_lights(section, cell);
    const yd_shape *shape = &cells->shapes[*yd_section_indices(section, cell)][light == 0];
    return (yd_occupant){shape, yd_light_in(&cells->input, shape, light)};
}

/* From a cell on that border, to the cell of the next section that it touches. */
static inline int yd_step_across(int side) {
    return -yd_side_sign(side) * (YD_SECTION_WIDTH - 1) * yd_cell_stride(yd_side_axis(side));
}

/* Remembers the last shape made for a neighbour's cell, since the next is usually the same. */
typedef struct yd_shape_memo {
    const yd_cell *cell;
    bool dark;
    yd_shape shape;
} yd_shape_memo;

/* What a cell on the border touches. Its shape lives in the memo, which starts as zeroes. */
yd_occupant yd_occupant_beyond(const yd_occupants *cells, int side, int cell, yd_shape_memo *memo);

/* The row for the sides of a part of that cell, which show the edge of any sheet that lies on it.
 */
uint16_t yd_row_of_sides(yd_occupants *cells, const yd_part *part, int cell);

#endif
