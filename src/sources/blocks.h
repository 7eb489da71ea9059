/* blocks.h: turns stored mapblocks into the cells of a level 0 section.
 * Threads: a converter serves one thread at a time, so give each worker its own. */
#ifndef YD_BLOCKS_H
#define YD_BLOCKS_H

#include "store/vocabulary.h"
#include "terrain/draft.h"
#include "terrain/names.h"

typedef struct yd_converter yd_converter;

/* Borrows `names` for as long as the converter lives. */
yd_converter *yd_converter_create(yd_names *names);
void yd_converter_destroy(yd_converter *converter);

typedef struct yd_stored_block {
    const uint8_t *data;
    size_t size;
    uint64_t hash; /* of the data, and never 0 */
    /* Null for a block from a map, which has its own names. Otherwise it is as a server sent it. */
    const yd_vocabulary *vocabulary;
    bool is_sky; /* it has no data, and stands for air in the sun */
} yd_stored_block;

typedef enum yd_conversion { YD_CONVERTED, YD_DAMAGED, YD_TOO_MANY_NAMES } yd_conversion;

/* Writes the block into one octant of a cleared draft. A damaged block stays unknown. */
yd_conversion yd_converter_run(yd_converter *converter, const yd_stored_block *block, int octant,
                               yd_draft *draft);

#endif
