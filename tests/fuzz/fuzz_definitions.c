/* What a game says of itself: nodes, items, the file that keeps those, forms and inventories. */
#include "fuzz/fuzz.h"

#include "looks/drawtypes.h"
#include "luanti/markup.h"
#include "luanti/node_boxes.h"
#include "play/keepsake.h"
#include "support/recorded.h"

#include <xxhash.h>

/* The fields of the recording's first message of that kind. */
static yd_reader recorded(int opcode) {
    const yd_string *message = messages_of_recording()->items;
    while (opcode_of(*message) != opcode) {
        message++;
    }
    return yd_reader_over(message->text + 2, message->length - 2);
}

static yd_bytes recorded_definitions(int opcode) {
    yd_reader fields = recorded(opcode);
    yd_reader packed = yd_reader_of(yd_read_long_string(&fields));
    yd_packer packer = {};
    yd_bytes plain = {};
    yd_unpack(&packer, YD_ZSTD, &packed, &plain);
    yd_packer_destroy(&packer);
    return plain;
}

/* One node to a seed, which the target wraps up again, since a change of length spoils the rest. */
static void sow_nodes(void) {
    yd_bytes plain = recorded_definitions(YD_GOT_NODE_DEFINITIONS);
    yd_reader all = yd_reader_of(yd_string_of_bytes(&plain));
    yd_read_bytes(&all, 1 + 2 + 4);
    while (yd_reader_has_more(&all)) {
        yd_read_u16(&all);
        seed(yd_read_string(&all));
    }
    free(plain.items);
}

static void draw(const yd_nodes *nodes, uint8_t param2) {
    const yd_node_def *def = yd_nodes_get(nodes, 0);
    yd_surroundings node = {.nodes = nodes};
    for (int i = 0; i < 27; i++) {
        bool is_same = i == 13 || param2 >> i % 7 & 1;
        node.around[i / 9][i / 3 % 3][i % 3] =
            (yd_placed_node){is_same ? def : yd_nodes_get(nodes, YD_AIR_ID), param2};
    }
    yd_facets facets = {};
    yd_draw_node(&node, &facets);
    free(facets.items);
    yd_cuboids boxes = {};
    yd_node_boxes(def, param2, param2 % 64, YD_FOR_COLLISION, &boxes);
    yd_node_boxes(def, param2, param2 % 64, YD_FOR_SELECTION, &boxes);
    free(boxes.items);
    yd_node_joins(nodes, (yd_node){.param2 = param2}, (yd_node){.param2 = param2}, param2 % 6);
    yd_node_rating(def, "cracky");
}

/* Its last byte is also the param2 that it is drawn with. */
static void parse_node(yd_string input) {
    if (input.length == 0 || input.length > UINT16_MAX) {
        return;
    }
    yd_bytes plain = {};
    yd_bytes_append(&plain, "\1\0\1", 3);
    yd_write_u32(&plain, 4 + input.length);
    yd_write_u16(&plain, 0);
    yd_write_string(&plain, input);
    yd_nodes *nodes = yd_nodes_read(copy_of(yd_string_of_bytes(&plain)));
    if (nodes) {
        draw(nodes, (uint8_t)input.text[input.length - 1]);
    }
    yd_nodes_destroy(nodes);
    free(plain.items);
}

static const char GROUPS[] = "\0\2\0\6cracky\0\2\0\5level\0\1";

static void sow_items(void) { seed_bytes(recorded_definitions(YD_GOT_ITEM_DEFINITIONS)); }

static void parse_items(yd_string input) {
    int protocol = input.length % 4 ? RECORDED_PROTOCOL : YD_OLDEST_PROTOCOL;
    yd_items *items = yd_items_read(copy_of(input), protocol);
    if (items) {
        touch(yd_items_aliases(items));
        yd_dig_time_s(yd_items_get(items, yd_string_of("yard:pick"))->tool,
                      yd_reader_over(GROUPS, sizeof GROUPS - 1));
    }
    yd_items_destroy(items);
}

