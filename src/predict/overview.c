#include "predict/overview.h"

#include "base/numbers.h"
#include "predict/sunshine.h"

/* The heights of one cell. */
typedef struct storey {
    int floor, size;
} storey;

/* How much of the cell lies at or below the node at `y`. */
static uint16_t up_to(storey at, int y) { return (uint16_t)yd_clamp(y + 1 - at.floor, 0, at.size); }

/* A step of less than a cell is part of a slope, and shows what covers that. */
static yd_material ground_shown(const yd_glimpse *seen, storey at, int ground_y, yd_material top) {
    return ground_y < at.floor + at.size + at.size / 2 ? top : seen->side;
}

static void put_liquid(yd_cell *cell, storey at, yd_material liquid, int y) {
    if (liquid && up_to(at, y) > cell->ground_top) {
        cell->liquid = liquid;
        cell->liquid_top = up_to(at, y);
    }
}

static void put_ground(yd_cell *cell, const yd_glimpse *seen, storey at) {
    cell->ground_top = up_to(at, seen->ground_y);
    cell->ground = cell->ground_top ? ground_shown(seen, at, seen->ground_y, seen->top) : 0;
    if (cell->ground_top && seen->ground_y < at.floor + at.size) {
        yd_cell_set_cap(cell, YD_CELL_CAPPED_GROUND, seen->dust);
    }
    put_liquid(cell, at, seen->water, seen->water_y);
}

/* For a cell that begins below an overhang. */
static void put_gap(yd_cell *cell, const yd_glimpse *seen, storey at) {
    cell->ground_top = up_to(at, seen->gap.floor_y);
    cell->ground =
        cell->ground_top ? ground_shown(seen, at, seen->gap.floor_y, seen->gap.floor) : 0;
    put_liquid(cell, at, seen->gap.water, seen->gap.water_y);
    if (seen->gap.ceiling_y >= at.floor + at.size) {
        return;
    }
    cell->span = ground_shown(seen, at, seen->ground_y, seen->top);
    cell->span_bottom = up_to(at, seen->gap.ceiling_y - 1);
    cell->span_top = up_to(at, seen->ground_y);
    cell->coverage = YD_FULL_COVERAGE;
    cell->footprint[0] = cell->footprint[1] = YD_WHOLE_EXTENT;
    if (seen->ground_y < at.floor + at.size) {
        yd_cell_set_cap(cell, YD_CELL_CAPPED_SPAN, seen->dust);
    }
}

/* A crown that does not fill its cell lies anywhere in it, or a thin wood would stand in rows. */
static void put_crown(yd_cell *cell, const yd_glimpse *seen, storey at, uint64_t lot) {
    uint16_t bottom = up_to(at, seen->crown_bottom_y - 1);
    uint16_t top = up_to(at, seen->crown_top_y);
    if (!seen->crown || cell->span || bottom >= top) {
        return;
    }
    float share = (float)seen->coverage / YD_FULL_COVERAGE;
    int quarters = seen->coverage >= YD_DENSE_LEAVES
                       ? YD_QUARTERS
                       : yd_max(1, (int)lroundf(YD_QUARTERS * sqrtf(share)));
    for (int i = 0; i < 2; i++) {
        int low = (int)((lot >> 16 * i & 0xFFFF) % (uint64_t)(YD_QUARTERS - quarters + 1));
        cell->footprint[i] = yd_extent(low, low + quarters);
    }
    cell->span = seen->crown;
    cell->span_bottom = bottom;
    cell->span_top = top;
    cell->coverage = seen->coverage;
    cell->flags |= YD_CELL_LEAFY;
    if (seen->crown_top_y < at.floor + at.size) {
        yd_cell_set_cap(cell, YD_CELL_CAPPED_SPAN, seen->dust);
    }
}

/* A node is one thing. A span wins over liquid, so that a crown may stand in water. */
static yd_cell as_node_span_first(const yd_cell *cell) {
    if (cell->ground_top) {
        return yd_cell_of_node(YD_SOLID, cell->ground);
    }
    if (cell->span) {
        return yd_cell_of_node(cell->flags & YD_CELL_LEAFY ? YD_LEAVES : YD_SOLID, cell->span);
    }
    return yd_cell_of_node(cell->liquid ? YD_LIQUID : YD_EMPTY, cell->liquid);
}

static yd_cell cell_of(const yd_glimpse *seen, storey at, uint64_t lot) {
    yd_cell cell = {.flags = YD_CELL_KNOWN};
    if (seen->gap.floor && at.floor < seen->gap.ceiling_y) {
        put_gap(&cell, seen, at);
    } else {
        put_ground(&cell, seen, at);
    }
    put_crown(&cell, seen, at, lot);
    return at.size == 1 ? as_node_span_first(&cell) : cell;
}

