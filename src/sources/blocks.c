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
    yd_converter_desc desc;
    yd_block_decoder *decoder;
    uniform_block uniform[UNIFORM_MEMOS];
    uint8_t class_plus_one[YD_MAX_NAMES + 1]; /* by name id; 0 until it is known */
    uint16_t name_ids[YD_BLOCK_NODES];        /* by the block's own numbering */
    uint8_t classes[YD_BLOCK_NODES];          /* likewise */
    uint16_t plain_indices[YD_BLOCK_NODES];   /* likewise: in the draft, for a param2 of 0 */

    /* For blocks as a server sent them */
    yd_packer packer;
    yd_sent_block sent;
    yd_renumbered numbers;
    yd_string sent_names[YD_BLOCK_NODES];
};

yd_converter *yd_converter_create(const yd_converter_desc *desc) {
    yd_converter *converter = YD_NEW(yd_converter, 1);
    converter->desc = *desc;
    converter->decoder = yd_block_decoder_create();
    return converter;
}

void yd_converter_destroy(yd_converter *converter) {
    if (converter) {
        yd_block_decoder_destroy(converter->decoder);
        yd_packer_destroy(&converter->packer);
        free(converter->sent.plain.items);
        free(converter);
    }
}

static bool decode(yd_converter *converter, const yd_stored_block *block, yd_mapblock *decoded) {
    if (!block->vocabulary) {
        return yd_block_decode(converter->decoder, block->data, block->size, decoded);
    }
    yd_reader reader = yd_reader_over(block->data, block->size);
    if (!yd_sent_block_unpack(&converter->packer, &reader, &converter->sent)) {
        return false;
    }
    yd_renumbered *numbers = &converter->numbers;
    yd_sent_block_renumber(&converter->sent, numbers);
    for (int i = 0; i < numbers->id_count; i++) {
        converter->sent_names[i] = yd_vocabulary_word(block->vocabulary, numbers->ids[i]).name;
    }
    *decoded = (yd_mapblock){
        .generated = !(yd_sent_block_flags(&converter->sent) & YD_BLOCK_NOT_GENERATED),
        .name_count = numbers->id_count,
        .names = converter->sent_names,
        .nodes = numbers->nodes,
        .param1 = &converter->sent.plain.items[YD_SENT_PARAM1_AT],
        .param2 = &converter->sent.plain.items[YD_SENT_PARAM2_AT],
    };
    return true;
}

bool yd_converter_is_open_above(yd_converter *converter, const yd_stored_block *block) {
    yd_mapblock decoded;
    if (block->vocabulary || !decode(converter, block, &decoded) || !decoded.generated) {
        return block->open_above;
    }
    for (int column = 0; column < YD_BLOCK_WIDTH * YD_BLOCK_WIDTH; column++) {
        int node = yd_node_number(
            (yd_node_position){{column % YD_BLOCK_WIDTH, -1, column / YD_BLOCK_WIDTH}});
        if (yd_light_by_day(decoded.param1[node]) == YD_SUNLIGHT) {
            return true;
        }
    }
    return false;
}

/* For a store, this is only the guess. */
static bool learn_class(yd_converter *converter, uint16_t id, yd_error *error) {
    const yd_converter_desc *desc = &converter->desc;
    yd_string name = yd_names_text(desc->names, id);
    yd_class kind = desc->class_of ? desc->class_of(desc->context, name) : yd_guess_class(name);
    if (desc->layer && !yd_settle_class(desc->layer, desc->assets, name, &kind, error)) {
        return false;
    }
    converter->class_plus_one[id] =
        (uint8_t)(1 + (yd_string_is(name, "ignore") ? CLASS_OF_IGNORE : (int)kind));
    return true;
}

/* `number` is by the block's own numbering. */
static yd_cell cell_of(const yd_converter *converter, int number, uint8_t param2) {
    int kind = converter->classes[number];
    yd_material material = yd_material_of(converter->name_ids[number], param2);
    return kind == CLASS_OF_IGNORE ? (yd_cell){} : yd_cell_of_node((yd_class)kind, material);
}

static yd_conversion intern_names(yd_converter *converter, const yd_mapblock *block,
                                  const yd_vocabulary *vocabulary, yd_draft *draft,
                                  yd_error *error) {
    for (int i = 0; i < block->name_count; i++) {
        uint16_t id = converter->name_ids[i] =
            yd_names_intern(converter->desc.names, block->names[i]);
        if (id == 0) {
            return YD_TOO_MANY_NAMES;
        }
        if (converter->class_plus_one[id] == 0 && !learn_class(converter, id, error)) {
            return YD_CACHE_FAILED;
        }
        int kind = converter->class_plus_one[id] - 1;
        if (vocabulary && kind != CLASS_OF_IGNORE) {
            yd_word word = yd_vocabulary_word(vocabulary, converter->numbers.ids[i]);
            kind = (int)yd_told_class(word.name, (yd_class)kind, word.drawtype, word.walkable);
        }
        converter->classes[i] = (uint8_t)kind;
        yd_cell cell = cell_of(converter, i, 0);
        converter->plain_indices[i] = yd_draft_intern(draft, &cell);
    }
    return YD_CONVERTED;
}

