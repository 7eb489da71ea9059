/* ITEMDEF is u8 0, u16 count of string entries, then aliases. An entry's fields are those of
 * ItemDefinition::serialize in Luanti's src/itemdef.cpp. A tool's capabilities are
 *
 *     u8 version, f32, s16, u32 count of
 *         string group, s16 uses, s16 highest level, u32 count of (s16 rating, f32 seconds) */
#include "luanti/items.h"

#include "base/table.h"
#include "luanti/nodes.h"

#include <jansson.h>

enum { ENTRY_VERSION = 6, FIRST_PROTOCOL_WITH_ANIMATED_IMAGES = 51 };

struct yd_items {
    yd_bytes plain;
    yd_table by_name; /* by a hash of the name */
    yd_string aliases;
};

static yd_string read_image(yd_reader *reader, int protocol) {
    yd_string image = yd_read_string(reader);
    if (protocol >= FIRST_PROTOCOL_WITH_ANIMATED_IMAGES) {
        yd_read_animation(reader);
    }
    return image;
}

static bool read_entry(yd_reader reader, int protocol, yd_item_def *def) {
    reader.failed = yd_read_u8(&reader) < ENTRY_VERSION;
    yd_read_u8(&reader); /* its kind */
    def->name = yd_read_string(&reader);
    def->description = yd_read_string(&reader);
    def->image = read_image(&reader, protocol);
    read_image(&reader, protocol);     /* when wielded */
    yd_read_bytes(&reader, 3 * 4 + 2); /* its scale then; how many stack */
    def->usable = yd_read_u8(&reader);
    def->points_at_liquids = yd_read_u8(&reader);
    def->tool = yd_read_string(&reader);
    yd_read_groups(&reader);
    def->placed = yd_read_string(&reader);
    yd_skip_sound(&reader);
    yd_skip_sound(&reader);
    def->range = yd_read_f32(&reader);
    return !reader.failed;
}

static yd_string read_aliases(yd_reader *reader) {
    int count = yd_read_u16(reader);
    yd_reader start = *reader;
    for (int i = 0; i < 2 * count; i++) {
        yd_read_string(reader);
    }
    return yd_read_text(&start, start.left - reader->left);
}

yd_items *yd_items_read(yd_bytes plain, int protocol) {
    yd_items *items = YD_NEW(yd_items, 1);
    items->plain = plain;
    yd_reader reader = yd_reader_of(yd_string_of_bytes(&plain));
    yd_expect_u8(&reader, 0);
    for (int left = yd_read_u16(&reader); left > 0 && !reader.failed; left--) {
        yd_item_def def = {};
        if (read_entry(yd_reader_of(yd_read_string(&reader)), protocol, &def)) {
            free(yd_table_get(&items->by_name, yd_key_of_text(def.name)));
            yd_table_put(&items->by_name, yd_key_of_text(def.name),
                         memcpy(YD_NEW(yd_item_def, 1), &def, sizeof def));
        } else {
            reader.failed = true;
        }
    }
    items->aliases = read_aliases(&reader);
    if (reader.failed) {
        yd_items_destroy(items);
        return nullptr;
    }
    return items;
}

void yd_items_destroy(yd_items *items) {
    if (items) {
        yd_table_free_values(&items->by_name);
        free(items->plain.items);
        free(items);
    }
}

const yd_item_def *yd_items_get(const yd_items *items, yd_string name) {
    static const yd_item_def unknown = {{"", 0}, {"", 0}, {"", 0}, {"", 0}, {"", 0}, .range = -1};
    const yd_item_def *def = yd_table_get(&items->by_name, yd_key_of_text(name));
    return def ? def : &unknown;
}

yd_string yd_items_aliases(const yd_items *items) { return items->aliases; }

/* Digging */

/* The best time so far, over a tool's groups. */
typedef struct digging {
    yd_reader node_groups;
    double seconds;
    bool names_immediate;
} digging;

/* Returns the node's rating in that group. */
static int begin_group(digging *dig, yd_string group) {
    dig->names_immediate |= yd_string_is(group, "dig_immediate");
    return yd_group_rating(dig->node_groups, group);
}

static void offer(digging *dig, double seconds, double highest_level) {
    double spare_levels = highest_level - yd_group_rating(dig->node_groups, yd_string_of("level"));
    if (spare_levels >= 0) {
        dig->seconds = fmin(dig->seconds, seconds / fmax(spare_levels, 1));
    }
}

static double conclude(const digging *dig) {
    int immediate = yd_group_rating(dig->node_groups, yd_string_of("dig_immediate"));
    if (!dig->names_immediate && (immediate == 2 || immediate == 3)) {
        return immediate == 2 ? 0.5 : 0;
    }
    return dig->seconds;
}

double yd_dig_time_s(yd_string tool, yd_reader node_groups) {
    digging dig = {.node_groups = node_groups, .seconds = INFINITY};
    yd_reader reader = yd_reader_of(tool);
    yd_read_bytes(&reader, 1 + 4 + 2);
    for (uint32_t groups = yd_read_u32(&reader); groups > 0 && !reader.failed; groups--) {
        int rating = begin_group(&dig, yd_read_string(&reader));
        yd_read_s16(&reader);
        int highest_level = yd_read_s16(&reader);
        for (uint32_t times = yd_read_u32(&reader); times > 0 && !reader.failed; times--) {
            bool applies = yd_read_s16(&reader) == rating;
            float seconds = yd_read_f32(&reader);
            if (applies && !reader.failed) {
                offer(&dig, seconds, highest_level);
            }
        }
    }
    return conclude(&dig);
}

double yd_dig_time_from_json_s(yd_string tool, yd_reader node_groups) {
    digging dig = {.node_groups = node_groups, .seconds = INFINITY};
    json_t *root = json_loadb(tool.text, tool.length, 0, nullptr);
    const char *group = nullptr;
    json_t *ability = nullptr;
    json_object_foreach(json_object_get(root, "groupcaps"), group, ability) {
        int rating = begin_group(&dig, yd_string_of(group));
        json_t *seconds = json_array_get(json_object_get(ability, "times"), (size_t)rating);
        if (json_is_number(seconds)) {
            offer(&dig, json_number_value(seconds),
                  json_number_value(json_object_get(ability, "maxlevel")));
        }
    }
    json_decref(root);
    return conclude(&dig);
}
