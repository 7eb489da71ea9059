#include "mesh/merge.h"

#include "terrain/cell.h"

#include <assert.h>

/* The most runs that can end at one cell. */
enum { MAX_CELL_FACES = YD_MAX_ROW_FACES / YD_SECTION_WIDTH };

static bool same_surface(const yd_face *a, const yd_face *b) {
    return a->plane == b->plane && yd_surfaces_equal(&a->surface, &b->surface);
}

void yd_merger_add(yd_merger *merger, const yd_face *face, int cell_start) {
    merger->face_count++;
    int oldest = merger->run_count > MAX_CELL_FACES ? merger->run_count - MAX_CELL_FACES : 0;
    for (int i = merger->run_count - 1; face->start == cell_start && i >= oldest; i--) {
        yd_face *run = &merger->runs[i];
        if (run->end == face->start && run->bottom == face->bottom && run->top == face->top &&
            same_surface(run, face)) {
            run->end = face->end;
            return;
        }
    }
    assert(merger->run_count < YD_MAX_ROW_FACES);
    merger->runs[merger->run_count++] = *face;
}

static int first_cell_of(const yd_face *face) { return face->start / YD_QUARTERS; }

/* The open quad that `run` stacks on, or null. Both lists are in order of their first cell, so
 * `*cursor` only moves forward. */
static yd_face *find_below(yd_merger *merger, const yd_face *run, int *cursor) {
    for (int i = *cursor; i < merger->open_count; i++) {
        yd_face *quad = &merger->merged.items[merger->open[i]];
        if (first_cell_of(quad) < first_cell_of(run)) {
            *cursor = i + 1;
        } else if (first_cell_of(quad) > first_cell_of(run)) {
            break;
        } else if (quad->top == run->bottom && quad->start == run->start && quad->end == run->end &&
                   same_surface(quad, run)) {
            return quad;
        }
    }
    return nullptr;
}

void yd_merger_end_row(yd_merger *merger) {
    if (merger->run_count == 0) {
        merger->open_count = 0;
        return;
    }
    uint32_t open[YD_MAX_ROW_FACES];
    int cursor = 0;
    YD_RESERVE(merger->merged, merger->merged.count + (size_t)merger->run_count);
    for (int i = 0; i < merger->run_count; i++) {
        const yd_face *run = &merger->runs[i];
        yd_face *quad = find_below(merger, run, &cursor);
        if (quad) {
            quad->top = run->top;
        } else {
            quad = &merger->merged.items[merger->merged.count++];
            *quad = *run;
        }
        open[i] = (uint32_t)(quad - merger->merged.items);
    }
    memcpy(merger->open, open, (size_t)merger->run_count * sizeof *open);
    merger->open_count = merger->run_count;
    merger->run_count = 0;
}

void yd_merger_take(yd_merger *merger, int side, yd_unit *quads) {
    for (size_t i = 0; i < merger->merged.count; i++) {
        const yd_face *face = &merger->merged.items[i];
        yd_box box;
        box.low[yd_side_axis(side)] = box.high[yd_side_axis(side)] = face->plane;
        box.low[yd_run_axis(side)] = face->start;
        box.high[yd_run_axis(side)] = face->end;
        box.low[yd_stack_axis(side)] = face->bottom;
        box.high[yd_stack_axis(side)] = face->top;
        quads[i].quad = (yd_quad){
            .x = {(uint8_t)box.low[YD_X], (uint8_t)box.high[YD_X]},
            .z = {(uint8_t)box.low[YD_Z], (uint8_t)box.high[YD_Z]},
            .y = {(uint16_t)box.low[YD_Y], (uint16_t)box.high[YD_Y]},
            .surface = face->surface,
        };
    }
    merger->merged.count = merger->face_count = 0;
    merger->open_count = 0;
}