/* Where the block's row number z * 16 + y starts in the draft. */
YD_INLINE int cell_of_row(int corner, int row) {
    return corner + yd_cell_at(0, row % YD_BLOCK_WIDTH, row / YD_BLOCK_WIDTH);
}

YD_VECTORISED static void fill_uniform(const uniform_block *block, int corner, yd_draft *draft) {
    uint16_t index = yd_draft_intern(draft, &block->cell);
    for (int row = 0; index != YD_UNKNOWN_INDEX && row < YD_BLOCK_WIDTH * YD_BLOCK_WIDTH; row++) {
        int cell = cell_of_row(corner, row);
        *(yd_u16x16 *)&draft->indices[cell] = (yd_u16x16){} + index;
        *(yd_u8x16 *)&draft->lights[cell] = (yd_u8x16){} + block->light;
    }
}

/* A block seldom has more names than one shuffle can look up, in a draft of few enough. */
YD_INLINE bool make_lookup(const uint16_t *plain, int count, yd_u8x16 *lookup) {
    bool fits = count <= (int)sizeof *lookup;
    for (int i = 0; fits && i < count; i++) {
        (*lookup)[i] = (uint8_t)plain[i];
        fits = plain[i] <= UINT8_MAX;
    }
    return fits;
}

YD_VECTORISED static void fill_nodes(yd_converter *converter, const yd_mapblock *block, int corner,
                                     yd_draft *draft) {
    const uint16_t *plain = converter->plain_indices;
    variant variants[VARIANT_MEMOS] = {};
    yd_u8x16 lookup = {};
    bool shuffles = make_lookup(plain, block->name_count, &lookup);
    for (int node = 0; node < YD_BLOCK_NODES; node += YD_BLOCK_WIDTH) {
        int cell = cell_of_row(corner, node / YD_BLOCK_WIDTH);
        const uint16_t *nodes = &block->nodes[node];
        uint16_t *restrict indices = &draft->indices[cell];
        if (shuffles) {
            yd_u8x16 numbers = __builtin_convertvector(*(const yd_u16x16 *)nodes, yd_u8x16);
            *(yd_u16x16 *)indices = __builtin_convertvector(yd_look_up(lookup, numbers), yd_u16x16);
        } else {
#pragma GCC unroll 16
            for (int x = 0; x < YD_BLOCK_WIDTH; x++) {
                indices[x] = plain[nodes[x]];
            }
        }
        uint32_t varied = yd_top_bits((yd_u8x16)(*(const yd_u8x16 *)&block->param2[node] != 0));
        while (varied) {
            int x = yd_take_bit(&varied);
            uint8_t param2 = block->param2[node + x];
            variant *memo = &variants[(nodes[x] * 5U + param2) % VARIANT_MEMOS];
            if (memo->node != nodes[x] || memo->param2 != param2) {
                yd_cell shape = cell_of(converter, nodes[x], param2);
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
                               yd_draft *draft, yd_error *error) {
    int corner = yd_octant_first_cell(octant);
    if (block->is_sky) {
        fill_uniform(&(uniform_block){0, yd_cell_of_node(YD_EMPTY, 0), YD_SUNLIGHT}, corner, draft);
        return YD_CONVERTED;
    }
    uniform_block *memo = &converter->uniform[(block->hash >> 32) % UNIFORM_MEMOS];
    if (memo->hash == block->hash) {
        fill_uniform(memo, corner, draft);
        return YD_CONVERTED;
    }
    yd_mapblock decoded;
    if (!decode(converter, block, &decoded)) {
        return YD_DAMAGED;
    }
    if (!decoded.generated) {
        *memo = (uniform_block){.hash = block->hash};
        return YD_CONVERTED;
    }
    yd_conversion result = intern_names(converter, &decoded, block->vocabulary, draft, error);
    if (result != YD_CONVERTED) {
        return result;
    }
    fill_nodes(converter, &decoded, corner, draft);
    if (decoded.name_count == 1 && all_equal(decoded.param1) && all_equal(decoded.param2)) {
        *memo = (uniform_block){block->hash, draft->palette[draft->indices[corner]],
                                draft->lights[corner]};
    }
    return YD_CONVERTED;
}
