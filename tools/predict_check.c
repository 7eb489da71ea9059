/* Judges a prediction against the world that the engine really generated.
 *
 *     predict-check WORLD [--list]
 *
 * Prints JSON, with shares in percent. With --list, each difference goes to standard error.
 * Both sides are read by the same rules, from nodes: the world's, and the predictor's at level 0.
 *
 *     ground   a column's highest solid node that is not a decoration's or dust. So it may be a
 *              seabed, an overhang, or the floor of a cave that is open to the sky
 *     trunk    four nodes of a tree's wood, one on another, whose lowest is within a node of the
 *              ground. It is in the right place if the other side has one of the same wood in the
 *              same column. Branches and roots, which the engine leaves to chance, are not trunks
 *
 * A column is judged from the top of its highest generated mapblock, down to the first that is
 * missing. It is left out unless the world's ground lies in between. */
#include "base/numbers.h"
#include "base/table.h"
#include "luanti/map.h"
#include "luanti/mapblock.h"
#include "luanti/world.h"
#include "sources/classes.h"
#include "sources/game_facts.h"
#include "sources/prediction.h"

#include <stdio.h>

enum { WIDTH = YD_BLOCK_WIDTH, TRUNK_NODES = 4, NO_GROUND = INT32_MIN };

typedef enum role { UNSEEN, OTHER, GROUND, WOOD } role;

typedef struct tally {
    long columns, within_one, exact, same_node;
    long real_trunks, predicted_trunks, matched_trunks;
} tally;

/* The names of a column of mapblocks, along x, then z, and then down from `top`. */
typedef struct tower {
    int x, z; /* in mapblocks */
    int top, height;
    int sky;                  /* from here up there is only air, so nothing is filled in */
    YD_ARRAY(uint16_t) names; /* 0 may stand for air */
} tower;

typedef struct judge {
    yd_names *names;
    yd_assets *assets;
    yd_prediction *prediction;
    yd_block_decoder *decoder;
    yd_table extents; /* of each column of mapblocks */
    tower real, predicted;
    bool is_generated[2 * YD_BLOCK_REACH]; /* for each of the real tower's mapblocks */
    uint8_t roles[YD_MAX_NAMES + 1];
    bool lists;
    tally found;
} judge;

typedef struct extent {
    yd_block_position lowest;
    int highest;
} extent;

/* Roles */

static void set_role(judge *judging, yd_node_id id, role part) {
    const yd_recipe_node *node = &yd_prediction_recipe(judging->prediction)->nodes.items[id];
    bool is_solid = yd_class_of(judging->assets, yd_string_of(node->name)) >= YD_CAP;
    uint16_t name = yd_names_intern(judging->names, yd_string_of(node->name));
    judging->roles[name] = (uint8_t)(is_solid ? part : OTHER);
}

static void cast_roles(judge *judging) {
    const yd_recipe *recipe = yd_prediction_recipe(judging->prediction);
    for (size_t i = 0; i < recipe->nodes.count; i++) {
        set_role(judging, (yd_node_id)i, recipe->nodes.items[i].is_of_tree ? WOOD : OTHER);
    }
    for (size_t i = 0; i < recipe->biomes.count; i++) {
        const yd_biome *biome = &recipe->biomes.items[i];
        const yd_node_id layers[] = {biome->top,       biome->filler, biome->stone,
                                     biome->water_top, biome->water,  biome->riverbed};
        for (size_t layer = 0; layer < YD_COUNT(layers); layer++) {
            set_role(judging, layers[layer], GROUND);
        }
    }
}

/* What the recipe does not name, such as an ore, is ground if it is solid. */
static role role_of(judge *judging, uint16_t name) {
    if (judging->roles[name] == UNSEEN) {
        bool is_solid =
            name && yd_class_of(judging->assets, yd_names_text(judging->names, name)) == YD_SOLID;
        judging->roles[name] = is_solid ? GROUND : OTHER;
    }
    return judging->roles[name];
}

/* Reading both sides */

static uint16_t *name_at(const tower *nodes, int column, int y) {
    return &nodes->names.items[(nodes->top - y) * WIDTH * WIDTH + column];
}

static void clear_tower(tower *nodes, const extent *blocks) {
    nodes->x = blocks->lowest.at[YD_X];
    nodes->z = blocks->lowest.at[YD_Z];
    nodes->top = blocks->highest * WIDTH + WIDTH - 1;
    nodes->height = (blocks->highest - blocks->lowest.at[YD_Y] + 1) * WIDTH;
    nodes->sky = nodes->top + 1 - nodes->height;
    size_t count = (size_t)nodes->height * WIDTH * WIDTH;
    memset(YD_RESERVE(nodes->names, count), 0, count * sizeof(uint16_t));
}

