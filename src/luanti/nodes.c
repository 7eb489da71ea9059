/* NODEDEF is u8 1, u16 count, then a long string of (u16 id, string entry). An entry's fields are
 * those of ContentFeatures::serialize in Luanti's src/nodedef.cpp, and are read here in order. */
#include "luanti/nodes.h"

#include "base/numbers.h"
#include "base/table.h"
#include "luanti/mapblock.h"
#include "luanti/node_boxes.h"

enum { ID_COUNT = 1 << 16, ENTRY_VERSION = 13, BRIGHTEST_LAMP = 14 };

struct yd_nodes {
    yd_bytes plain;
    yd_table by_name; /* of places in `by_id`, by a hash of the name */
    yd_node_def *by_id[ID_COUNT];
};

yd_animation yd_read_animation(yd_reader *reader) {
    yd_animation animation = {.kind = yd_read_u8(reader)};
    if (animation.kind != YD_STRIP && animation.kind != YD_SHEET) {
        return (yd_animation){};
    }
    animation.across = animation.kind == YD_STRIP ? yd_read_u16(reader) : yd_read_u8(reader);
    animation.down = animation.kind == YD_STRIP ? yd_read_u16(reader) : yd_read_u8(reader);
    animation.seconds = yd_read_f32(reader);
    return animation;
}

void yd_skip_sound(yd_reader *reader) {
    yd_read_string(reader);
    yd_read_bytes(reader, 3 * sizeof(float));
}

static void read_rgb(yd_reader *reader, uint8_t rgb[3]) {
    for (int channel = 0; channel < 3; channel++) {
        rgb[channel] = yd_read_u8(reader);
    }
}

static yd_tile_def read_tile(yd_reader *reader) {
    enum { ONE_SIDED = 1, HAS_COLOUR = 8, HAS_SCALE = 16, HAS_ALIGNMENT = 32 };
    yd_read_u8(reader);
    yd_tile_def tile = {.texture = yd_read_string(reader)};
    tile.animation = yd_read_animation(reader);
    int flags = yd_read_u16(reader);
    tile.one_sided = flags & ONE_SIDED;
    tile.has_colour = flags & HAS_COLOUR;
    if (tile.has_colour) {
        read_rgb(reader, tile.rgb);
    }
    int scale = flags & HAS_SCALE ? yd_read_u8(reader) : 1;
    bool world_aligned = flags & HAS_ALIGNMENT && yd_read_u8(reader) != 0;
    tile.world_nodes = (uint8_t)(world_aligned ? yd_max(scale, 1) : 0);
    return tile;
}

static void read_tiles(yd_reader *reader, yd_tile_def tiles[YD_TILES]) {
    for (int i = 0; i < YD_TILES; i++) {
        tiles[i] = read_tile(reader);
    }
}

static void read_appearance(yd_reader *reader, yd_node_def *def) {
    def->drawtype = yd_read_u8(reader);
    def->model = yd_read_string(reader);
    def->scale = yd_read_f32(reader);
    yd_expect_u8(reader, YD_TILES);
    read_tiles(reader, def->tiles);
    read_tiles(reader, def->overlays);
    yd_expect_u8(reader, YD_TILES);
    read_tiles(reader, def->special_tiles);
    yd_read_u8(reader); /* the alpha of old clients */
    read_rgb(reader, def->rgb);
    def->palette = yd_read_string(reader);
    def->waving = yd_read_u8(reader);
    def->connect_sides = yd_read_u8(reader);
    def->connects_to = *reader;
    yd_read_bytes(reader, (size_t)2 * yd_read_u16(reader));
    yd_read_u32(reader); /* the tint from inside it */
    def->leveled = yd_read_u8(reader);
}

static void read_behaviour(yd_reader *reader, yd_node_def *def) {
    def->passes_light = yd_read_u8(reader);
    def->passes_sunlight = yd_read_u8(reader);
    def->light_source = (uint8_t)yd_min(yd_read_u8(reader), BRIGHTEST_LAMP);
    yd_read_u8(reader); /* ground content */
    def->walkable = yd_read_u8(reader);
    def->pointability = yd_read_u8(reader);
    def->diggable = yd_read_u8(reader);
    def->climbable = yd_read_u8(reader);
    def->replaceable = yd_read_u8(reader);
    def->rightclickable = yd_read_u8(reader);
    yd_read_u32(reader); /* damage, which the server deals */
    def->liquid = yd_read_u8(reader);
    def->flowing_name = yd_read_string(reader);
    def->source_name = yd_read_string(reader);
    yd_read_bytes(reader, 2); /* viscosity, renewable */
    def->liquid_range = yd_read_u8(reader);
    yd_read_bytes(reader, 2); /* drowning, floodable */
}

/* Luanti cuts out what can sway in the wind, whatever its alpha mode and even if it stands still.
 */
