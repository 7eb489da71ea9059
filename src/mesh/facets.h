/* facets.h: lights and packs the faces of a section's shaped nodes. Part of the mesher. */
#ifndef YD_FACETS_H
#define YD_FACETS_H

#include "looks/drawtypes.h"
#include "mesh/grid.h"

/* The first six groups are by yd_side: facets that lie square to it, within their node. */
enum {
    YD_SLANTED_FACETS = YD_SIDES,
    YD_TWO_SIDED_FACETS,
    YD_CLEAR_FACETS, /* of liquid that can be seen into; they have two sides too */
    YD_PANES,        /* blended, and so drawn from back to front */
    YD_FACET_GROUPS,
};

/* Where a pane is in its section, for sorting. */
typedef struct yd_pane {
    float centre[3]; /* in nodes from the lowest corner */
    uint8_t node[3];
} yd_pane;

typedef YD_ARRAY(yd_vertex) yd_vertices;

/* All zeroes is empty. */
typedef struct yd_facet_lists {
    yd_vertices groups[YD_FACET_GROUPS];
    YD_ARRAY(yd_pane) panes;
    yd_box bounds; /* of them all, in nodes from the section's lowest corner */
    size_t count;
    yd_facets of_node;                /* scratch */
    YD_ARRAY(yd_placed_node) palette; /* likewise */
} yd_facet_lists;

/* Past this many in a section, meshes and node boxes are drawn as cubes. */
enum { YD_MAX_SECTION_FACETS = 1 << 18 };

/* Replaces what they held with the section's facets, if its kind of mesh has any. */
void yd_facet_lists_fill(yd_facet_lists *lists, yd_grid *grid, const yd_mesh_input *input);
void yd_facet_lists_destroy(yd_facet_lists *lists);

#endif
