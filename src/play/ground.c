#include "play/ground.h"

#include "base/numbers.h"
#include "base/table.h"

enum {
    MAX_OPEN_BLOCKS = 256,
    PLACES_PER_MESSAGE = 255,
    NEAR_BLOCKS = 4, /* farther than the player can reach, or hears of single edits */
};

typedef struct held_block {
    yd_block_position position;
    yd_sent_block open; /* empty unless it has been read lately */
    bool changed;       /* since it was packed */
    size_t packed_size;
    char *packed;
} held_block;

typedef YD_ARRAY(yd_block_position) block_positions;

struct yd_ground {
    const yd_nodes *nodes;
    /* A block that was let go keeps its key, with a null value. The server believes that we have it
     * until the player comes near, or it would send it again at once. */
    yd_table blocks;
    size_t bytes, budget_bytes;
    YD_ARRAY(held_block *) opened;
    held_block *last_read;
    block_positions arrived;
    yd_block_position player;
    yd_block_batch batch;
    yd_packer packer;
    yd_sent_block arriving;
};

yd_ground *yd_ground_create(const yd_nodes *nodes, size_t budget_bytes) {
    yd_ground *ground = YD_NEW(yd_ground, 1);
    ground->nodes = nodes;
    ground->budget_bytes = budget_bytes;
    return ground;
}

static void destroy_block(held_block *block) {
    if (block) {
        free(block->open.plain.items);
        free(block->packed);
        free(block);
    }
}

void yd_ground_destroy(yd_ground *ground) {
    if (!ground) {
        return;
    }
    for (size_t i = 0; i < ground->blocks.capacity; i++) {
        destroy_block(ground->blocks.entries[i].value);
    }
    yd_table_clear(&ground->blocks);
    yd_packer_destroy(&ground->packer);
    free(ground->opened.items);
    free(ground->arrived.items);
    free(ground->batch.bytes.items);
    free(ground->arriving.plain.items);
    free(ground);
}

const yd_nodes *yd_ground_nodes(const yd_ground *ground) { return ground->nodes; }

yd_block_batch *yd_ground_batch(yd_ground *ground) { return &ground->batch; }

size_t yd_ground_block_count(const yd_ground *ground) { return ground->blocks.count; }

/* Keeping */

static bool is_open_above(const yd_ground *ground, const yd_sent_block *block) {
    for (int column = 0; column < YD_BLOCK_WIDTH * YD_BLOCK_WIDTH; column++) {
        yd_node_position top = {{column % YD_BLOCK_WIDTH, -1, column / YD_BLOCK_WIDTH}};
        yd_node node = yd_sent_block_node(block, yd_node_number(top));
        if ((node.param1 & 15) == 15 && yd_nodes_get(ground->nodes, node.id)->stores_light) {
            return true;
        }
    }
    return false;
}

/* `packed` is the frame of `plain`. */
static void keep(yd_ground *ground, held_block *block, const yd_sent_block *plain,
                 yd_string packed) {
    assert(packed.length > 0);
    ground->bytes += packed.length - block->packed_size;
    block->packed =
        memcpy(yd_must(realloc(block->packed, packed.length)), packed.text, packed.length);
    block->packed_size = packed.length;
    block->changed = false;
    yd_block_batch_add(&ground->batch, block->position, is_open_above(ground, plain), packed);
}

void yd_ground_receive(yd_ground *ground, yd_reader *fields) {
    yd_block_position position;
    yd_read_place(fields, position.at);
    const char *frame = (const char *)fields->next;
    if (!yd_block_is_in_world(position) ||
        !yd_sent_block_unpack(&ground->packer, fields, &ground->arriving)) {
        fields->failed = true;
        return;
    }
    held_block *block = yd_table_get(&ground->blocks, yd_block_table_key(position));
    if (!block) {
        block = YD_NEW(held_block, 1);
        block->position = position;
        ground->bytes += sizeof *block;
        yd_table_put(&ground->blocks, yd_block_table_key(position), block);
    }
    if (block->open.plain.items) {
        block->open.plain.count = 0;
        yd_write_text(&block->open.plain, yd_string_of_bytes(&ground->arriving.plain));
    }
    keep(ground, block, &ground->arriving,
         (yd_string){frame, (size_t)((const char *)fields->next - frame)});
    YD_PUSH(ground->arrived, position);
}

