/* A node box is u8 version, u8 kind, and then by kind:
 *
 *     regular           nothing
 *     fixed, leveled    a list: u16 count of boxes, each two corners in tenths of a node
 *     wall-mounted      three boxes: on the ceiling, on the floor, on the wall at -X
 *     connected         15 lists: always; 6 if joined; 6 if not; if none is; if no side is */
#include "luanti/node_boxes.h"

enum { REGULAR, FIXED, WALL_MOUNTED, LEVELED, CONNECTED };
enum { BOX_BYTES = 6 * 4, CONNECTED_LISTS = 3 + 2 * YD_JOINS, UP_OR_DOWN = 3 };
enum { X, Y, Z };

/* Kinds of param2 */
enum {
    FACEDIR = 3,
    WALLMOUNTED = 4,
    LEVEL = 5,
    COLOUR_FACEDIR = 9,
    COLOUR_WALLMOUNTED = 10,
    FOURDIR = 13,
    COLOUR_FOURDIR = 14,
};

const int yd_join_steps[YD_JOINS][3] = {{0, 1, 0},  {0, -1, 0}, {0, 0, -1},
                                        {-1, 0, 0}, {0, 0, 1},  {1, 0, 0}};

static int read_kind(yd_reader *reader) {
    yd_read_u8(reader);
    return yd_read_u8(reader);
}

static int kind_of(yd_reader box) { return read_kind(&box); }

static void skip_list(yd_reader *reader) {
    yd_read_bytes(reader, (size_t)BOX_BYTES * yd_read_u16(reader));
}

yd_reader yd_read_node_box(yd_reader *reader) {
    yd_reader start = *reader;
    int kind = read_kind(reader);
    if (kind == FIXED || kind == LEVELED) {
        skip_list(reader);
    } else if (kind == WALL_MOUNTED) {
        yd_read_bytes(reader, (size_t)3 * BOX_BYTES);
    }
    for (int list = 0; kind == CONNECTED && list < CONNECTED_LISTS; list++) {
        skip_list(reader);
    }
    return start;
}

/* Turning */

/* Each quarter takes the axis `from` to the axis `to`. */
static yd_cuboid turned(yd_cuboid box, int from, int to, int quarters) {
    for (int quarter = 0; quarter < quarters; quarter++) {
        yd_cuboid before = box;
        box.low[to] = before.low[from];
        box.high[to] = before.high[from];
        box.low[from] = -before.high[to];
        box.high[from] = -before.low[to];
    }
    return box;
}

static yd_cuboid faced(yd_cuboid box, int facedir) {
    /* What takes the top to +Y, +Z, -Z, +X, -X and -Y. */
    static const struct {
        int toward, quarters;
    } tilts[] = {{X, 0}, {Z, 1}, {Z, 3}, {X, 1}, {X, 3}, {X, 2}};
    box = turned(box, Z, X, facedir % 4);
    return turned(box, Y, tilts[facedir / 4].toward, tilts[facedir / 4].quarters);
}

static bool is_mounted(const yd_node_def *def) {
    return def->param2_kind == WALLMOUNTED || def->param2_kind == COLOUR_WALLMOUNTED;
}

static int facedir_of(const yd_node_def *def, uint8_t param2) {
    static const int of_mounting[8] = {20, 0, 17, 15, 8, 6, 21, 1};
    if (def->param2_kind == FACEDIR || def->param2_kind == COLOUR_FACEDIR) {
        return (param2 & 31) % 24;
    }
    if (def->param2_kind == FOURDIR || def->param2_kind == COLOUR_FOURDIR) {
        return param2 & 3;
    }
    return is_mounted(def) ? of_mounting[param2 & 7] : 0;
}

/* Joining */

static bool lists_id(yd_reader ids, uint16_t id) {
    for (int left = yd_read_u16(&ids); left > 0; left--) {
        if (yd_read_u16(&ids) == id) {
            return true;
        }
    }
    return false;
}

bool yd_node_can_join(const yd_node_def *def) {
    return def->drawtype == YD_DRAW_NODEBOX && kind_of(def->node_box) == CONNECTED;
}

