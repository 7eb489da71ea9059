#include "sources/blocks.h"

#include "base/numbers.h"
#include "base/simd.h"
#include "luanti/mapblock.h"
#include "sources/guess.h"

enum { UNIFORM_MEMOS = 256, VARIANT_MEMOS = 64, CLASS_OF_IGNORE = YD_SOLID + 1 };

/* Most of a world is sky and border, whose blocks are the same few strings of bytes. */
typedef struct uniform_block {
    uint64_t hash;
    yd_cell cell;
    uint8_t light;
} uniform_block;

/* Where the draft has one of the block's nodes with a param2 other than 0. */
typedef struct variant {
    uint16_t node, index;
    uint8_t param2;
} variant;

struct yd_converter {
    yd_names *names;
    yd_block_decoder *decoder;
    uniform_block uniform[UNIFORM_MEMOS];
    uint8_t class_plus_one[YD_MAX_NAMES + 1]; /* by name id; 0 until it is guessed */
    uint16_t name_ids[YD_BLOCK_NODES];        /* by the block's own numbering */
    uint16_t plain_indices[YD_BLOCK_NODES];   /* likewise: in the draft, for a param2 of 0 */
};

yd_converter *yd_converter_create(yd_names *names) {
    yd_converter *converter = YD_NEW(yd_converter, 1);
    converter->names = names;
    converter->decoder = yd_block_decoder_create();
    return converter;
}

void yd_converter_destroy(yd_converter *converter) {
    if (converter) {
        yd_block_decoder_destroy(converter->decoder);
        free(converter);
    }
}

static yd_cell cell_of(yd_converter *converter, uint16_t id, uint8_t param2) {
    if (converter->class_plus_one[id] == 0) {
        yd_string name = yd_names_text(converter->names, id);
        int kind = strcmp(name.text, "ignore") == 0 ? CLASS_OF_IGNORE : (int)yd_guess_class(name);
        converter->class_plus_one[id] = (uint8_t)(kind + 1);
    }
    int kind = converter->class_plus_one[id] - 1;
    return kind == CLASS_OF_IGNORE ? (yd_cell){0}
                                   : yd_cell_of_node((yd_class)kind, yd_material_of(id, param2));
}

static bool intern_names(yd_converter *converter, const yd_mapblock *block, yd_draft *draft) {
    for (int i = 0; i < block->name_count; i++) {
        converter->name_ids[i] = yd_names_intern(converter->names, block->names[i]);
        if (converter->name_ids[i] == 0) {
            return false;
        }
        yd_cell cell = cell_of(converter, converter->name_ids[i], 0);
        converter->plain_indices[i] = yd_draft_intern(draft, &cell);
    }
    return true;
}

/* Where the block's row number z * 16 + y starts in the draft. */
YD_INLINE int cell_of_row(int corner, int row) {
    return corner + yd_cell_at(0, row % YD_BLOCK_WIDTH, row / YD_BLOCK_WIDTH);
}

YD_VECTORISED static void fill_uniform(const uniform_block *block, int corner, yd_draft *draft) {
    uint16_t index = yd_draft_intern(draft, &block->cell);
    for (int row = 0; index != YD_UNKNOWN_INDEX && row < YD_BLOCK_WIDTH * YD_BLOCK_WIDTH; row++) {
        int cell = cell_of_row(corner, row);
        *(yd_u16x16 *)&draft->indices[cell] = (yd_u16x16){0} + index;
        *(yd_u8x16 *)&draft->lights[cell] = (yd_u8x16){0} + block->light;
    }
}

YD_VECTORISED static void fill_nodes(yd_converter *converter, const yd_mapblock *block, int corner,
                                     yd_draft *draft) {
    const uint16_t *plain = converter->plain_indices;
    variant variants[VARIANT_MEMOS] = {0};
    for (int node = 0; node < YD_BLOCK_NODES; node += YD_BLOCK_WIDTH) {
        int cell = cell_of_row(corner, node / YD_BLOCK_WIDTH);
        const uint16_t *nodes = &block->nodes[node];
        uint16_t *restrict indices = &draft->indices[cell];

        /* Fill the row with its first node, then put right those that are something else. */
        yd_u16x16 other_node = (yd_u16x16)(*(const yd_u16x16 *)nodes != nodes[0]);
        uint32_t others = yd_top_bits(__builtin_convertvector(other_node, yd_u8x16));
        *(yd_u16x16 *)indices = (yd_u16x16){0} + plain[nodes[0]];
        if (others) {
#pragma GCC unroll 16
            for (int x = 1; x < YD_BLOCK_WIDTH; x++) {
                indices[x] = plain[nodes[x]];
            }
        }
        uint32_t varied = yd_top_bits((yd_u8x16)(*(const yd_u8x16 *)&block->param2[node] != 0));
        while (varied) {
            int x = yd_take_bit(&varied);
            uint8_t param2 = block->param2[node + x];
            variant *memo = &variants[(nodes[x] * 5U + param2) % VARIANT_MEMOS];
            if (memo->node != nodes[x] || memo->param2 != param2) {
                yd_cell shape = cell_of(converter, converter->name_ids[nodes[x]], param2);
                *memo = (variant){nodes[x], yd_draft_intern(draft, &shape), param2};
            }
            indices[x] = memo->index;
        }
        *(yd_u8x16 *)&draft->lights[cell] = *(const yd_u8x16 *)&block->param1[node];
    }
}

static bool all_equal(const uint8_t *plane) {
    return memcmp(plane, plane + 1, YD_BLOCK_NODES - 1) == 0;
}

yd_conversion yd_converter_run(yd_converter *converter, const yd_stored_block *block, int octant,
                               yd_draft *draft) {
    int corner = yd_octant_first_cell(octant);
    uniform_block *memo = &converter->uniform[(block->hash >> 32) % UNIFORM_MEMOS];
    if (memo->hash == block->hash) {
        fill_uniform(memo, corner, draft);
        return YD_CONVERTED;
    }
    yd_mapblock decoded;
    if (!yd_block_decode(converter->decoder, block->data, block->size, &decoded)) {
        return YD_DAMAGED;
    }
    if (!decoded.generated) {
        *memo = (uniform_block){.hash = block->hash};
        return YD_CONVERTED;
    }
    if (!intern_names(converter, &decoded, draft)) {
        return YD_TOO_MANY_NAMES;
    }
    fill_nodes(converter, &decoded, corner, draft);
    if (decoded.name_count == 1 && all_equal(decoded.param1) && all_equal(decoded.param2)) {
        *memo = (uniform_block){block->hash, draft->palette[draft->indices[corner]],
                                draft->lights[corner]};
    }
    return YD_CONVERTED;
}
