/* drawtypes.h: the faces of each of Luanti's drawtypes. Threads: any number at once. */
#ifndef YD_DRAWTYPES_H
#define YD_DRAWTYPES_H

#include "looks/facet.h"
#include "luanti/nodes.h"

typedef struct yd_placed_node {
    const yd_node_def *def; /* null if it is unknown. Air has one */
    uint8_t param2;
} yd_placed_node;

/* A node, and those that touch it. */
typedef struct yd_surroundings {
    const yd_nodes *nodes;
    yd_node_position position;
    yd_placed_node around[3][3][3]; /* by x, y and z, each plus 1 */
    const yd_facets *model;         /* of a mesh node; null if it is broken, which draws a cube */
} yd_surroundings;

/* Whatever a definition says, corners are this near their node's centre along each axis, and
 * texture coordinates this near 0. */
constexpr float YD_DRAWN_REACH_NODES = 24;
constexpr float YD_DRAWN_REACH_UV = 15.99F;

/* Appends the faces of the node in the middle, less those that its neighbours hide. Of a rooted
 * plant it gives only the plant. */
void yd_draw_node(const yd_surroundings *node, yd_facets *facets);

/* What one side of a cube shows, once param2 has turned the cube. */
typedef struct yd_turned_tile {
    int tile;
    int quarters; /* each takes a point (u, v) of the side to (1 - v, u) of the texture */
} yd_turned_tile;

/* `direction` is in the order of a definition's tiles. */
yd_turned_tile yd_tile_toward(const yd_node_def *def, uint8_t param2, int direction);

#endif
