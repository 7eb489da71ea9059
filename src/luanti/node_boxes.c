/* A node box is u8 version, u8 kind, and then by kind:
 *
 *     regular           nothing
 *     fixed, leveled    a list: u16 count of boxes, each two corners in tenths of a node
 *     wall-mounted      three boxes: on the ceiling, on the floor, on the wall at -X
 *     connected         15 lists: always; 6 if joined; 6 if not; if none is; if no side is */
#include "luanti/node_boxes.h"

#include "luanti/facing.h"

enum { REGULAR, FIXED, WALL_MOUNTED, LEVELED, CONNECTED };
enum { BOX_BYTES = 6 * 4, CONNECTED_LISTS = 3 + 2 * YD_JOINS, UP_OR_DOWN = 3 };
enum { X, Y, Z };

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
    if (step >= 2 && yd_node_mounting(other, neighbour.param2, -1) < 0) {
        step = 2 + (step - 2 + 4 - yd_node_facedir(other, neighbour.param2) % 4) % 4;
    }
    return other->connect_sides == 0 || other->connect_sides >> step & 1;
}

/* Boxes */

typedef struct walk {
    yd_reader reader;
    double reach_nodes;
    yd_box_visitor *visit;
    void *context;
} walk;

static yd_cuboid read_box(walk *boxes) {
    yd_cuboid box;
    yd_read_tenths(&boxes->reader, box.low);
    yd_read_tenths(&boxes->reader, box.high);
    return yd_cuboid_mended(box, boxes->reach_nodes);
}

static void visit_fixed(walk *boxes, const yd_node_def *def, uint8_t param2, bool leveled) {
    int level = def->param2_kind == YD_PARAM2_LEVELED && param2 & 127 ? param2 & 127 : def->leveled;
    yd_facing facing = yd_facing_of(yd_node_facedir(def, param2));
    for (int left = yd_read_u16(&boxes->reader); left > 0; left--) {
        yd_cuboid box = read_box(boxes);
        if (leveled) {
            box.high[Y] = level / 64.0 - 0.5;
            box = yd_cuboid_mended(box, boxes->reach_nodes);
        }
        boxes->visit(boxes->context, yd_face_cuboid(facing, box));
    }
}

static void visit_mounted(walk *boxes, int mounting) {
    static const struct {
        size_t box;
        int facedir;
    } ways[YD_MOUNTINGS] = {{0, 0}, {1, 0}, {2, 2}, {2, 0}, {2, 1}, {2, 3}, {0, 3}, {1, 1}};
    yd_read_bytes(&boxes->reader, ways[mounting].box * BOX_BYTES);
    yd_facing facing = yd_facing_of(ways[mounting].facedir);
    boxes->visit(boxes->context, yd_face_cuboid(facing, read_box(boxes)));
}

static void visit_connected(walk *boxes, unsigned joins) {
    unsigned apart = ~joins & ((1U << YD_JOINS) - 1);
    unsigned lists = 1 | joins << 1 | apart << (1 + YD_JOINS);
    lists |= (unsigned)(joins == 0) << (CONNECTED_LISTS - 2);
    lists |= (unsigned)(joins <= UP_OR_DOWN) << (CONNECTED_LISTS - 1);
    for (int list = 0; list < CONNECTED_LISTS; list++) {
        if (!(lists >> list & 1)) {
            skip_list(&boxes->reader);
            continue;
        }
        for (int left = yd_read_u16(&boxes->reader); left > 0; left--) {
            boxes->visit(boxes->context, read_box(boxes));
        }
    }
}

/* A collision box counts only if its first list has something in it. */
static yd_reader box_for(const yd_node_def *def, yd_box_use use) {
    if (use != YD_FOR_COLLISION) {
        return use == YD_FOR_SELECTION ? def->selection_box : def->node_box;
    }
    yd_reader own = def->collision_box;
    int kind = read_kind(&own);
    bool given = (kind == FIXED || kind == LEVELED || kind == CONNECTED) && yd_read_u16(&own) > 0;
    return given ? def->collision_box : def->node_box;
}

void yd_visit_node_boxes(const yd_node_def *def, uint8_t param2, unsigned joins, yd_box_use use,
                         yd_box_visitor *visit, void *context) {
    double reach = use == YD_FOR_DRAWING ? YD_DRAWN_BOX_REACH_NODES : YD_BOX_REACH_NODES;
    walk boxes = {box_for(def, use), reach, visit, context};
    int kind = read_kind(&boxes.reader);
    if (kind == FIXED || kind == LEVELED) {
        visit_fixed(&boxes, def, param2, kind == LEVELED);
    } else if (kind == WALL_MOUNTED) {
        visit_mounted(&boxes, yd_node_mounting(def, param2, YD_PLUS_Y));
    } else if (kind == CONNECTED) {
        visit_connected(&boxes, joins);
    } else {
        visit(context, YD_WHOLE_NODE);
    }
}

static void append(void *boxes, yd_cuboid box) { YD_PUSH(*(yd_cuboids *)boxes, box); }

void yd_node_boxes(const yd_node_def *def, uint8_t param2, unsigned joins, yd_box_use use,
                   yd_cuboids *boxes) {
    yd_visit_node_boxes(def, param2, joins, use, append, boxes);
}