/* That of the highest node in the cell, which is its brightest. */
static uint8_t light_of(const yd_glimpse *seen, storey at, const yd_cell *cell) {
    int y = at.floor + at.size - 1;
    bool is_in_gap = seen->gap.floor && at.floor < seen->gap.ceiling_y && y <= seen->ground_y;
    if (cell->ground_top == at.size) {
        return 0;
    }
    bool is_under_crown =
        seen->crown && y <= seen->crown_top_y && seen->coverage >= YD_DENSE_LEAVES;
    int light = is_in_gap ? YD_SHADE_LIGHT : YD_SUNLIGHT - is_under_crown;
    if (cell->liquid_top == at.size) {
        light -= (is_in_gap ? seen->gap.water_y : seen->water_y) + 1 - y;
    }
    return (uint8_t)yd_max(light, 0);
}

static int highest_of(const yd_glimpse *seen) {
    int highest = seen->water ? yd_max(seen->ground_y, seen->water_y) : seen->ground_y;
    return seen->crown ? yd_max(highest, seen->crown_top_y) : highest;
}

/* The layers of a column in which a cell differs from the one above it. */
typedef struct stretch {
    int8_t lowest, highest;
} stretch;

static stretch stretch_of(yd_key key, const yd_glimpse *seen) {
    if (!seen->top) {
        return (stretch){YD_SECTION_WIDTH, -1};
    }
    int floor = yd_key_first_node(key, YD_Y);
    int lowest_y = seen->gap.floor ? seen->gap.floor_y : seen->ground_y;
    int lowest = ((lowest_y - floor) >> key.level) - 2; /* where the side begins to show */
    int highest = (highest_of(seen) - floor) >> key.level;
    return (stretch){(int8_t)yd_clamp(lowest, 0, YD_SECTION_WIDTH - 1),
                     (int8_t)yd_clamp(highest, -1, YD_SECTION_WIDTH - 1)};
}

static void start_layer(const yd_glimpse *glimpses, int y, yd_draft *draft) {
    uint16_t *indices = &draft->indices[yd_cell_at(0, y, 0)];
    uint8_t *lights = &draft->lights[yd_cell_at(0, y, 0)];
    if (y < YD_SECTION_WIDTH - 1) {
        memcpy(indices, indices + YD_SECTION_ROWS, YD_SECTION_ROWS * sizeof *indices);
        memcpy(lights, lights + YD_SECTION_ROWS, YD_SECTION_ROWS);
        return;
    }
    yd_cell air = yd_cell_of_node(YD_EMPTY, 0);
    uint16_t index = YD_UNKNOWN_INDEX;
    for (int column = 0; column < YD_SECTION_ROWS; column++) {
        if (glimpses[column].top) {
            index = index ? index : yd_draft_intern(draft, &air);
            indices[column] = index;
            lights[column] = YD_SUNLIGHT;
        }
    }
}

static void draw_cell(yd_key key, const yd_glimpse *seen, int y, int column, yd_draft *draft) {
    int size = yd_key_cell_nodes(key);
    storey at = {yd_key_first_node(key, YD_Y) + y * size, size};
    yd_key place = {{key.at[YD_X], column, key.at[YD_Z]}, key.level};
    yd_cell cell = cell_of(seen, at, yd_scatter(yd_key_pack(place)));
    draft->indices[y * YD_SECTION_ROWS + column] = yd_draft_intern(draft, &cell);
    draft->lights[y * YD_SECTION_ROWS + column] = light_of(seen, at, &cell);
}

void yd_overview_draw(yd_key key, const yd_glimpse glimpses[YD_SECTION_ROWS], yd_draft *draft) {
    stretch stretches[YD_SECTION_ROWS];
    int lowest = YD_SECTION_WIDTH;
    int highest = -1;
    for (int column = 0; column < YD_SECTION_ROWS; column++) {
        stretches[column] = stretch_of(key, &glimpses[column]);
        lowest = yd_min(lowest, stretches[column].lowest);
        highest = yd_max(highest, stretches[column].highest);
    }
    yd_draft_clear(draft);
    for (int y = YD_SECTION_WIDTH - 1; y >= 0; y--) {
        start_layer(glimpses, y, draft);
        for (int column = 0; y >= lowest && y <= highest && column < YD_SECTION_ROWS; column++) {
            if (y >= stretches[column].lowest && y <= stretches[column].highest) {
                draw_cell(key, &glimpses[column], y, column, draft);
            }
        }
    }
}

void yd_overview_redraw(yd_key key, int column, const yd_glimpse *seen, yd_draft *draft) {
    stretch layers = stretch_of(key, seen);
    for (int y = 0; y < YD_SECTION_WIDTH; y++) {
        if (y >= layers.lowest && y <= layers.highest) {
            draw_cell(key, seen, y, column, draft);
        }
    }
}
