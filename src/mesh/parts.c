#include "mesh/parts.h"

typedef struct emitter {
    yd_occupants *cells;
    const yd_cell_set *set;
    yd_merger *mergers;
} emitter;

/* Where a cell is, along a side's three axes and in the units of a quad. */
typedef struct placement {
    int plane, start, bottom;
    int depth, height; /* the cell's size along the side's axis and along the stack */
} placement;

YD_INLINE void emit(yd_merger *merger, const placement *at, int side, const yd_part *part,
                    int bottom, int top, yd_surface surface) {
    int axis = yd_side_axis(side);
    yd_face face = {
        .plane = (uint16_t)(at->plane + (side & 1 ? part->high[axis] : part->low[axis])),
        .start = (uint16_t)(at->start + part->low[yd_run_axis(side)]),
        .end = (uint16_t)(at->start + part->high[yd_run_axis(side)]),
        .bottom = (uint16_t)(at->bottom + bottom),
        .top = (uint16_t)(at->bottom + top),
        .surface = surface,
    };
    yd_merger_add(merger, &face, at->start);
}

/* Emits the face of `part`, less what the parts of `cover` hide: those that begin at `plane` and
 * are at least as wide. They are in order along the stack, or else only one can begin there. */
YD_INLINE void emit_clipped(yd_merger *merger, const placement *at, int side, const yd_part *part,
                            const yd_shape *cover, int plane, yd_surface surface) {
    int axis = yd_side_axis(side);
    int run = yd_run_axis(side);
    int stack = yd_stack_axis(side);
    int bottom = part->low[stack];
    int top = part->high[stack];
    for (int i = 0; i < cover->part_count; i++) {
        const yd_part *other = &cover->parts[i];
        bool hides = (side & 1 ? other->low[axis] : other->high[axis]) == plane &&
                     other->low[run] <= part->low[run] && other->high[run] >= part->high[run] &&
                     (part->clear || !other->clear);
        if (axis == YD_Y) { /* a top is kept whole, since a piece of one merges with nothing */
            hides = hides && other->low[stack] <= bottom && other->high[stack] >= top;
        }
        if (hides && other->high[stack] > bottom && other->low[stack] < top) {
            if (other->low[stack] > bottom) {
                emit(merger, at, side, part, bottom, other->low[stack], surface);
            }
            bottom = other->high[stack];
        }
    }
    if (bottom < top) {
        emit(merger, at, side, part, bottom, top, surface);
    }
}

YD_INLINE void emit_cut(const emitter *work, const placement *at, int side, const yd_part *part,
                        uint8_t light) {
    int stack = yd_stack_axis(side);
    yd_merger *merger = &work->mergers[light ? YD_LIT_CUT : YD_DARK_CUT];
    emit(merger, at, side, part, part->low[stack], part->high[stack],
         yd_evenly_lit(light ? yd_row_of(part, side) : YD_DARKNESS_ROW, side | YD_CUT, light));
}

/* The faces of a cell */

/* A face within its own cell. */
YD_INLINE void emit_inner(yd_merger *merger, const placement *at, int side, const yd_part *part,
                          yd_occupant own) {
    int plane = side & 1 ? part->high[yd_side_axis(side)] : part->low[yd_side_axis(side)];
    uint8_t light = yd_light_on(part, part->high[YD_Y], own.shape, own.light);
    static const yd_shape nothing = {}; /* or a sheet, which has no height, would hide itself */
    emit_clipped(merger, at, side, part, own.shape->part_count > 1 ? own.shape : &nothing, plane,
                 yd_evenly_lit(yd_row_of(part, side), side, light));
}

static void smooth(yd_grid *grid, int cell, const yd_part *part, yd_surface *surface) {
    uint32_t words[2];
    memcpy(words, surface, sizeof words);
    yd_grid_light_faces(grid,
                        &(yd_grid_faces){surface->side, 1, &(uint32_t){(uint32_t)cell},
                                         &(uint8_t){yd_finish_of(part)}, &words[0], &words[1]});
    memcpy(surface, words, sizeof words);
}

