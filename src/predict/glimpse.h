/* glimpse.h: predicted land and trees, for those who want them apart and not as sections. */
#ifndef YD_GLIMPSE_H
#define YD_GLIMPSE_H

#include "base/memory.h"
#include "terrain/cell.h"

/* One column, as seen from far away. Heights are those of nodes, and are inclusive. */
typedef struct yd_glimpse {
    yd_material top, side; /* 0 where there is no land */
    yd_material water;     /* 0 where it is dry */
    yd_material dust;      /* on the ground and the crowns, or 0 */
    int ground_y, water_y;
    /* What the decorations imply for the square of one step around it. */
    yd_material crown; /* 0 if there is none */
    int crown_bottom_y, crown_top_y;
    uint8_t coverage; /* out of YD_FULL_COVERAGE */
    /* The tallest gap under an overhang, if there is one. */
    struct {
        yd_material floor; /* 0 if there is none */
        yd_material water;
        int floor_y, water_y, ceiling_y;
    } gap;
} yd_glimpse;

/* A node of a tree's trunk or crown. */
typedef struct yd_tree_node {
    int at[3];
    yd_material material;
} yd_tree_node;

typedef YD_ARRAY(yd_tree_node) yd_tree_nodes;

#endif
