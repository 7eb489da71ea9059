#include "mesh/shape.h"

enum {
    LEAST_COVERAGE = 3, /* a pole one node wide in a cell of eight: half a pixel at most */
};

static yd_part *add_part(yd_shape *shape, int bottom, int top, yd_material material) {
    yd_part *part = &shape->parts[shape->part_count++];
    *part = (yd_part){
        .low = {0, (int16_t)bottom, 0},
        .high = {YD_QUARTERS, (int16_t)top, YD_QUARTERS},
        .name = yd_material_name(material),
    };
    shape->traits |= YD_SHAPE_MATTER;
    return part;
}

static void add_span(yd_shape *shape, const yd_cell *cell) {
    if (cell->coverage < LEAST_COVERAGE) {
        return;
    }
    yd_part *span = add_part(shape, cell->span_bottom, cell->span_top, cell->span);
    if (yd_cell_span_is_wide(cell)) {
        return;
    }
    shape->traits |= YD_SHAPE_NARROW;
    span->low[YD_X] = (int16_t)yd_extent_low(cell->footprint[0]);
    span->high[YD_X] = (int16_t)yd_extent_high(cell->footprint[0]);
    span->low[YD_Z] = (int16_t)yd_extent_low(cell->footprint[1]);
    span->high[YD_Z] = (int16_t)yd_extent_high(cell->footprint[1]);
}

/* A span that stands in liquid is drawn from the surface up, so that no two parts overlap. */
static void lift_span(yd_shape *shape, int surface) {
    yd_part *span = &shape->parts[shape->part_count - 1];
    if (span->high[YD_Y] <= surface) {
        shape->part_count--;
        shape->traits &= (uint8_t)~YD_SHAPE_NARROW;
    } else if (span->low[YD_Y] < surface) {
        span->low[YD_Y] = (int16_t)surface;
    }
}

static uint8_t filling_of(const yd_shape *shape, int size) {
    int height = 0;
    bool clear = false;
    for (int i = 0; i < shape->part_count; i++) {
        height += shape->parts[i].high[YD_Y] - shape->parts[i].low[YD_Y];
        clear |= shape->parts[i].clear;
    }
    if (height == size && clear && shape->part_count == 1) {
        return YD_SHAPE_FLOODED;
    }
    if (height == size && !clear && !(shape->traits & YD_SHAPE_NARROW)) {
        return YD_SHAPE_FULL;
    }
    return height > 0 ? YD_SHAPE_LAYERED : 0;
}

yd_shape yd_shape_of(const yd_cell *cell, int level, bool clear_liquid) {
    yd_shape shape = {};
    if (!yd_cell_known(cell)) {
        shape.traits = YD_SHAPE_UNKNOWN;
        return shape;
    }
    int surface = cell->ground_top;
    if (surface > 0) {
        add_part(&shape, 0, surface, cell->ground);
    }
    if (cell->liquid_top > surface) {
        add_part(&shape, surface, cell->liquid_top, cell->liquid)->clear = clear_liquid;
        surface = cell->liquid_top;
    }
    int parts_below = shape.part_count;
    add_span(&shape, cell);
    if (shape.part_count > parts_below) {
        lift_span(&shape, surface);
    }
    shape.traits |= filling_of(&shape, 1 << level);
    return shape;
}

yd_shape yd_shape_sealed(const yd_cell *cell, int level) {
    yd_shape shape = {.traits = YD_SHAPE_FULL};
    yd_material material = cell->coverage ? cell->span : cell->ground;
    add_part(&shape, 0, 1 << level, cell->liquid_top ? cell->liquid : material);
    return shape;
}
