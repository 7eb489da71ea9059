/* quilt.h: the patches of map that the window holds, as sprites. A patch is shown until the one
 * that replaces it is ready, and a coarser one stands in for any that has yet to come.
 *
 * A frame is: yd_quilt_begin_frame, yd_quilt_want and yd_quilt_paint, yd_quilt_end_frame. */
#ifndef YD_QUILT_H
#define YD_QUILT_H

#include "app/mapper.h"
#include "base/table.h"
#include "window/lens.h"

/* All zeroes is empty. Its calls need the window's GL context. */
typedef struct yd_quilt {
    yd_table patches; /* by packed key */
    yd_patch_orders orders;
    uint64_t frame;
    uint32_t revision;    /* goes up with every change to the terrain */
    uint32_t all_changed; /* the last revision that may have changed every patch */
} yd_quilt;

/* Drops every patch, and any that is on its way. It may be used again. */
void yd_quilt_clear(yd_quilt *quilt);

void yd_quilt_note_changes(yd_quilt *quilt, const yd_changes *changes);

/* Uploads a few finished patches, and drops the longest unused if there are too many. */
void yd_quilt_begin_frame(yd_quilt *quilt, yd_mapper *mapper);
void yd_quilt_end_frame(yd_quilt *quilt, yd_mapper *mapper);

/* What a map shows. */
typedef struct yd_sheet {
    yd_lens lens;
    double eye[2], reach_nodes; /* nothing farther from the eye */
    bool is_cave;
    int ceiling; /* of a cave's slice */
} yd_sheet;

/* Orders what the sheet lacks, or has out of date. True if it can be shown without a gap. */
bool yd_quilt_want(yd_quilt *quilt, const yd_sheet *sheet, float density);
void yd_quilt_paint(yd_quilt *quilt, yd_painter *painter, const yd_sheet *sheet);

#endif
