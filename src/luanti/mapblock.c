/* The layouts, from Luanti's doc/world_format.md and src/mapblock.cpp, as far as drawing needs:
 *
 *     22 to 28   u8 version, u8 flags, [27+: u16 lighting], u8 width of an id, u8 2, zlib nodes,
 *                zlib metadata, [23: u8 0], [24: timers], objects, u32 timestamp, names
 *     29         u8 version, zstd(u8 flags, u16 lighting, u32 timestamp, names, u8 2, u8 2, nodes)
 *
 *     nodes      4096 ids (u8 before version 24, then u16), 4096 param1, 4096 param2
 *     timers     u8 0; or u8 1, u16 count, each u16 place, 2 s32
 *     objects    u8 version, u16 count, each u8 type, 3 s32, string
 *     names      u8 0, u16 count, each u16 id, string
 */
#include "luanti/mapblock.h"

#include "base/simd.h"

enum { NODE_BYTES = 4 * YD_BLOCK_NODES, UNLISTED = 0xFFFF, ZSTD_LEVEL = 3 };

struct yd_block_decoder {
    yd_packer packer;
    yd_bytes unpacked; /* a zstd frame, or the nodes of an older block */
    yd_bytes metadata; /* of an older block */
    uint16_t listed_ids[YD_BLOCK_NODES];
    yd_string names[YD_BLOCK_NODES];
    uint16_t place_of_id[1 << 16]; /* UNLISTED between blocks */
    uint16_t nodes[YD_BLOCK_NODES];
};

yd_block_decoder *yd_block_decoder_create(void) {
    yd_block_decoder *decoder = YD_NEW(yd_block_decoder, 1);
    memset(decoder->place_of_id, 0xFF, sizeof decoder->place_of_id);
    return decoder;
}

void yd_block_decoder_destroy(yd_block_decoder *decoder) {
    if (decoder) {
        yd_packer_destroy(&decoder->packer);
        free(decoder->metadata.items);
        free(decoder->unpacked.items);
        free(decoder);
    }
}

static void read_names(yd_block_decoder *decoder, yd_reader *reader, yd_mapblock *block) {
    yd_expect_u8(reader, 0);
    block->name_count = yd_read_u16(reader);
    reader->failed |= block->name_count > YD_BLOCK_NODES;
    for (int i = 0; i < block->name_count && !reader->failed; i++) {
        decoder->listed_ids[i] = yd_read_u16(reader);
        decoder->names[i] = yd_read_string(reader);
        reader->failed |= decoder->names[i].length > YD_BLOCK_MAX_NAME_BYTES;
    }
}

/* Swaps the ids into our byte order, and returns whether all are below `limit`. */
YD_VECTORISED static bool load_ids(const uint8_t *stored, uint16_t *ids, uint16_t limit) {
    yd_u16x16 beyond = {};
    for (size_t node = 0; node < YD_BLOCK_NODES; node += 16) {
        yd_u16x16 swapped = *(const yd_u16x16 *)&stored[2 * node];
        yd_u16x16 id = swapped << 8 | swapped >> 8;
        beyond |= (yd_u16x16)(id >= limit);
        *(yd_u16x16 *)&ids[node] = id;
    }
    return yd_top_bits(__builtin_convertvector(beyond, yd_u8x16)) == 0;
}

/* Luanti numbers a block's names from 0 without gaps, though it lists them in any order. If they
 * are so numbered, this sorts them by id, and the nodes need no renumbering. */
static bool sort_names_by_id(yd_block_decoder *decoder, int count) {
    uint16_t *ids = decoder->listed_ids;
    for (int i = 0; i < count; i++) {
        while (ids[i] != i) {
            int home = ids[i];
            if (home >= count || ids[home] == home) {
                return false;
            }
            yd_string name = decoder->names[home];
            decoder->names[home] = decoder->names[i];
            decoder->names[i] = name;
            ids[i] = ids[home];
            ids[home] = (uint16_t)home;
        }
    }
    return true;
}

static bool renumber_nodes(yd_block_decoder *decoder, int count) {
    for (int i = 0; i < count; i++) {
        decoder->place_of_id[decoder->listed_ids[i]] = (uint16_t)i;
    }
    bool all_listed = true;
    for (int node = 0; node < YD_BLOCK_NODES; node++) {
        decoder->nodes[node] = decoder->place_of_id[decoder->nodes[node]];
        all_listed &= decoder->nodes[node] != UNLISTED;
    }
    for (int i = 0; i < count; i++) {
        decoder->place_of_id[decoder->listed_ids[i]] = UNLISTED;
    }
    return all_listed;
}

static bool finish_nodes(yd_block_decoder *decoder, const uint8_t *planes, yd_mapblock *block) {
    block->names = decoder->names;
    block->nodes = decoder->nodes;
    block->param1 = planes + (size_t)2 * YD_BLOCK_NODES;
    block->param2 = block->param1 + YD_BLOCK_NODES;
    bool all_below = load_ids(planes, decoder->nodes, (uint16_t)block->name_count);
    if (sort_names_by_id(decoder, block->name_count)) {
        return all_below;
    }
    return renumber_nodes(decoder, block->name_count);
}

