/* mesher.h: turns a section of any level into quads. No GL and no I/O.
 *
 * A mesh depends on its neighbours' cells at its own level, and never on the level at which they
 * are drawn. The faces that those cells hide along each border are kept as "cuts", to be switched
 * on when the neighbour is drawn differently and so might not hide them.
 *
 * Threads: a mesher serves one thread at a time, so give each worker its own. */
#ifndef YD_MESHER_H
#define YD_MESHER_H

#include "mesh/facets.h"

/* Each side's quads are these four groups in a row, so one draw covers the first one, two or three.
 */
typedef enum yd_group_kind {
    YD_SURFACE,
    YD_LIT_CUT,  /* behind cells with light in them: all that a finer neighbour can lay bare */
    YD_DARK_CUT, /* the rest of the border, as large dark quads */
    YD_CLEAR,    /* of liquid that can be seen into */
} yd_group_kind;

enum { YD_GROUP_KINDS = 4, YD_GROUPS = YD_SIDES * YD_GROUP_KINDS };

static inline int yd_group_of(int side, int kind) { return side * YD_GROUP_KINDS + kind; }

/* Its units are the quads, and then from a multiple of four on, the facets. */
typedef struct yd_mesh {
    uint32_t first[YD_GROUPS + 1]; /* group g is the quads from first[g] up to first[g + 1] */
    uint32_t first_facet[YD_FACET_GROUPS + 1]; /* likewise, in fours of units */
    uint32_t faces;                            /* of the surface, before merging */
    uint32_t surface_quads;
    uint32_t partial_quads; /* sides that begin or end part of the way up a cell */
    yd_box surface_bounds;
    yd_box facet_bounds; /* in nodes; they may reach beyond the section */
} yd_mesh;

static inline uint32_t yd_mesh_unit_count(const yd_mesh *mesh) {
    return YD_FACET_UNITS * mesh->first_facet[YD_FACET_GROUPS];
}

static inline bool yd_mesh_has_facets(const yd_mesh *mesh) {
    return mesh->first_facet[YD_FACET_GROUPS] > mesh->first_facet[0];
}

static inline uint32_t yd_mesh_pane_count(const yd_mesh *mesh) {
    return mesh->first_facet[YD_PANES + 1] - mesh->first_facet[YD_PANES];
}

typedef struct yd_mesher yd_mesher;

yd_mesher *yd_mesher_create(void);
void yd_mesher_destroy(yd_mesher *mesher);

/* Returns the units, which live until the mesher's next run. Equal input gives equal units. */
const yd_unit *yd_mesher_run(yd_mesher *mesher, const yd_mesh_input *input, yd_mesh *mesh);

/* Of that run: one for each facet of the group YD_PANES. */
const yd_pane *yd_mesher_panes(const yd_mesher *mesher);

#endif
