/* mapblock.h: decodes mapblocks as Luanti stores them, versions 25 to 29.
 * Threads: a decoder serves one thread at a time, so give each worker its own. */
#ifndef YD_MAPBLOCK_H
#define YD_MAPBLOCK_H

#include "base/reader.h"

enum {
    YD_BLOCK_WIDTH = 16,
    YD_BLOCK_NODES = 4096, /* node (x, y, z) is number z * 256 + y * 16 + x */
    YD_BLOCK_OLDEST_VERSION = 25,
    YD_BLOCK_NEWEST_VERSION = 29,
    YD_BLOCK_MAX_BYTES = 64 << 20, /* as stored, and once unpacked */
};

typedef struct yd_mapblock {
    bool generated; /* if not, its nodes are unknown and the rest is not filled in */
    int name_count;
    const yd_string *names;
    const uint16_t *nodes; /* each below name_count */
    const uint8_t *param1, *param2;
} yd_mapblock;

typedef struct yd_block_decoder yd_block_decoder;

yd_block_decoder *yd_block_decoder_create(void);
void yd_block_decoder_destroy(yd_block_decoder *decoder);

/* False if the block is damaged, or of another version. `block` borrows from `data` and from the
 * decoder, until its next use. */
bool yd_block_decode(yd_block_decoder *decoder, const uint8_t *data, size_t size,
                     yd_mapblock *block);

#endif
