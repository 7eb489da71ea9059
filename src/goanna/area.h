/* area.h: where Goanna's areas and mapblocks lie in the pyramid. An area is a section of
 * level 2, and a mapblock is an octant of a section of level 0. */
#ifndef YD_GOANNA_AREA_H
#define YD_GOANNA_AREA_H

#include "goanna/message.h"
#include "terrain/key.h"

enum { YD_GOANNA_AREA_LEVEL = 2, YD_GOANNA_RECORDS = 512 };

/* The section of that level that the mapblock is in. */
static inline yd_key yd_goanna_key_of(yd_block_position block, int level) {
    int shift = level + 1;
    return (yd_key){{block.at[0] >> shift, block.at[1] >> shift, block.at[2] >> shift}, level};
}

static inline int yd_goanna_octant_of(yd_block_position block) {
    return (block.at[YD_X] & 1) | (block.at[YD_Y] & 1) << 1 | (block.at[YD_Z] & 1) << 2;
}

/* The reverse of those two, at level 0. */
static inline yd_block_position yd_goanna_block_in(yd_key key, int octant) {
    yd_key half = yd_key_child(key, octant);
    return (yd_block_position){{half.at[0], half.at[1], half.at[2]}};
}

/* Which of its area's mapblocks it is. */
static inline int yd_goanna_record_of(yd_block_position block) {
    return (block.at[YD_X] & 7) | (block.at[YD_Y] & 7) << 3 | (block.at[YD_Z] & 7) << 6;
}

/* The reverse. Record 0 is the mapblock by which messages name the area. */
static inline yd_block_position yd_goanna_record_block(yd_key area, int record) {
    yd_block_position block;
    for (int axis = 0; axis < 3; axis++) {
        block.at[axis] = YD_GOANNA_AREA_WIDTH * area.at[axis] + (record >> 3 * axis & 7);
    }
    return block;
}

#endif
