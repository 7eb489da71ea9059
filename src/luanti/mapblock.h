/* mapblock.h: decodes mapblocks as Luanti stores them, versions 22 to 29, and encodes the last.
 * Threads: a decoder serves one thread at a time, so give each worker its own. */
#ifndef YD_MAPBLOCK_H
#define YD_MAPBLOCK_H

#include "luanti/sent_block.h"

enum {
    YD_BLOCK_OLDEST_VERSION = 22,
    YD_BLOCK_NEWEST_VERSION = 29,
    YD_BLOCK_MAX_BYTES = YD_MAX_UNPACKED_BYTES, /* as stored, too */
    YD_BLOCK_MAX_NAME_BYTES = 255,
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

/* Appends what a server sent, as it would be stored. `names` go by the block's new numbers. */
void yd_block_encode(yd_packer *packer, const yd_sent_block *block, const yd_renumbered *numbers,
                     const yd_string *names, yd_bytes *out);

#endif
