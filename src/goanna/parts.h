/* parts.h: joins the slices of a tile that is too large for one message. They may come in
 * any order. An assembly is for one tile, and never holds more than 128 slices, or 7.4 MiB. */
#ifndef YD_GOANNA_PARTS_H
#define YD_GOANNA_PARTS_H

#include "goanna/message.h"

/* All zeroes is empty. */
typedef struct yd_goanna_assembly {
    yd_goanna_tile tile;
    int part_count, parts_held;
    yd_bytes slices[YD_GOANNA_MAX_PARTS];
} yd_goanna_assembly;

void yd_goanna_assembly_clear(yd_goanna_assembly *assembly);

/* Takes a part. If it is the last, appends the whole body, empties the assembly and returns true.
 * One that disagrees with those before it empties the assembly too. */
bool yd_goanna_assembly_add(yd_goanna_assembly *assembly, const yd_goanna_message *part,
                            yd_bytes *body);

#endif
