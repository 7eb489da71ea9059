#include "store/vocabulary.h"

#include "luanti/mapblock.h"

enum { WALKABLE = 1, ZSTD_LEVEL = 9 };

void yd_vocabulary_write(const yd_nodes *nodes, yd_bytes *out) {
    yd_bytes plain = {};
    for (size_t id = 0; id <= UINT16_MAX; id++) {
        if (yd_nodes_has(nodes, (uint16_t)id)) {
            const yd_node_def *def = yd_nodes_get(nodes, (uint16_t)id);
            yd_write_u16(&plain, id);
            yd_write_u8(&plain, def->drawtype);
            yd_write_u8(&plain, def->walkable ? WALKABLE : 0);
            yd_write_string(&plain, def->name);
        }
    }
    yd_packer packer = {};
    yd_pack(&packer, yd_string_of_bytes(&plain), ZSTD_LEVEL, out);
    yd_packer_destroy(&packer);
    free(plain.items);
}

yd_vocabulary *yd_vocabulary_read(yd_string frame) {
    yd_vocabulary *vocabulary = YD_NEW(yd_vocabulary, 1);
    yd_packer packer = {};
    yd_reader reader = yd_reader_of(frame);
    if (yd_unpack(&packer, YD_ZSTD, &reader, &vocabulary->plain)) {
        reader = yd_reader_of(yd_string_of_bytes(&vocabulary->plain));
    }
    yd_packer_destroy(&packer);
    while (yd_reader_has_more(&reader)) {
        size_t id = yd_read_u16(&reader);
        while (vocabulary->words.count <= id) {
            YD_PUSH(vocabulary->words, (yd_word){});
        }
        yd_word *word = &vocabulary->words.items[id];
        word->drawtype = yd_read_u8(&reader);
        word->walkable = yd_read_u8(&reader) & WALKABLE;
        word->name = yd_read_string(&reader);
        reader.failed |= word->name.length > YD_BLOCK_MAX_NAME_BYTES;
    }
    if (reader.failed) {
        yd_vocabulary_destroy(vocabulary);
        return nullptr;
    }
    return vocabulary;
}

void yd_vocabulary_destroy(yd_vocabulary *vocabulary) {
    if (vocabulary) {
        free(vocabulary->plain.items);
        free(vocabulary->words.items);
        free(vocabulary);
    }
}

yd_word yd_vocabulary_word(const yd_vocabulary *vocabulary, uint16_t id) {
    bool known = id < vocabulary->words.count && vocabulary->words.items[id].name.length > 0;
    return known ? vocabulary->words.items[id]
                 : (yd_word){yd_string_of("unknown"), YD_DRAW_NORMAL, true};
}