static void note_block(void *context, yd_block_position position, const void *, size_t) {
    yd_table *extents = context;
    uint64_t key = yd_block_table_key((yd_block_position){{position.at[0], 0, position.at[2]}});
    extent *blocks = yd_table_get(extents, key);
    if (!blocks) {
        blocks = YD_NEW(extent, 1);
        *blocks = (extent){position, position.at[YD_Y]};
        yd_table_put(extents, key, blocks);
    }
    blocks->lowest.at[YD_Y] = yd_min(blocks->lowest.at[YD_Y], position.at[YD_Y]);
    blocks->highest = yd_max(blocks->highest, position.at[YD_Y]);
}

static void read_block(void *context, yd_block_position position, const void *data, size_t size) {
    judge *judging = context;
    yd_mapblock block;
    if (!yd_block_decode(judging->decoder, data, size, &block) || !block.generated) {
        return;
    }
    int bottom = position.at[YD_Y] * WIDTH;
    judging->is_generated[position.at[YD_Y] + YD_BLOCK_REACH] = true;
    if (block.name_count == 1 && yd_string_is(block.names[0], "air")) {
        return;
    }
    judging->real.sky = yd_max(judging->real.sky, bottom + WIDTH);
    uint16_t *names = YD_NEW(uint16_t, (size_t)block.name_count);
    for (int i = 0; i < block.name_count; i++) {
        names[i] = yd_names_intern(judging->names, block.names[i]);
    }
    for (int node = 0; node < YD_BLOCK_NODES; node++) {
        int y = bottom + node / WIDTH % WIDTH;
        int column = node / (WIDTH * WIDTH) * WIDTH + node % WIDTH;
        *name_at(&judging->real, column, y) = names[block.nodes[node]];
    }
    free(names);
}

static void read_predicted(judge *judging, int bottom) {
    tower *nodes = &judging->predicted;
    int first[3] = {nodes->x * WIDTH, bottom, nodes->z * WIDTH};
    const yd_section *section = yd_predictor_section(yd_prediction_predictor(judging->prediction),
                                                     yd_key_of_node(first, 0));
    constexpr int WITHIN = YD_SECTION_WIDTH - 1;
    bool is_empty = !section || (yd_section_is_uniform(section) &&
                                 !yd_material_of_node(yd_section_cell(section, 0)));
    for (int y = bottom; !is_empty && y < bottom + WIDTH; y++) {
        nodes->sky = yd_max(nodes->sky, y + 1);
        for (int column = 0; column < WIDTH * WIDTH; column++) {
            int cell = yd_cell_at((first[YD_X] & WITHIN) + column % WIDTH, y & WITHIN,
                                  (first[YD_Z] & WITHIN) + column / WIDTH);
            yd_material material = yd_material_of_node(yd_section_cell(section, cell));
            *name_at(nodes, column, y) = yd_material_name(material);
        }
    }
    yd_section_release(section);
}

/* Judging */

typedef struct reading {
    int ground_y;
    uint16_t ground, trunk; /* their names, or 0 */
} reading;

static reading read_column(judge *judging, const tower *nodes, int column, int top, int bottom) {
    int y = yd_min(top, nodes->sky - 1);
    while (y >= bottom && role_of(judging, *name_at(nodes, column, y)) != GROUND) {
        y--;
    }
    if (y < bottom) {
        return (reading){.ground_y = NO_GROUND};
    }
    reading seen = {y, *name_at(nodes, column, y), 0};
    int wood = 0;
    for (int up = y + 1; up <= yd_min(y + 1 + TRUNK_NODES, top) && !seen.trunk; up++) {
        uint16_t name = *name_at(nodes, column, up);
        wood = role_of(judging, name) == WOOD ? wood + 1 : 0;
        seen.trunk = wood == TRUNK_NODES ? name : 0;
    }
    return seen;
}

static const char *text_of(const judge *judging, uint16_t name) {
    return name ? yd_names_text(judging->names, name).text : "-";
}

static void judge_column(judge *judging, int column, int top, int bottom) {
    reading real = read_column(judging, &judging->real, column, top, bottom);
    if (real.ground_y == NO_GROUND || real.ground_y == top) {
        return;
    }
    reading predicted = read_column(judging, &judging->predicted, column, top, bottom);
    tally *found = &judging->found;
    found->columns++;
    found->within_one += predicted.ground && abs(real.ground_y - predicted.ground_y) <= 1;
    found->exact += real.ground_y == predicted.ground_y;
    found->same_node += real.ground == predicted.ground;
    found->real_trunks += real.trunk != 0;
    found->predicted_trunks += predicted.trunk != 0;
    found->matched_trunks += real.trunk && real.trunk == predicted.trunk;
    if (judging->lists && memcmp(&real, &predicted, sizeof real) != 0) {
        yd_log("%d %d: real %d %s %s, predicted %d %s %s", judging->real.x * WIDTH + column % WIDTH,
               judging->real.z * WIDTH + column / WIDTH, real.ground_y,
               text_of(judging, real.ground), text_of(judging, real.trunk), predicted.ground_y,
               text_of(judging, predicted.ground), text_of(judging, predicted.trunk));
    }
}