bool yd_node_joins(const yd_nodes *nodes, yd_node node, yd_node neighbour, int step) {
    const yd_node_def *other = yd_nodes_get(nodes, neighbour.id);
    if (!lists_id(yd_nodes_get(nodes, node.id)->connects_to, neighbour.id)) {
        return false;
    }
    if (yd_node_can_join(other)) {
        return lists_id(other->connects_to, node.id);
    }
    if (step >= 2 && !is_mounted(other)) {
        step = 2 + (step - 2 + 4 - facedir_of(other, neighbour.param2) % 4) % 4;
    }
    return other->connect_sides == 0 || other->connect_sides >> step & 1;
}

/* Boxes */

static yd_cuboid read_box(yd_reader *reader) {
    yd_cuboid box;
    yd_read_tenths(reader, box.low);
    yd_read_tenths(reader, box.high);
    return yd_cuboid_mended(box, YD_BOX_REACH_NODES);
}

static void add_fixed(yd_reader *reader, const yd_node_def *def, uint8_t param2, bool leveled,
                      yd_cuboids *boxes) {
    int level = def->param2_kind == LEVEL && param2 & 127 ? param2 & 127 : def->leveled;
    for (int left = yd_read_u16(reader); left > 0; left--) {
        yd_cuboid box = read_box(reader);
        if (leveled) {
            box.high[Y] = level / 64.0 - 0.5;
        }
        YD_PUSH(*boxes, faced(yd_cuboid_mended(box, YD_BOX_REACH_NODES), facedir_of(def, param2)));
    }
}

static void add_mounted(yd_reader *reader, int mounting, yd_cuboids *boxes) {
    static const struct {
        size_t box;
        int quarters;
    } ways[8] = {{0, 0}, {1, 0}, {2, 2}, {2, 0}, {2, 3}, {2, 1}, {0, 1}, {1, 3}};
    yd_read_bytes(reader, ways[mounting].box * BOX_BYTES);
    YD_PUSH(*boxes, turned(read_box(reader), X, Z, ways[mounting].quarters));
}

static void add_connected(yd_reader *reader, unsigned joins, yd_cuboids *boxes) {
    unsigned apart = ~joins & ((1U << YD_JOINS) - 1);
    unsigned lists = 1 | joins << 1 | apart << (1 + YD_JOINS);
    lists |= (unsigned)(joins == 0) << (CONNECTED_LISTS - 2);
    lists |= (unsigned)(joins <= UP_OR_DOWN) << (CONNECTED_LISTS - 1);
    for (int list = 0; list < CONNECTED_LISTS; list++) {
        for (int left = yd_read_u16(reader); left > 0; left--) {
            yd_cuboid box = read_box(reader);
            if (lists >> list & 1) {
                YD_PUSH(*boxes, box);
            }
        }
    }
}

/* A collision box counts only if its first list has something in it. */
static yd_reader box_for(const yd_node_def *def, yd_box_use use) {
    if (use == YD_FOR_SELECTION) {
        return def->selection_box;
    }
    yd_reader own = def->collision_box;
    int kind = read_kind(&own);
    bool given = (kind == FIXED || kind == LEVELED || kind == CONNECTED) && yd_read_u16(&own) > 0;
    return given ? def->collision_box : def->node_box;
}

void yd_node_boxes(const yd_node_def *def, uint8_t param2, unsigned joins, yd_box_use use,
                   yd_cuboids *boxes) {
    yd_reader reader = box_for(def, use);
    int kind = read_kind(&reader);
    if (kind == FIXED || kind == LEVELED) {
        add_fixed(&reader, def, param2, kind == LEVELED, boxes);
    } else if (kind == WALL_MOUNTED) {
        add_mounted(&reader, is_mounted(def) ? param2 & 7 : 0, boxes);
    } else if (kind == CONNECTED) {
        add_connected(&reader, joins, boxes);
    } else {
        YD_PUSH(*boxes, (yd_cuboid){{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}});
    }
}
