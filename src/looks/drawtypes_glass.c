/* Glass, plain and framed. */
#include "looks/drawtypes_parts.h"

#include "luanti/node_boxes.h"

/* From the node's centre. A pane is set in a little, so that its frame shows. */
constexpr double TO_PANE = 0.497;
constexpr double TO_FRAME = 0.438;

enum { LEVEL = 63, APART_VERTICALLY = 64, APART_SIDEWAYS = 128 };

void yd_draw_glass(const yd_drawing *drawing) {
    for (int way = 0; way < YD_WAYS; way++) {
        const yd_node_def *other = yd_neighbour(drawing, way).def;
        if (other != drawing->def && !yd_hides_faces(other)) {
            yd_facet pane = yd_box_side(drawing, &YD_WHOLE_NODE, way, 0);
            yd_facet_add(drawing, &pane);
        }
    }
}

static int tank_bits(const yd_drawing *drawing) {
    return drawing->def->param2_kind == YD_PARAM2_GLASS_LEVEL ? drawing->param2 : 0;
}

/* Whether the glass runs on into the node that both ways lead to. They may be the same way. */
static bool merges(const yd_drawing *drawing, int way, int and_way) {
    int step[3] = {};
    step[yd_way_axis(way)] = yd_way_sign(way);
    step[yd_way_axis(and_way)] = yd_way_sign(and_way);
    int crossed = (step[Y] ? APART_VERTICALLY : 0) | (step[X] || step[Z] ? APART_SIDEWAYS : 0);
    return !(tank_bits(drawing) & crossed) && yd_neighbour_at(drawing, step).def == drawing->def;
}

static void set_end(yd_cuboid *box, int way, double reach) {
    (yd_way_sign(way) > 0 ? box->high : box->low)[yd_way_axis(way)] = yd_way_sign(way) * reach;
}

static yd_box_tiles all_of(yd_turned_tile tile) {
    return (yd_box_tiles){{tile, tile, tile, tile, tile, tile}};
}

/* There is a bar wherever the surface of the whole body of glass bends. */
static bool has_bar(const yd_drawing *drawing, int a, int b) {
    bool past_a = merges(drawing, a, a);
    bool past_b = merges(drawing, b, b);
    return merges(drawing, a, b) ? !(past_a && past_b) : past_a == past_b;
}

static void add_frame(const yd_drawing *drawing, yd_turned_tile tile) {
    yd_box_tiles tiles = all_of(tile);
    for (int a = 0; a < YD_WAYS; a++) {
        for (int b = a + 1; b < YD_WAYS; b++) {
            if (b == yd_way_back(a) || !has_bar(drawing, a, b)) {
                continue;
            }
            yd_cuboid bar = YD_WHOLE_NODE;
            set_end(&bar, yd_way_back(a), -TO_FRAME);
            set_end(&bar, yd_way_back(b), -TO_FRAME);
            yd_box_add(drawing, &bar, &tiles, yd_hidden_ways(drawing) & (1U << a | 1U << b));
        }
    }
}

static void add_panes(const yd_drawing *drawing, int slot) {
    for (int way = 0; way < YD_WAYS; way++) {
        if (merges(drawing, way, way)) {
            continue;
        }
        yd_cuboid box = YD_WHOLE_NODE;
        set_end(&box, way, TO_PANE);
        yd_facet pane = yd_box_side(drawing, &box, way, slot);
        if (pane.two_sided || !yd_hides_faces(yd_neighbour(drawing, way).def)) {
            yd_facet_add(drawing, &pane);
        }
    }
}

static void add_contents(const yd_drawing *drawing, int level) {
    yd_cuboid box = {};
    for (int way = 0; way < YD_WAYS; way++) {
        set_end(&box, way, merges(drawing, way, way) ? TO_PANE : TO_FRAME);
    }
    box.high[Y] = fmax(box.high[Y] * (2.0 * level / LEVEL - 1), box.low[Y]);
    yd_box_tiles tiles = all_of((yd_turned_tile){YD_FIRST_SPECIAL_SLOT, 0});
    yd_box_add(drawing, &box, &tiles, 0);
}

/* The tile on top is the frame's, and the one underneath is the panes'. */
void yd_draw_framed_glass(const yd_drawing *drawing) {
    yd_box_tiles tiles = yd_tiles_of_cube(drawing);
    add_frame(drawing, tiles.toward[YD_PLUS_Y]);
    add_panes(drawing, tiles.toward[YD_MINUS_Y].tile);
    int level = tank_bits(drawing) & LEVEL;
    if (level > 0 && drawing->def->special_tiles[0].texture.length > 0) {
        add_contents(drawing, level);
    }
}
