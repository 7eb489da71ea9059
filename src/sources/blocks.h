/* blocks.h: turns stored mapblocks into the cells of a level 0 section.
 * Threads: a converter serves one thread at a time, so give each worker its own. */
#ifndef YD_BLOCKS_H
#define YD_BLOCKS_H

#include "sources/classes.h"
#include "store/vocabulary.h"
#include "terrain/draft.h"
#include "terrain/names.h"

typedef struct yd_converter yd_converter;

/* All are borrowed for as long as the converter lives. */
typedef struct yd_converter_desc {
    yd_names *names;
    yd_cache *layer;         /* settles the classes of a map's names; null for a store */
    const yd_assets *assets; /* may be null */
    /* If not null, this gives the classes instead. */
    yd_class (*class_of)(const void *context, yd_string name);
    const void *context;
    bool is_sparse; /* the blocks are those that a server sent, which leaves out the sky */
} yd_converter_desc;

yd_converter *yd_converter_create(const yd_converter_desc *desc);
void yd_converter_destroy(yd_converter *converter);

typedef struct yd_stored_block {
    const uint8_t *data;
    size_t size;
    uint64_t hash; /* of the data, and never 0 */
    /* Null for a block from a map, which has its own names. Otherwise it is as a server sent it. */
    const yd_vocabulary *vocabulary;
    bool open_above; /* for one with a vocabulary: the sun reaches its top layer */
    bool is_sky;     /* it has no data, and stands for air in the sun */
} yd_stored_block;

/* True if the sun reaches its top layer. */
bool yd_converter_is_open_above(yd_converter *converter, const yd_stored_block *block);

typedef enum yd_conversion {
    YD_CONVERTED,
    YD_DAMAGED,
    YD_TOO_MANY_NAMES,
    YD_CACHE_FAILED
} yd_conversion;

/* Writes the block into one octant of a cleared draft. A damaged block stays unknown. Only
 * a failure of the cache fills in `error`. */
yd_conversion yd_converter_run(yd_converter *converter, const yd_stored_block *block, int octant,
                               yd_draft *draft, yd_error *error);

#endif
