/* nodes.h: what a server says of each kind of node.
 * Threads: definitions never change once read, so any number may share them. */
#ifndef YD_NODES_H
#define YD_NODES_H

#include "luanti/groups.h"
#include "luanti/sent_block.h"

/* Those that Yonder tells apart. */
typedef enum yd_drawtype {
    YD_DRAW_NORMAL = 0,
    YD_DRAW_AIRLIKE = 1,
    YD_DRAW_LIQUID = 2,
    YD_DRAW_FLOWING_LIQUID = 3,
    YD_DRAW_ALLFACES = 5,
    YD_DRAW_ALLFACES_OPTIONAL = 6,
    YD_DRAW_NODEBOX = 12,
} yd_drawtype;

typedef enum yd_pointability { YD_NOT_POINTABLE, YD_POINTABLE, YD_BLOCKS_POINTING } yd_pointability;

/* Strings and readers point into the bytes that the definitions own. */
typedef struct yd_node_def {
    yd_string name;
    yd_string top_texture;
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
void yd_skip_animation(yd_reader *reader);
void yd_skip_sound(yd_reader *reader);

#endif
