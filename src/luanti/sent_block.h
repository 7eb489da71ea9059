/* sent_block.h: a mapblock in the form that servers send, which is one zstd frame of
 *
 *     u8 flags, u16 lighting, u8 2, u8 2, 4096 u16 ids, 4096 param1, 4096 param2, metadata
 *
 * Its ids are the server's own, and hold only until that server stops. */
#ifndef YD_SENT_BLOCK_H
#define YD_SENT_BLOCK_H

#include "base/packing.h"
#include "luanti/place.h"

typedef struct yd_node {
    uint16_t id;
    uint8_t param1, param2;
} yd_node;

enum { YD_UNKNOWN_ID = 125, YD_AIR_ID = 126, YD_IGNORE_ID = 127 };

/* What the frame holds. All zeroes is empty; release it with free(block.plain.items). */
typedef struct yd_sent_block {
    yd_bytes plain;
} yd_sent_block;

enum {
    YD_SENT_IDS_AT = 5,
    YD_SENT_PARAM1_AT = YD_SENT_IDS_AT + 2 * YD_BLOCK_NODES,
    YD_SENT_PARAM2_AT = YD_SENT_PARAM1_AT + YD_BLOCK_NODES,
    YD_SENT_METADATA_AT = YD_SENT_PARAM2_AT + YD_BLOCK_NODES,
};

enum { YD_BLOCK_UNDERGROUND = 0x01, YD_BLOCK_NOT_GENERATED = 0x08 };

/* Moves the reader past the frame. False if any part of the block is malformed. */
bool yd_sent_block_unpack(yd_packer *packer, yd_reader *reader, yd_sent_block *block);

/* Appends its frame. */
void yd_sent_block_pack(yd_packer *packer, const yd_sent_block *block, yd_bytes *out);

static inline uint8_t yd_sent_block_flags(const yd_sent_block *block) {
    return block->plain.items[0];
}

static inline yd_node yd_sent_block_node(const yd_sent_block *block, int number) {
    const uint8_t *plain = block->plain.items;
    const uint8_t *id = &plain[YD_SENT_IDS_AT + 2 * number];
    return (yd_node){(uint16_t)(id[0] << 8 | id[1]), plain[YD_SENT_PARAM1_AT + number],
                     plain[YD_SENT_PARAM2_AT + number]};
}

void yd_sent_block_set_node(yd_sent_block *block, int number, yd_node node);

/* One node's record (see metadata.h), or an empty string. Good until the block changes. */
yd_string yd_sent_block_metadata(const yd_sent_block *block, int number);

/* An empty record removes it. False, with no change, if the block would become too large. */
bool yd_sent_block_set_metadata(yd_sent_block *block, int number, yd_string record);

/* The block's nodes, numbered afresh from 0 as a stored mapblock has them. */
typedef struct yd_renumbered {
    int id_count;
    uint16_t ids[YD_BLOCK_NODES];      /* the server's, by the new numbers */
    uint16_t nodes[YD_BLOCK_NODES];    /* the new numbers */
    uint16_t number_plus_one[1 << 16]; /* scratch; starts as zeroes, and is left so */
} yd_renumbered;

void yd_sent_block_renumber(const yd_sent_block *block, yd_renumbered *out);

#endif
