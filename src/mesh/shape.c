#include "mesh/shape.h"

enum {
    LEAST_COVERAGE = 3, /* a pole one node wide in a cell of eight: half a pixel at most */
};

static yd_part *add_part(yd_shape *shape, int bottom, int top, const yd_skin *skin) {
    yd_part *part = &shape->parts[shape->part_count++];
    *part = (yd_part){
        .low = {0, (int16_t)bottom, 0},
        .high = {YD_QUARTERS, (int16_t)top, YD_QUARTERS},
        .row = skin->cube_row,
        .top_row = skin->cube_row,
        .glow = skin->glow,
    };
    return part;
}

static void narrow(yd_part *part, const uint8_t footprint[2]) {
    part->low[YD_X] = (int16_t)yd_extent_low(footprint[0]);
    part->high[YD_X] = (int16_t)yd_extent_high(footprint[0]);
    part->low[YD_Z] = (int16_t)yd_extent_low(footprint[1]);
    part->high[YD_Z] = (int16_t)yd_extent_high(footprint[1]);
}

static bool is_narrow(const yd_part *part) {
    return part->high[YD_X] - part->low[YD_X] < YD_QUARTERS ||
           part->high[YD_Z] - part->low[YD_Z] < YD_QUARTERS;
}

static void add_liquid(yd_shape *shape, const yd_cell *cell, const yd_mesh_input *input) {
    const yd_skin *skin = yd_skins_get(input->skins, cell->liquid);
    yd_part *liquid = add_part(shape, cell->ground_top, cell->liquid_top, skin);
    liquid->see_through = skin->clear;
    liquid->clear = skin->clear || input->kind & YD_MESH_INTERIOR;
    if (skin->clear && !input->unlit) {
        bool to_the_brim = cell->liquid_top == yd_key_cell_nodes(input->key);
        int depth = cell->liquid_top - cell->ground_top - to_the_brim;
        shape->wet_top = (int16_t)cell->liquid_top;
        shape->wet_dimming = (uint8_t)yd_min(depth, YD_SUNLIGHT);
    }
}

static void cap(yd_part *part, const yd_cell *cell, int flag, yd_skins *skins) {
    if (cell->flags & flag) {
        const yd_skin *skin = yd_skins_get(skins, cell->cap);
        part->top_row = skin->cube_row;
        part->has_sheet = skin->is_sheet;
    }
}

/* A span that stands in liquid is drawn from the surface up, so that no two parts overlap. */
static void add_span(yd_shape *shape, const yd_cell *cell, int surface, yd_skins *skins) {
    if (cell->coverage >= LEAST_COVERAGE && cell->span_top > surface) {
        int bottom = yd_max(cell->span_bottom, surface);
        yd_part *span = add_part(shape, bottom, cell->span_top, yd_skins_get(skins, cell->span));
        narrow(span, cell->footprint);
        cap(span, cell, YD_CELL_CAPPED_SPAN, skins);
    }
}

/* Of one node more is known than its cell holds. */
static void fit_to_node(yd_shape *shape, const yd_skin *skin, unsigned kind) {
    yd_part *part = &shape->parts[0];
    narrow(part, skin->footprint);
    part->high[YD_Y] = skin->is_sheet ? 0 : 1;
    if ((yd_is_shaped(skin, kind) && !skin->keeps_cube) || (skin->is_sheet && is_narrow(part))) {
        shape->part_count = 0;
    }
}

static uint8_t traits_of(const yd_shape *shape, int size) {
    unsigned traits = 0;
    int height = 0;
    bool clear = false;
    for (const yd_part *part = shape->parts; part < shape->parts + shape->part_count; part++) {
        height += part->high[YD_Y] - part->low[YD_Y];
        clear |= part->clear;
        traits |=
            (is_narrow(part) ? YD_SHAPE_NARROW : 0U) | (part->see_through ? 0U : YD_SHAPE_HIDES);
    }
    if (height == size && clear && shape->part_count == 1) {
        traits |= YD_SHAPE_FLOODED;
    } else if (height == size && !clear && !(traits & YD_SHAPE_NARROW)) {
        traits |= YD_SHAPE_FULL;
    } else if (shape->part_count > 0) {
        traits |= YD_SHAPE_LAYERED;
    }
    return (uint8_t)traits;
}

yd_shape yd_shape_of(const yd_cell *cell, const yd_mesh_input *input) {
    if (!yd_cell_known(cell)) {
        return (yd_shape){.traits = YD_SHAPE_UNKNOWN};
    }
    yd_shape shape = {};
    if (cell->ground_top > 0) {
        const yd_skin *skin = yd_skins_get(input->skins, cell->ground);
        cap(add_part(&shape, 0, cell->ground_top, skin), cell, YD_CELL_CAPPED_GROUND, input->skins);
    }
    if (cell->liquid_top > cell->ground_top) {
        add_liquid(&shape, cell, input);
    }
    add_span(&shape, cell, yd_max(cell->ground_top, cell->liquid_top), input->skins);
    if (input->key.level == 0 && shape.part_count > 0) {
        fit_to_node(&shape, yd_skins_get(input->skins, yd_material_of_node(cell)), input->kind);
    }
    shape.traits = traits_of(&shape, yd_key_cell_nodes(input->key));
    return shape;
}

yd_shape yd_shape_sealed(const yd_cell *cell, const yd_mesh_input *input) {
    yd_shape shape = {.traits = YD_SHAPE_FULL | YD_SHAPE_HIDES};
    yd_material material = cell->coverage ? cell->span : cell->ground;
    add_part(&shape, 0, yd_key_cell_nodes(input->key),
             yd_skins_get(input->skins, cell->liquid_top ? cell->liquid : material));
    return shape;
}