static bool sways(const yd_node_def *def) {
    enum { AS_PLANT = 1, AS_LEAVES = 2 };
    switch (def->drawtype) {
    case YD_DRAW_PLANTLIKE:
    case YD_DRAW_ALLFACES_OPTIONAL:
        return def->waving != 0;
    case YD_DRAW_NODEBOX:
    case YD_DRAW_MESH:
    case YD_DRAW_ROOTED_PLANT:
        return def->waving == AS_PLANT || def->waving == AS_LEAVES;
    default:
        return false;
    }
}

static bool read_entry(yd_reader reader, yd_node_def *def) {
    reader.failed = yd_read_u8(&reader) < ENTRY_VERSION;
    def->name = yd_read_string(&reader);
    def->groups = yd_read_groups(&reader);
    def->stores_light = yd_read_u8(&reader) == 1;
    def->param2_kind = yd_read_u8(&reader);
    read_appearance(&reader, def);
    read_behaviour(&reader, def);
    def->node_box = yd_read_node_box(&reader);
    def->selection_box = yd_read_node_box(&reader);
    def->collision_box = yd_read_node_box(&reader);
    for (int sound = 0; sound < 3; sound++) {
        yd_skip_sound(&reader);
    }
    yd_read_bytes(&reader, 2); /* legacy rotations */
    def->dig_prediction = yd_read_string(&reader);
    yd_read_u8(&reader); /* the highest level */
    /* Servers that know a fourth mode mean by it: cut out, if the texture has holes. */
    uint8_t alpha_mode = yd_read_u8(&reader);
    def->alpha_mode = alpha_mode > YD_ALPHA_OPAQUE || sways(def) ? YD_ALPHA_CLIP : alpha_mode;
    def->move_resistance = yd_read_u8(&reader);
    def->swimmable = yd_read_u8(&reader);
    return !reader.failed && def->name.length <= YD_BLOCK_MAX_NAME_BYTES;
}

static void define(yd_nodes *nodes, uint16_t id, yd_node_def def) {
    free(nodes->by_id[id]);
    nodes->by_id[id] = memcpy(YD_NEW(yd_node_def, 1), &def, sizeof def);
    yd_table_put(&nodes->by_name, yd_key_of_text(def.name), &nodes->by_id[id]);
}

/* Servers never send these three. */
static void define_built_in(yd_nodes *nodes) {
    define(nodes, YD_UNKNOWN_ID,
           (yd_node_def){.name = yd_string_of("unknown"),
                         .pointability = YD_POINTABLE,
                         .walkable = true,
                         .diggable = true});
    define(nodes, YD_AIR_ID,
           (yd_node_def){.name = yd_string_of("air"),
                         .drawtype = YD_DRAW_AIRLIKE,
                         .stores_light = true,
                         .passes_light = true,
                         .passes_sunlight = true});
    define(nodes, YD_IGNORE_ID,
           (yd_node_def){.name = yd_string_of("ignore"), .drawtype = YD_DRAW_AIRLIKE});
}

yd_nodes *yd_nodes_read(yd_bytes plain) {
    yd_nodes *nodes = YD_NEW(yd_nodes, 1);
    nodes->plain = plain;
    yd_reader outer = yd_reader_of(yd_string_of_bytes(&plain));
    yd_expect_u8(&outer, 1);
    int count = yd_read_u16(&outer);
    yd_reader entries = yd_reader_of(yd_read_long_string(&outer));
    bool ok = !outer.failed;
    for (int i = 0; ok && i < count; i++) {
        uint16_t id = yd_read_u16(&entries);
        yd_node_def def = {};
        ok = read_entry(yd_reader_of(yd_read_string(&entries)), &def);
        if (ok && def.name.length > 0) {
            define(nodes, id, def);
        }
    }
    if (!ok) {
        yd_nodes_destroy(nodes);
        return nullptr;
    }
    define_built_in(nodes);
    return nodes;
}

void yd_nodes_destroy(yd_nodes *nodes) {
    if (!nodes) {
        return;
    }
    for (int id = 0; id < ID_COUNT; id++) {
        if (nodes->by_id[id]) { /* few are, and the call is dear under the sanitizers */
            free(nodes->by_id[id]);
        }
    }
    yd_table_clear(&nodes->by_name);
    free(nodes->plain.items);
    free(nodes);
}

yd_string yd_nodes_plain(const yd_nodes *nodes) { return yd_string_of_bytes(&nodes->plain); }

yd_node_def *yd_nodes_edit(yd_nodes *nodes, uint16_t id) { return nodes->by_id[id]; }

bool yd_nodes_has(const yd_nodes *nodes, uint16_t id) { return nodes->by_id[id] != nullptr; }

const yd_node_def *yd_nodes_get(const yd_nodes *nodes, uint16_t id) {
    return nodes->by_id[yd_nodes_has(nodes, id) ? id : YD_UNKNOWN_ID];
}

bool yd_nodes_find(const yd_nodes *nodes, yd_string name, uint16_t *id) {
    yd_node_def *const *place = yd_table_get(&nodes->by_name, yd_key_of_text(name));
    if (place) {
        *id = (uint16_t)(place - nodes->by_id);
    }
    return place != nullptr;
}
