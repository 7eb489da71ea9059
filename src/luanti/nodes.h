/* nodes.h: what a server says of each kind of node.
 * Threads: definitions never change once read, so any number may share them. */
#ifndef YD_NODES_H
#define YD_NODES_H

#include "luanti/groups.h"
#include "luanti/sent_block.h"

/* In the order of their numbers on the wire, as are the next three. */
typedef enum yd_drawtype {
    YD_DRAW_NORMAL,
    YD_DRAW_AIRLIKE,
    YD_DRAW_LIQUID,
    YD_DRAW_FLOWING_LIQUID,
    YD_DRAW_GLASSLIKE,
    YD_DRAW_ALLFACES,
    YD_DRAW_ALLFACES_OPTIONAL,
    YD_DRAW_TORCHLIKE,
    YD_DRAW_SIGNLIKE,
    YD_DRAW_PLANTLIKE,
    YD_DRAW_FENCELIKE,
    YD_DRAW_RAILLIKE,
    YD_DRAW_NODEBOX,
    YD_DRAW_FRAMED_GLASS,
    YD_DRAW_FIRELIKE,
    YD_DRAW_FRAMED_GLASS_OPTIONAL,
    YD_DRAW_MESH,
    YD_DRAW_ROOTED_PLANT,
} yd_drawtype;

typedef enum yd_param2_kind {
    YD_PARAM2_NONE,
    YD_PARAM2_FULL,
    YD_PARAM2_FLOWING_LIQUID,
    YD_PARAM2_FACEDIR,
    YD_PARAM2_WALLMOUNTED,
    YD_PARAM2_LEVELED,
    YD_PARAM2_DEGROTATE,
    YD_PARAM2_MESHOPTIONS,
    YD_PARAM2_COLOUR,
    YD_PARAM2_COLOUR_FACEDIR,
    YD_PARAM2_COLOUR_WALLMOUNTED,
    YD_PARAM2_GLASS_LEVEL,
    YD_PARAM2_COLOUR_DEGROTATE,
    YD_PARAM2_FOURDIR,
    YD_PARAM2_COLOUR_FOURDIR,
} yd_param2_kind;

typedef enum yd_alpha_mode { YD_ALPHA_BLEND, YD_ALPHA_CLIP, YD_ALPHA_OPAQUE } yd_alpha_mode;

typedef enum yd_animation_kind { YD_STILL, YD_STRIP, YD_SHEET } yd_animation_kind;

typedef struct yd_animation {
    uint8_t kind;
    uint16_t across, down; /* of a strip, the shape of a frame; of a sheet, how many frames */
    float seconds;         /* of all of a strip, or of one frame of a sheet */
} yd_animation;

typedef struct yd_tile_def {
    yd_string texture; /* an expression; empty if there is no such tile */
    yd_animation animation;
    bool one_sided, has_colour;
    uint8_t rgb[3];
    uint8_t world_nodes; /* how many it spreads over if it is aligned to the world, or else 0 */
} yd_tile_def;

enum { YD_TILES = 6 }; /* +Y, -Y, +X, -X, +Z, -Z */

typedef enum yd_pointability { YD_NOT_POINTABLE, YD_POINTABLE, YD_BLOCKS_POINTING } yd_pointability;

/* Strings and readers point into the bytes that the definitions own. */
typedef struct yd_node_def {
    yd_string name;
    yd_tile_def tiles[YD_TILES], overlays[YD_TILES], special_tiles[YD_TILES];
    yd_string model, palette;
    yd_string flowing_name, source_name; /* the two forms of a liquid */
    float scale;
    uint8_t rgb[3], alpha_mode, waving, liquid_range;
    yd_string dig_prediction; /* the name of what digging will leave; empty if nobody can tell */
    yd_reader groups;
    yd_reader connects_to;                            /* a u16 count of ids */
    yd_reader node_box, selection_box, collision_box; /* see node_boxes.h */
    uint8_t drawtype, param2_kind, connect_sides, leveled;
    uint8_t light_source, move_resistance, pointability;
    bool stores_light, passes_light, passes_sunlight;
    bool walkable, diggable, climbable, replaceable, rightclickable, liquid, swimmable;
} yd_node_def;

typedef struct yd_nodes yd_nodes;

/* Takes over `plain`, which is NODEDEF unpacked. Null if it is malformed. */
yd_nodes *yd_nodes_read(yd_bytes plain);
void yd_nodes_destroy(yd_nodes *nodes);

/* What they were read from. */
yd_string yd_nodes_plain(const yd_nodes *nodes);

/* For their owner to change, before they are shared. The id must have a definition. */
yd_node_def *yd_nodes_edit(yd_nodes *nodes, uint16_t id);

/* An id with no definition gives that of the unknown node. */
const yd_node_def *yd_nodes_get(const yd_nodes *nodes, uint16_t id);
bool yd_nodes_has(const yd_nodes *nodes, uint16_t id);

bool yd_nodes_find(const yd_nodes *nodes, yd_string name, uint16_t *id);

/* True of what has a shape of its own and can be walked through: plants, torches, ladders, rails.
 */
static inline bool yd_node_is_slight(int drawtype, bool walkable) {
    return !walkable && drawtype > YD_DRAW_ALLFACES_OPTIONAL;
}

static inline int yd_node_rating(const yd_node_def *def, const char *group) {
    return yd_group_rating(def->groups, yd_string_of(group));
}

/* Parts that the definitions of items have too. */
yd_animation yd_read_animation(yd_reader *reader);
void yd_skip_sound(yd_reader *reader);

#endif
