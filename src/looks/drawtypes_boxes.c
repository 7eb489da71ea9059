/* Cubes, leaves, node boxes and fences. */
#include "looks/drawtypes_parts.h"

#include "luanti/node_boxes.h"

void yd_draw_cube(const yd_drawing *drawing) {
    yd_box_tiles tiles = yd_tiles_of_cube(drawing);
    for (int way = 0; way < YD_WAYS; way++) {
        if (yd_cube_side_is_hidden(yd_neighbour(drawing, way).def, way)) {
            continue;
        }
        yd_facet side = yd_box_side(drawing, &YD_WHOLE_NODE, way, tiles.toward[way].tile);
        yd_side_orient(drawing, &side, way, tiles.toward[way].quarters);
        side.two_sided = false;
        yd_facet_add(drawing, &side);
    }
}

void yd_draw_leaves(const yd_drawing *drawing) {
    yd_box_tiles tiles = yd_tiles_of_cube(drawing);
    yd_box_add(drawing, &YD_WHOLE_NODE, &tiles, yd_hidden_ways(drawing));
}

/* Node boxes */

typedef struct box_drawing {
    const yd_drawing *drawing;
    yd_box_tiles tiles;
    unsigned hidden;    /* the ways in which the neighbour hides anything that touches it */
    unsigned continued; /* and those in which it carries on a box that spans the node */
} box_drawing;

static bool is_continued_by(const yd_drawing *drawing, yd_placed_node other) {
    if (other.def != drawing->def || drawing->def->alpha_mode != YD_ALPHA_OPAQUE) {
        return false;
    }
    if (drawing->def->param2_kind == YD_PARAM2_LEVELED) {
        return other.param2 >= drawing->param2;
    }
    return yd_node_facedir(other.def, other.param2) ==
           yd_node_facedir(drawing->def, drawing->param2);
}

/* A bit for each side of the node that the box lies against. None if it sticks out anywhere. */
static unsigned ways_touched(const yd_cuboid *box) {
    unsigned touched = 0;
    for (int way = 0; way < YD_WAYS; way++) {
        int axis = yd_way_axis(way);
        double reach = yd_way_sign(way) > 0 ? box->high[axis] : -box->low[axis];
        if (reach > 0.5) {
            return 0;
        }
        touched |= (unsigned)(reach == 0.5) << way;
    }
    return touched;
}

static void add_node_box(void *context, yd_cuboid box) {
    constexpr unsigned POSITIVE_WAYS = 1 << YD_PLUS_Y | 1 << YD_PLUS_X | 1 << YD_PLUS_Z;
    const box_drawing *boxes = context;
    unsigned touched = ways_touched(&box);
    unsigned spanned = touched & touched >> 1 & POSITIVE_WAYS;
    spanned |= spanned << 1;
    yd_box_add(boxes->drawing, &box, &boxes->tiles,
               (touched & boxes->hidden) | (spanned & boxes->continued));
}

static bool find_node(const yd_nodes *nodes, yd_placed_node placed, yd_node *node) {
    node->param2 = placed.param2;
    return placed.def && yd_nodes_find(nodes, placed.def->name, &node->id);
}

static unsigned joins_of(const yd_drawing *drawing) {
    const yd_nodes *nodes = drawing->node->nodes;
    yd_node node = {};
    if (!yd_node_can_join(drawing->def) ||
        !find_node(nodes, drawing->node->around[1][1][1], &node)) {
        return 0;
    }
    unsigned joins = 0;
    for (int step = 0; step < YD_JOINS; step++) {
        yd_node other = {};
        if (find_node(nodes, yd_neighbour_at(drawing, yd_join_steps[step]), &other)) {
            joins |= (unsigned)yd_node_joins(nodes, node, other, step) << step;
        }
    }
    return joins;
}

void yd_draw_node_box(const yd_drawing *drawing) {
    box_drawing boxes = {drawing, yd_tiles_of_cube(drawing), yd_hidden_ways(drawing), 0};
    for (int way = 0; way < YD_WAYS; way++) {
        boxes.continued |= (unsigned)is_continued_by(drawing, yd_neighbour(drawing, way)) << way;
    }
    yd_visit_node_boxes(drawing->def, drawing->param2, joins_of(drawing), YD_FOR_DRAWING,
                        add_node_box, &boxes);
}

/* Fences */

/* In sixteenths of the tile. */
typedef struct patch {
    uint8_t left, top, width, height;
} patch;

typedef struct timber {
    yd_cuboid box;
    int quarters;
    patch toward[YD_WAYS];
} timber;

static void add_timber(const yd_drawing *drawing, const timber *wood, float height) {
    for (int way = 0; way < YD_WAYS; way++) {
        patch part = wood->toward[way];
        yd_facet whole = yd_facet_of_slot(drawing, 0);
        yd_facet side = yd_box_side(drawing, &wood->box, way, 0);
        for (int corner = 0; corner < 4; corner++) {
            const float *uv = whole.corners[corner].uv;
            side.corners[corner].uv[U] = ((float)part.left + uv[U] * (float)part.width) / 16;
            side.corners[corner].uv[V] = ((float)part.top + uv[V] * (float)part.height) / 16;
        }
        yd_facet_move(&side, Y, height);
        yd_side_add(drawing, &side, way, wood->quarters);
    }
}

/* A post, and two bars all the way to each post at +X and +Z. */
void yd_draw_fence(const yd_drawing *drawing) {
    static const timber post = {
        {{-0.125, -0.5, -0.125}, {0.125, 0.5, 0.125}},
        1,
        {{6, 6, 4, 4}, {6, 6, 4, 4}, {0, 0, 4, 16}, {4, 0, 4, 16}, {8, 0, 4, 16}, {12, 0, 4, 16}}};
    static const timber along_x = {{{0.125, -0.0625, -0.0625}, {0.875, 0.0625, 0.0625}},
                                   0,
                                   {{0, 2, 16, 2},
                                    {0, 4, 16, 2},
                                    {6, 6, 2, 2},
                                    {10, 10, 2, 2},
                                    {0, 8, 16, 2},
                                    {0, 14, 16, 2}}};
    static const timber along_z = {
        {{-0.0625, -0.0625, 0.125}, {0.0625, 0.0625, 0.875}},
        0,
        {{3, 1, 2, 4}, {4, 1, 2, 4}, {0, 9, 16, 2}, {0, 6, 16, 2}, {6, 6, 2, 2}, {10, 10, 2, 2}}};
    add_timber(drawing, &post, 0);
    for (int way = YD_PLUS_X; way <= YD_PLUS_Z; way += 2) {
        const yd_node_def *other = yd_neighbour(drawing, way).def;
        if (other && other->drawtype == YD_DRAW_FENCELIKE) {
            add_timber(drawing, way == YD_PLUS_X ? &along_x : &along_z, 0.25F);
            add_timber(drawing, way == YD_PLUS_X ? &along_x : &along_z, -0.25F);
        }
    }
}
