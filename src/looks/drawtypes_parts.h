/* drawtypes_parts.h: what the families of drawtypes share. Only drawtypes*.c includes it.
 * Sizes and angles are those of Luanti's src/client/content_mapblock.cpp, with default settings. */
#ifndef YD_DRAWTYPES_PARTS_H
#define YD_DRAWTYPES_PARTS_H

#include "looks/drawtypes.h"
#include "luanti/facing.h"

enum { X, Y, Z };
enum { U, V };

/* The node being drawn. */
typedef struct yd_drawing {
    const yd_surroundings *node;
    const yd_node_def *def;
    uint8_t param2;
    float scale; /* never negative */
    yd_facets *facets;
} yd_drawing;

/* Neighbours */

static inline yd_placed_node yd_neighbour_at(const yd_drawing *drawing, const int step[3]) {
    return drawing->node->around[step[X] + 1][step[Y] + 1][step[Z] + 1];
}

static inline yd_placed_node yd_neighbour(const yd_drawing *drawing, int way) {
    int step[3] = {};
    step[yd_way_axis(way)] = yd_way_sign(way);
    return yd_neighbour_at(drawing, step);
}

static inline bool yd_hides_faces(const yd_node_def *def) {
    return def && (def->drawtype == YD_DRAW_NORMAL || def->drawtype == YD_DRAW_ROOTED_PLANT);
}

static inline bool yd_is_air(const yd_drawing *drawing, const yd_node_def *def) {
    return def == yd_nodes_get(drawing->node->nodes, YD_AIR_ID);
}

/* A bit for each way in which the neighbour hides faces. */
unsigned yd_hidden_ways(const yd_drawing *drawing);

/* Luanti takes its random numbers and its world alignment from a node's place in its mapblock. */
static inline int yd_place_in_block(const yd_drawing *drawing, int axis) {
    return drawing->node->position.at[axis] & (YD_BLOCK_WIDTH - 1);
}

/* Facets */

/* Begins a facet that shows the whole of a tile, from its top left corner. */
yd_facet yd_facet_of_slot(const yd_drawing *drawing, int slot);

/* A positive angle takes the axis `from` toward the axis `to`. */
void yd_facet_turn(yd_facet *facet, int from, int to, float degrees);
void yd_facet_face(yd_facet *facet, yd_facing facing);
void yd_facet_move(yd_facet *facet, int axis, float nodes);

/* Sets the normal from the corners. */
void yd_facet_find_normal(yd_facet *facet);

/* Appends it, within the limits of drawtypes.h, unless it has no area. */
void yd_facet_add(const yd_drawing *drawing, const yd_facet *facet);

/* Sides of boxes */

/* One side of a box, showing the part of the tile that a whole node would have there. */
yd_facet yd_box_side(const yd_drawing *drawing, const yd_cuboid *box, int way, int slot);

/* Turns such a side's texture, or spreads it if its tile is aligned to the world. */
void yd_side_orient(const yd_drawing *drawing, yd_facet *side, int way, int quarters);

typedef struct yd_box_tiles {
    yd_turned_tile toward[YD_WAYS];
} yd_box_tiles;

yd_box_tiles yd_tiles_of_cube(const yd_drawing *drawing);

/* Appends such a side, oriented and grown by the definition's scale. */
void yd_side_add(const yd_drawing *drawing, yd_facet *side, int way, int quarters);

/* Appends the sides that have no bit in `hidden`. */
void yd_box_add(const yd_drawing *drawing, const yd_cuboid *box, const yd_box_tiles *tiles,
                unsigned hidden);

/* The drawtypes */

void yd_draw_cube(const yd_drawing *drawing);
void yd_draw_leaves(const yd_drawing *drawing);
void yd_draw_node_box(const yd_drawing *drawing);
void yd_draw_fence(const yd_drawing *drawing);

void yd_draw_glass(const yd_drawing *drawing);
void yd_draw_framed_glass(const yd_drawing *drawing);

void yd_draw_still_liquid(const yd_drawing *drawing);
void yd_draw_flowing_liquid(const yd_drawing *drawing);

void yd_draw_plant(const yd_drawing *drawing);
void yd_draw_fire(const yd_drawing *drawing);
void yd_draw_torch(const yd_drawing *drawing);
void yd_draw_sign(const yd_drawing *drawing);
void yd_draw_rail(const yd_drawing *drawing);

/* How far param2 turns a plant or a model from +X toward +Z. */
float yd_degrees_turned(const yd_drawing *drawing);

/* The world may end there, so only the top of a cube is drawn against the unknown. */
static inline bool yd_cube_side_is_hidden(const yd_node_def *neighbour, int way) {
    return neighbour ? yd_hides_faces(neighbour) : way != YD_PLUS_Y;
}

#endif
