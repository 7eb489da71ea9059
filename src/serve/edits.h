/* edits.h: mapblocks that the mod has handed over, before the server has saved them.
 * Threads: any number may look blocks up, while no other call runs. */
#ifndef YD_EDITS_H
#define YD_EDITS_H

#include "base/table.h"
#include "luanti/place.h"

/* All zeroes is empty. */
typedef struct yd_edits {
    yd_table blocks;
} yd_edits;

void yd_edits_destroy(yd_edits *edits);

/* Takes the files out of the folder, and holds each block for `hold_s`, by when the map has it.
 * Puts in `clusters` those that must be masked again, for a block that has come or gone, and
 * is true if any has gone. */
bool yd_edits_poll(yd_edits *edits, const char *folder, double hold_s, yd_table *clusters);

/* The block as a map would store it, or null if the map's own is to be used. */
const yd_bytes *yd_edits_find(const yd_edits *edits, yd_block_position block);

#endif