/* Nodes */

static held_block *open_block_around(yd_ground *ground, yd_node_position place) {
    yd_block_position position = yd_block_around(place);
    if (ground->last_read &&
        memcmp(&ground->last_read->position, &position, sizeof position) == 0) {
        return ground->last_read;
    }
    held_block *block = yd_block_is_in_world(position)
                            ? yd_table_get(&ground->blocks, yd_block_table_key(position))
                            : nullptr;
    if (block && !block->open.plain.items) {
        yd_reader frame = yd_reader_over(block->packed, block->packed_size);
        yd_sent_block_unpack(&ground->packer, &frame, &block->open); /* as it did on arrival */
        YD_PUSH(ground->opened, block);
    }
    ground->last_read = block;
    return block;
}

yd_node yd_ground_node(yd_ground *ground, yd_node_position place) {
    const held_block *block = open_block_around(ground, place);
    return block ? yd_sent_block_node(&block->open, yd_node_number(place))
                 : (yd_node){.id = YD_IGNORE_ID};
}

const yd_node_def *yd_ground_def(yd_ground *ground, yd_node_position place) {
    return yd_nodes_get(ground->nodes, yd_ground_node(ground, place).id);
}

void yd_ground_set_node(yd_ground *ground, yd_node_position place, yd_node node) {
    held_block *block = open_block_around(ground, place);
    if (block) {
        yd_sent_block_set_node(&block->open, yd_node_number(place), node);
        block->changed = true;
    }
}

yd_string yd_ground_metadata(yd_ground *ground, yd_node_position place) {
    const held_block *block = open_block_around(ground, place);
    return block ? yd_sent_block_metadata(&block->open, yd_node_number(place)) : yd_string_of("");
}

void yd_ground_set_metadata(yd_ground *ground, yd_node_position place, yd_string record) {
    held_block *block = open_block_around(ground, place);
    if (block) {
        block->changed |= yd_sent_block_set_metadata(&block->open, yd_node_number(place), record);
    }
}

bool yd_ground_is_underground(yd_ground *ground, yd_node_position place) {
    const held_block *block = open_block_around(ground, place);
    return !block || yd_sent_block_flags(&block->open) & YD_BLOCK_UNDERGROUND;
}

static unsigned joins_of(yd_ground *ground, yd_node_position place, yd_node node) {
    unsigned joins = 0;
    for (int step = 0; step < YD_JOINS; step++) {
        yd_node_position beside = place;
        for (int axis = 0; axis < 3; axis++) {
            beside.at[axis] += yd_join_steps[step][axis];
        }
        bool joined = yd_node_joins(ground->nodes, node, yd_ground_node(ground, beside), step);
        joins |= (unsigned)joined << step;
    }
    return joins;
}

void yd_ground_boxes(yd_ground *ground, yd_node_position place, yd_box_use use, yd_cuboids *boxes) {
    yd_node node = yd_ground_node(ground, place);
    const yd_node_def *def = yd_nodes_get(ground->nodes, node.id);
    size_t first = boxes->count;
    yd_node_boxes(def, node.param2, yd_node_can_join(def) ? joins_of(ground, place, node) : 0, use,
                  boxes);
    const double centre[3] = {place.at[0], place.at[1], place.at[2]};
    for (size_t i = first; i < boxes->count; i++) {
        boxes->items[i] = yd_cuboid_moved(boxes->items[i], centre);
    }
}

/* Settling */