static void sow_tools(void) {
    seed_text("{\"groupcaps\": {\"cracky\": {\"maxlevel\": 3, \"times\": [null, 2.0, 1.5]}}}");
}

static void parse_tool(yd_string input) {
    yd_dig_time_from_json_s(input, yd_reader_over(GROUPS, sizeof GROUPS - 1));
}

static void sow_assets(void) {
    yd_game *game = replay_game(SIZE_MAX);
    const char *path = scratch_path("assets");
    yd_assets_destroy(yd_keep_assets(game, path, nullptr, &ignored));
    yd_bytes file = load_file(path);
    file.count -= sizeof(uint64_t);
    yd_write_string(&file, yd_string_of("a.png"));
    yd_write_long_string(&file, yd_string_of("a picture"));
    seed_bytes(file);
    yd_game_destroy(game);
}

static void parse_assets(yd_string input) {
    yd_bytes file = copy_of(input);
    yd_write_u64(&file, XXH3_64bits(input.text, input.length));
    yd_assets *assets = yd_assets_open(as_file("assets", yd_string_of_bytes(&file)), nullptr);
    if (assets) {
        yd_assets_node(assets, yd_string_of("mapgen_stone"));
        yd_finder finder = yd_assets_finder(assets);
        finder.load(finder.context, yd_string_of("a.png"), &file);
    }
    yd_assets_destroy(assets);
    free(file.items);
}

static void sow_forms(void) { for_literals("test_forms.c", "[", seed_text); }

static void parse_form(yd_string input) {
    static const char metadata[] = "\0\0\0\1\0\1a\0\0\0\2hi\0";
    yd_form form = yd_form_parse(input, (yd_string){metadata, sizeof metadata - 1});
    yd_bytes answer = {};
    assert(isfinite(form.width) && isfinite(form.height));
    for (size_t i = 0; i < form.widgets.count && i < 8; i++) {
        yd_widget *widget = &form.widgets.items[i];
        assert(isfinite(widget->x + widget->y + widget->width + widget->height));
        if (widget->kind == YD_CHOICE) {
            yd_widget_choose_next(widget);
        }
        yd_form_write_answer(&form, widget, &answer);
    }
    free(answer.items);
    yd_form_destroy(&form);
}

static void sow_markup(void) { for_literals("test_messages.c", "\xC2", seed_text); }

static void parse_markup(yd_string input) {
    free(yd_plain_text(input));
    yd_bytes wide = {};
    yd_write_wide_string(&wide, input);
    free(wide.items);
    free(yd_read_wide_string((yd_reader[]){yd_reader_of(input)}));
}

static void sow_inventory(void) {
    yd_reader fields = recorded(YD_GOT_INVENTORY);
    add_part(yd_read_long_string(&fields));
    seed_text("List main 2\nKeep\nItem \"a:b\" 2 3 \"\\u0001color\\u0002red\\u0003\"\n"
              "EndInventoryList\nKeepList hand\nEndInventory\n");
}

static void parse_inventory(yd_string input) {
    yd_inventory inventory = {};
    yd_reader parts = yd_reader_of(input);
    while (yd_reader_has_more(&parts) && yd_inventory_update(&inventory, next_part(&parts))) {
        for (int slot = 0; slot < inventory.main_slots; slot++) {
            touch(yd_item_stack_value(&inventory.main[slot], "color"));
        }
    }
    yd_inventory_destroy(&inventory);
}

const fuzz_parser fuzz_parsers[] = {
    {"node", sow_nodes, parse_node},
    {"items", sow_items, parse_items},
    {"tool", sow_tools, parse_tool},
    {"assets", sow_assets, parse_assets},
    {"form", sow_forms, parse_form},
    {"markup", sow_markup, parse_markup},
    {"inventory", sow_inventory, parse_inventory},
    {},
};