static void judge_tower(judge *judging) {
    int block = YD_COUNT(judging->is_generated) - 1;
    while (block >= 0 && !judging->is_generated[block]) {
        block--;
    }
    int top = (block + 1 - YD_BLOCK_REACH) * WIDTH - 1;
    int bottom = top + 1;
    for (; block >= 0 && judging->is_generated[block]; block--) {
        bottom -= WIDTH;
        read_predicted(judging, bottom);
    }
    memset(judging->is_generated, false, sizeof judging->is_generated);
    for (int column = 0; column < WIDTH * WIDTH; column++) {
        judge_column(judging, column, top, bottom);
    }
}

static bool judge_map(judge *judging, yd_map *map, yd_error *error) {
    yd_map_reader *reader = yd_map_reader_open(map);
    bool ok = yd_map_list(reader, note_block, &judging->extents, error);
    for (size_t i = 0; ok && i < judging->extents.capacity; i++) {
        const yd_table_entry *entry = &judging->extents.entries[i];
        if (entry->key) {
            const extent *blocks = entry->value;
            clear_tower(&judging->real, blocks);
            clear_tower(&judging->predicted, blocks);
            int widths[3] = {1, judging->real.height / WIDTH, 1};
            ok = yd_map_read_box(reader, blocks->lowest, widths, read_block, judging, error);
            judge_tower(judging);
        }
    }
    yd_map_reader_close(reader);
    return ok;
}

static double percent(long part, long whole) {
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void print_tally(const tally *found) {
    printf("{\"columns\": %ld, \"ground_within_one\": %.3f, \"ground_exact\": %.3f, "
           "\"ground_same_node\": %.3f, \"trunks\": %ld, \"real_trunks_predicted\": %.2f, "
           "\"predicted_trunks_real\": %.2f}\n",
           found->columns, percent(found->within_one, found->columns),
           percent(found->exact, found->columns), percent(found->same_node, found->columns),
           found->real_trunks, percent(found->matched_trunks, found->real_trunks),
           percent(found->matched_trunks, found->predicted_trunks));
}

static bool open_prediction(judge *judging, const yd_world *world, yd_error *error) {
    yd_game_facts_desc wanted = {world->folder, world, .wants_assets = true, .wants_recipe = true};
    yd_game_facts facts;
    if (!yd_game_facts_find(&wanted, &facts, error)) {
        return false;
    }
    judging->assets = facts.assets;
    yd_prediction_desc desc = {.recipe = facts.recipe,
                               .assets = facts.assets,
                               .names = judging->names,
                               .budget_bytes = 1024 * YD_MIB};
    if (yd_bake_kind_of(world->folder) == YD_BAKE_WORLD) {
        desc.bake = yd_bake_open(world->folder, &(yd_bake_desc){}, error);
        if (!desc.bake) {
            yd_recipe_destroy(desc.recipe);
            return false;
        }
    }
    judging->prediction = yd_prediction_open(&desc, error);
    return judging->prediction != nullptr;
}

static bool judge_world(judge *judging, const char *path, yd_error *error) {
    yd_world world;
    bool ok = yd_world_find(path, &world, error) && open_prediction(judging, &world, error);
    if (ok) {
        cast_roles(judging);
        yd_map *map = yd_map_open(&world, nullptr, error);
        ok = map && judge_map(judging, map, error);
        yd_map_close(map);
    }
    yd_world_destroy(&world);
    return ok;
}

int main(int count, char **arguments) {
    static judge judging;
    judging.lists = count == 3 && strcmp(arguments[2], "--list") == 0;
    if (count != 2 + judging.lists) {
        fputs("usage: predict-check WORLD [--list]\n", stderr);
        return 2;
    }
    judging.names = yd_names_create();
    judging.decoder = yd_block_decoder_create();
    yd_error error;
    bool ok = judge_world(&judging, arguments[1], &error);
    if (ok) {
        print_tally(&judging.found);
    } else {
        yd_log("%s", error.message);
    }
    yd_prediction_close(judging.prediction);
    yd_assets_destroy(judging.assets);
    yd_block_decoder_destroy(judging.decoder);
    yd_names_destroy(judging.names);
    yd_table_free_values(&judging.extents);
    free(judging.real.names.items);
    free(judging.predicted.names.items);
    return ok ? 0 : 1;
}