/* A face against the next cell. */
YD_INLINE void emit_outer(const emitter *work, const placement *at, int side, const yd_part *part,
                          int cell, yd_occupant front) {
    int height = side == YD_UP ? 0 : part->high[YD_Y] + (side == YD_DOWN ? INT16_MAX : 0);
    uint8_t light = yd_light_on(part, height, front.shape, front.light);
    yd_surface surface = yd_evenly_lit(yd_row_of(part, side), side, light);
    if (work->cells->input.kind & YD_MESH_SMOOTH && !(front.shape->traits & YD_SHAPE_FULL)) {
        smooth(&work->cells->grid, cell, part, &surface);
    }
    emit_clipped(&work->mergers[part->see_through ? YD_CLEAR : YD_SURFACE], at, side, part,
                 front.shape, side & 1 ? 0 : at->depth, surface);
}

YD_INLINE void emit_cell(const emitter *work, const placement *at, int side, int cell,
                         yd_occupant front, bool on_border) {
    int axis = yd_side_axis(side);
    yd_occupant own = yd_occupant_of(work->cells, cell);
    /* Walls and a floor around the known world would be false. Tops are drawn, since a server
     * never sends the empty blocks above them, but not the top of mere darkness. */
    bool faces_nothing = front.shape->traits & YD_SHAPE_UNKNOWN &&
                         (side != YD_UP || own.shape->parts[0].row == YD_DARKNESS_ROW);
    for (int i = 0; i < own.shape->part_count; i++) {
        const yd_part *part = &own.shape->parts[i];
        yd_part rimmed;
        if (axis != YD_Y && (part->has_sheet || work->cells->input.key.level == 0)) {
            rimmed = *part;
            rimmed.row = yd_row_of_sides(work->cells, part, cell);
            part = &rimmed;
        }
        if (side & 1 ? part->high[axis] != at->depth : part->low[axis] != 0) {
            emit_inner(&work->mergers[part->see_through ? YD_CLEAR : YD_SURFACE], at, side, part,
                       own);
        } else if (!faces_nothing) {
            emit_outer(work, at, side, part, cell, front);
            if (on_border && front.shape->traits & YD_SHAPE_HIDES && !part->see_through) {
                emit_cut(work, at, side, part, front.light);
            }
        }
    }
}

YD_INLINE void emit_plane(const emitter *work, int side, int plane) {
    int axis = yd_side_axis(side);
    int cell_nodes = yd_key_cell_nodes(work->cells->input.key);
    placement at = {
        .depth = axis == YD_Y ? cell_nodes : YD_QUARTERS,
        .height = axis == YD_Y ? YD_QUARTERS : cell_nodes,
    };
    at.plane = plane * at.depth;
    bool on_border = plane == yd_border_plane(side);
    int step = yd_side_sign(side) * yd_cell_stride(axis);
    yd_shape_memo memo = {};
    for (int stack = 0; stack < YD_SECTION_WIDTH; stack++) {
        uint32_t cells = work->set->planes[plane][stack];
        if (cells == 0) {
            continue;
        }
        at.bottom = stack * at.height;
        int row_start = plane * yd_cell_stride(axis) + stack * yd_cell_stride(yd_stack_axis(side));
        while (cells) {
            int along = yd_take_bit(&cells);
            int cell = row_start + along * yd_cell_stride(yd_run_axis(side));
            at.start = along * YD_QUARTERS;
            yd_occupant front = on_border ? yd_occupant_beyond(work->cells, side, cell, &memo)
                                          : yd_occupant_of(work->cells, cell + step);
            emit_cell(work, &at, side, cell, front, on_border);
        }
        for (int kind = 0; kind < YD_GROUP_KINDS; kind++) {
            yd_merger_end_row(&work->mergers[kind]);
        }
    }
}

void yd_emit_parts(yd_occupants *cells, const yd_cell_set *set, int side,
                   yd_merger mergers[YD_GROUP_KINDS]) {
    emitter work = {cells, set, mergers};
    for (uint32_t planes = set->used; planes;) {
        int plane = yd_take_plane(&planes, side);
        YD_FOR_THIS_SIDE(side, known, emit_plane(&work, known, plane));
    }
}