static bool decode_zstd(yd_block_decoder *decoder, yd_reader *reader, yd_mapblock *block) {
    if (!yd_unpack(&decoder->packer, YD_ZSTD, reader, &decoder->unpacked)) {
        return false;
    }
    *reader = yd_reader_of(yd_string_of_bytes(&decoder->unpacked));
    block->generated = !(yd_read_u8(reader) & YD_BLOCK_NOT_GENERATED);
    if (!block->generated) {
        return true;
    }
    yd_read_bytes(reader, 2 + 4); /* lighting_complete, timestamp */
    read_names(decoder, reader, block);
    yd_expect_u8(reader, 2); /* the width of an id */
    yd_expect_u8(reader, 2); /* and of the two params */
    const uint8_t *planes = yd_read_bytes(reader, NODE_BYTES);
    return planes && finish_nodes(decoder, planes, block);
}

static void skip_objects(yd_reader *reader) {
    yd_read_u8(reader);
    for (int left = yd_read_u16(reader); left > 0 && !reader->failed; left--) {
        yd_read_bytes(reader, 1 + 3 * 4);
        yd_read_string(reader);
    }
}

/* Later versions keep them at the end, past all that we need. */
static void skip_early_timers(yd_reader *reader, int version) {
    if (version == 23) {
        yd_read_u8(reader);
    } else if (version == 24) {
        int format = yd_read_u8(reader);
        reader->failed |= format > 1;
        yd_read_bytes(reader, format == 1 ? (size_t)yd_read_u16(reader) * (2 + 2 * 4) : 0);
    }
}

/* Makes ids of one byte into ids of two. One above 0x7F goes on in the high half of its param2. */
static void widen_ids(yd_bytes *planes) {
    yd_bytes_extend(planes, YD_BLOCK_NODES);
    uint8_t *ids = planes->items;
    uint8_t *param1 = ids + (size_t)2 * YD_BLOCK_NODES;
    uint8_t *param2 = param1 + YD_BLOCK_NODES;
    memmove(param1, ids + YD_BLOCK_NODES, (size_t)2 * YD_BLOCK_NODES);
    for (size_t node = YD_BLOCK_NODES; node-- > 0;) {
        unsigned id = ids[node];
        if (id > 0x7F) {
            id = id << 4 | param2[node] >> 4U;
            param2[node] &= 0x0F;
        }
        ids[2 * node] = (uint8_t)(id >> 8);
        ids[2 * node + 1] = (uint8_t)id;
    }
}

/* Like Luanti, this goes by the width that the block gives, and not by its version. */
static bool unpack_nodes(yd_block_decoder *decoder, yd_reader *reader) {
    size_t id_bytes = yd_read_u8(reader);
    yd_expect_u8(reader, 2); /* the width of the two params */
    if ((id_bytes != 1 && id_bytes != 2) ||
        !yd_unpack(&decoder->packer, YD_ZLIB, reader, &decoder->unpacked) ||
        decoder->unpacked.count != (id_bytes + 2) * YD_BLOCK_NODES) {
        return false;
    }
    if (id_bytes == 1) {
        widen_ids(&decoder->unpacked);
    }
    return true;
}

static bool decode_zlib(yd_block_decoder *decoder, yd_reader *reader, int version,
                        yd_mapblock *block) {
    block->generated = !(yd_read_u8(reader) & YD_BLOCK_NOT_GENERATED);
    yd_read_bytes(reader, version >= 27 ? 2 : 0); /* lighting_complete */
    if (!unpack_nodes(decoder, reader)) {
        return false;
    }
    if (!block->generated) {
        return true;
    }
    /* The stream gives no length, so the only way past it is through it. */
    yd_unpack(&decoder->packer, YD_ZLIB, reader, &decoder->metadata);
    skip_early_timers(reader, version);
    skip_objects(reader);
    yd_read_bytes(reader, 4); /* timestamp */
    read_names(decoder, reader, block);
    return !reader->failed && finish_nodes(decoder, decoder->unpacked.items, block);
}

bool yd_block_decode(yd_block_decoder *decoder, const uint8_t *data, size_t size,
                     yd_mapblock *block) {
    *block = (yd_mapblock){};
    yd_reader reader = yd_reader_over(data, size);
    int version = yd_read_u8(&reader);
    if (version < YD_BLOCK_OLDEST_VERSION || version > YD_BLOCK_NEWEST_VERSION) {
        return false;
    }
    return version == 29 ? decode_zstd(decoder, &reader, block)
                         : decode_zlib(decoder, &reader, version, block);
}

void yd_block_encode(yd_packer *packer, const yd_sent_block *block, const yd_renumbered *numbers,
                     const yd_string *names, yd_bytes *out) {
    static const uint8_t no_objects_or_timers[] = {0, 0, 0, 10, 0, 0};
    const yd_bytes *sent = &block->plain;
    yd_bytes plain = {};
    yd_bytes_append(&plain, sent->items, 1 + 2); /* flags, lighting_complete */
    yd_write_u32(&plain, UINT32_MAX);            /* no timestamp */
    yd_write_u8(&plain, 0);
    yd_write_u16(&plain, (size_t)numbers->id_count);
    for (int number = 0; number < numbers->id_count; number++) {
        yd_write_u16(&plain, (size_t)number);
        yd_write_string(&plain, names[number]);
    }
    yd_bytes_append(&plain, "\2\2", 2);
    for (int node = 0; node < YD_BLOCK_NODES; node++) {
        yd_write_u16(&plain, numbers->nodes[node]);
    }
    yd_bytes_append(&plain, sent->items + YD_SENT_PARAM1_AT, sent->count - YD_SENT_PARAM1_AT);
    yd_bytes_append(&plain, no_objects_or_timers, sizeof no_objects_or_timers);
    yd_write_u8(out, YD_BLOCK_NEWEST_VERSION);
    yd_pack(packer, yd_string_of_bytes(&plain), ZSTD_LEVEL, out);
    free(plain.items);
}