static void pack_changes(yd_ground *ground) {
    yd_bytes frame = {};
    for (size_t i = 0; i < ground->opened.count; i++) {
        held_block *block = ground->opened.items[i];
        if (block->changed) {
            frame.count = 0;
            yd_sent_block_pack(&ground->packer, &block->open, &frame);
            keep(ground, block, &block->open, yd_string_of_bytes(&frame));
        }
    }
    free(frame.items);
}

static void close_blocks(yd_ground *ground) {
    for (size_t i = 0; i < ground->opened.count; i++) {
        free(ground->opened.items[i]->open.plain.items);
        ground->opened.items[i]->open = (yd_sent_block){};
    }
    ground->opened.count = 0;
    ground->last_read = nullptr;
}

static int blocks_between(yd_block_position a, yd_block_position b) {
    int farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        farthest = yd_max(farthest, abs(a.at[axis] - b.at[axis]));
    }
    return farthest;
}

/* Keeps the nearest blocks, as many as fill half of the budget. */
static void let_go_of_far_blocks(yd_ground *ground) {
    enum { FARTHEST = 255 };
    size_t bytes_at[FARTHEST + 1] = {};
    yd_table_entry *entries = ground->blocks.entries;
    for (size_t i = 0; i < ground->blocks.capacity; i++) {
        const held_block *block = entries[i].value;
        if (block) {
            int distance = yd_min(blocks_between(block->position, ground->player), FARTHEST);
            bytes_at[distance] += sizeof *block + block->packed_size;
        }
    }
    int first_gone = FARTHEST + 1;
    while (first_gone > NEAR_BLOCKS + 1 && ground->bytes > ground->budget_bytes / 2) {
        ground->bytes -= bytes_at[--first_gone];
    }
    for (size_t i = 0; i < ground->blocks.capacity; i++) {
        held_block *block = entries[i].value;
        if (block && blocks_between(block->position, ground->player) >= first_gone) {
            destroy_block(block);
            entries[i].value = nullptr;
        }
    }
}

/* Empties `places`. */
static void say_places(yd_outbox *outbox, yd_client_opcode opcode, block_positions *places) {
    while (places->count > 0) {
        size_t count = places->count < PLACES_PER_MESSAGE ? places->count : PLACES_PER_MESSAGE;
        yd_bytes *message = yd_say(outbox, opcode);
        yd_write_u8(message, count);
        for (; count > 0; count--) {
            yd_write_place(message, places->items[--places->count].at);
        }
    }
}

static void recall_near_blocks(yd_ground *ground, yd_outbox *outbox) {
    enum { WIDTH = 2 * NEAR_BLOCKS + 1 };
    block_positions wanted = {};
    for (int i = 0; i < WIDTH * WIDTH * WIDTH; i++) {
        yd_block_position position = ground->player;
        position.at[0] += i % WIDTH - NEAR_BLOCKS;
        position.at[1] += i / WIDTH % WIDTH - NEAR_BLOCKS;
        position.at[2] += i / WIDTH / WIDTH - NEAR_BLOCKS;
        if (yd_block_is_in_world(position) &&
            yd_table_has(&ground->blocks, yd_block_table_key(position)) &&
            !yd_table_get(&ground->blocks, yd_block_table_key(position))) {
            yd_table_remove(&ground->blocks, yd_block_table_key(position));
            YD_PUSH(wanted, position);
        }
    }
    say_places(outbox, YD_SAY_BLOCKS_DROPPED, &wanted);
    free(wanted.items);
}

void yd_ground_settle(yd_ground *ground, yd_node_position player, yd_outbox *outbox) {
    pack_changes(ground);
    say_places(outbox, YD_SAY_BLOCKS_RECEIVED, &ground->arrived);
    if (blocks_between(ground->player, yd_block_around(player)) > 0) {
        ground->player = yd_block_around(player);
        recall_near_blocks(ground, outbox);
    }
    bool over_budget = ground->bytes > ground->budget_bytes;
    if (over_budget || ground->opened.count > MAX_OPEN_BLOCKS) {
        close_blocks(ground);
    }
    if (over_budget) {
        let_go_of_far_blocks(ground);
    }
}
