#include "luanti/sent_block.h"

#include "base/simd.h"
#include "luanti/metadata.h"

enum { ZSTD_LEVEL = 3 };

static yd_metadata_list list_of(const yd_sent_block *block) {
    const yd_bytes *plain = &block->plain;
    return yd_metadata_list_open(
        yd_reader_over(plain->items + YD_SENT_METADATA_AT, plain->count - YD_SENT_METADATA_AT));
}

bool yd_sent_block_unpack(yd_packer *packer, yd_reader *reader, yd_sent_block *block) {
    if (!yd_unpack(packer, YD_ZSTD, reader, &block->plain) ||
        block->plain.count <= YD_SENT_METADATA_AT ||
        memcmp(&block->plain.items[YD_SENT_IDS_AT - 2], "\2\2", 2) != 0) {
        return false;
    }
    yd_metadata_list list = list_of(block);
    while (yd_metadata_list_has_more(&list)) {
        yd_read_u16(&list.reader);
        yd_metadata_list_take(&list);
    }
    block->plain.count -= list.reader.left; /* a later version's additions */
    return !list.reader.failed;
}

void yd_sent_block_pack(yd_packer *packer, const yd_sent_block *block, yd_bytes *out) {
    yd_pack(packer, yd_string_of_bytes(&block->plain), ZSTD_LEVEL, out);
}

void yd_sent_block_set_node(yd_sent_block *block, int number, yd_node node) {
    uint8_t *plain = block->plain.items;
    plain[YD_SENT_IDS_AT + 2 * number] = (uint8_t)(node.id >> 8);
    plain[YD_SENT_IDS_AT + 2 * number + 1] = (uint8_t)node.id;
    plain[YD_SENT_PARAM1_AT + number] = node.param1;
    plain[YD_SENT_PARAM2_AT + number] = node.param2;
}

yd_string yd_sent_block_metadata(const yd_sent_block *block, int number) {
    for (yd_metadata_list list = list_of(block); yd_metadata_list_has_more(&list);) {
        int owner = yd_read_u16(&list.reader);
        yd_string record = yd_metadata_list_take(&list);
        if (owner == number) {
            return record;
        }
    }
    return yd_string_of("");
}

bool yd_sent_block_set_metadata(yd_sent_block *block, int number, yd_string record) {
    if (block->plain.count + record.length + sizeof(uint64_t) > YD_MAX_UNPACKED_BYTES) {
        return false;
    }
    yd_bytes entries = {};
    size_t count = record.length > 0;
    if (record.length > 0) {
        yd_write_u16(&entries, (size_t)number);
        yd_write_text(&entries, record);
    }
    for (yd_metadata_list list = list_of(block); yd_metadata_list_has_more(&list);) {
        int owner = yd_read_u16(&list.reader);
        yd_string other = yd_metadata_list_take(&list);
        if (owner != number && count < UINT16_MAX) {
            yd_write_u16(&entries, (size_t)owner);
            yd_write_text(&entries, other);
            count++;
        }
    }
    block->plain.count = YD_SENT_METADATA_AT;
    yd_metadata_list_write(&block->plain, count, yd_string_of_bytes(&entries));
    free(entries.items);
    return true;
}

YD_INLINE uint16_t number_of(yd_renumbered *out, uint16_t id) {
    if (out->number_plus_one[id] == 0) {
        out->ids[out->id_count++] = id;
        out->number_plus_one[id] = (uint16_t)out->id_count;
    }
    return (uint16_t)(out->number_plus_one[id] - 1);
}

YD_VECTORISED void yd_sent_block_renumber(const yd_sent_block *block, yd_renumbered *out) {
    const uint8_t *stored = &block->plain.items[YD_SENT_IDS_AT];
    out->id_count = 0;
    for (size_t row = 0; row < YD_BLOCK_NODES; row += YD_BLOCK_WIDTH) {
        yd_u16x16 swapped = *(const yd_u16x16 *)&stored[2 * row];
        yd_u16x16 ids = swapped << 8 | swapped >> 8;

        /* A row has few different nodes, so take all of one kind at a time. */
        yd_u16x16 numbers = {};
        for (uint32_t left = 0xFFFF; left;) {
            uint16_t id = ids[__builtin_ctz(left)];
            yd_u16x16 same = (yd_u16x16)(ids == id);
            numbers |= same & number_of(out, id);
            left &= ~yd_top_bits(__builtin_convertvector(same, yd_u8x16));
        }
        *(yd_u16x16 *)&out->nodes[row] = numbers;
    }
    for (int i = 0; i < out->id_count; i++) {
        out->number_plus_one[out->ids[i]] = 0;
    }
}
