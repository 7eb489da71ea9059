/* parts.h: the faces of cells of any shape. Each of a cell's boxes is clipped by the boxes in front
 * of it, and what is left goes to a merger. */
#ifndef YD_PARTS_H
#define YD_PARTS_H

#include "mesh/exposed.h"
#include "mesh/merge.h"
#include "mesh/mesher.h"

void yd_emit_parts(yd_occupants *cells, const yd_cell_set *set, int side,
                   yd_merger mergers[YD_GROUP_KINDS]);

#endif
