/* node_boxes.h: the boxes that a node is made of, to draw, bump into and point at. */
#ifndef YD_NODE_BOXES_H
#define YD_NODE_BOXES_H

#include "luanti/nodes.h"

/* Boxes are cut off this far from their node's centre, so only its neighbours need be tried. */
constexpr double YD_BOX_REACH_NODES = 1.5;
constexpr double YD_DRAWN_BOX_REACH_NODES = 8;

constexpr yd_cuboid YD_WHOLE_NODE = {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}};

/* Moves the reader past a node box, and returns one that is at its start. */
yd_reader yd_read_node_box(yd_reader *reader);

typedef enum yd_box_use { YD_FOR_COLLISION, YD_FOR_SELECTION, YD_FOR_DRAWING } yd_box_use;

/* The steps to the neighbours that a fence or a wall may join, in Luanti's order. */
enum { YD_JOINS = 6 };
extern const int yd_join_steps[YD_JOINS][3];

/* True if the node's boxes depend on its neighbours. */
bool yd_node_can_join(const yd_node_def *def);

/* True if `node` reaches out to `neighbour`, which is one of those steps away. */
bool yd_node_joins(const yd_nodes *nodes, yd_node node, yd_node neighbour, int step);

/* Appends the boxes, measured from the node's centre. `joins` has a bit for each step. */
void yd_node_boxes(const yd_node_def *def, uint8_t param2, unsigned joins, yd_box_use use,
                   yd_cuboids *boxes);

/* The same boxes, one at a time. */
typedef void yd_box_visitor(void *context, yd_cuboid box);
void yd_visit_node_boxes(const yd_node_def *def, uint8_t param2, unsigned joins, yd_box_use use,
                         yd_box_visitor *visit, void *context);

#endif
