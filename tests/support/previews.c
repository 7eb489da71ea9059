#include "support/previews.h"

#include "luanti/map.h"
#include "luanti/mapblock.h"
#include "sources/prediction.h"
#include "support/bakes.h"

typedef struct comparison {
    yd_names *names;
    yd_prediction *prediction;
    yd_block_decoder *decoder;
    yd_patch patch;
    pair_visitor *visit;
    void *context;
} comparison;

static void find_predicted(const comparison *work, const yd_section *section,
                           test_node_pair *pair) {
    int cell = yd_cell_around(pair->at, 0);
    yd_material material = yd_material_of_node(yd_section_cell(section, cell));
    pair->predicted =
        material ? yd_names_text(work->names, yd_material_name(material)) : yd_string_of("air");
    pair->predicted_param2 = yd_material_param2(material);
    pair->predicted_light = *yd_section_lights(section, cell) & YD_SUNLIGHT;
}

static void compare_block(void *context, yd_block_position position, const void *data,
                          size_t size) {
    comparison *work = context;
    yd_mapblock block;
    assert_true(yd_block_decode(work->decoder, data, size, &block));
    int first[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = position.at[axis] * YD_BLOCK_WIDTH;
    }
    const yd_recipe *recipe = yd_prediction_recipe(work->prediction);
    const yd_land *land = yd_prediction_land(work->prediction);
    land->sample(land->context, (yd_columns){first[0], first[2], 1, YD_BLOCK_WIDTH}, &work->patch);
    const yd_section *section =
        yd_predictor_section(yd_prediction_predictor(work->prediction), yd_key_of_node(first, 0));
    assert_non_null(section);
    for (int node = 0; block.generated && node < YD_BLOCK_NODES; node++) {
        int x = node % YD_BLOCK_WIDTH;
        int y = node / YD_BLOCK_WIDTH % YD_BLOCK_WIDTH;
        int z = node / YD_BLOCK_WIDTH / YD_BLOCK_WIDTH;
        test_node_pair pair = {
            .at = {first[0] + x, first[1] + y, first[2] + z},
            .depth = column_in(recipe, &work->patch, z * YD_BLOCK_WIDTH + x).ground - first[1] - y,
            .real = block.names[block.nodes[node]],
            .real_param2 = block.param2[node],
            .real_light = block.param1[node] & YD_SUNLIGHT,
        };
        find_predicted(work, section, &pair);
        work->visit(work->context, &pair);
    }
    yd_section_release(section);
}

void visit_pairs(const char *world, yd_block_position first, const int widths[3],
                 pair_visitor *visit, void *context) {
    comparison work = {.names = yd_names_create(),
                       .decoder = yd_block_decoder_create(),
                       .visit = visit,
                       .context = context};
    yd_error error;
    char *recipe_path = yd_format("%s/%s", world, YD_SERVED_RECIPE);
    yd_prediction_desc desc = {.names = work.names, .budget_bytes = 128 * YD_MIB};
    assert_ok(desc.recipe = yd_recipe_load(recipe_path, &error), error);
    assert_ok(desc.bake = yd_bake_open(world, &(yd_bake_desc){}, &error), error);
    assert_ok(work.prediction = yd_prediction_open(&desc, &error), error);

    char *map_path = yd_format("%s/map.sqlite", world);
    yd_map *map = yd_map_open_file(map_path);
    yd_map_reader *reader = yd_map_reader_open(map);
    assert_ok(yd_map_read_box(reader, first, widths, compare_block, &work, &error), error);

    yd_map_reader_close(reader);
    yd_map_close(map);
    free(map_path);
    free(recipe_path);
    yd_patch_destroy(&work.patch);
    yd_block_decoder_destroy(work.decoder);
    yd_prediction_close(work.prediction);
    yd_names_destroy(work.names);
}
