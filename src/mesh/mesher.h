/* mesher.h: turns a section of any level into quads. No GL and no I/O.
 *
 * A mesh depends on its neighbours' cells at its own level, and never on the level at which they
 * are drawn. The faces that those cells hide along each border are kept as "cuts", to be switched
 * on when the neighbour is drawn differently and so might not hide them.
 *
 * Threads: a mesher serves one thread at a time, so give each worker its own. */
#ifndef YD_MESHER_H
#define YD_MESHER_H

#include "mesh/quad.h"
#include "terrain/section.h"

/* Each side's quads are these three groups in a row, so one draw covers the first one, two or all.
 */
typedef enum yd_group_kind {
    YD_SURFACE,
    YD_LIT_CUT,  /* behind cells with light in them: all that a finer neighbour can lay bare */
    YD_DARK_CUT, /* the rest of the border, as large dark quads */
} yd_group_kind;

enum { YD_GROUP_KINDS = 3, YD_GROUPS = YD_SIDES * YD_GROUP_KINDS };

static inline int yd_group_of(int side, int kind) { return side * YD_GROUP_KINDS + kind; }

typedef struct yd_mesh_input {
    int level;
    const yd_section *section;
    const yd_section *neighbours[YD_SIDES]; /* null where unknown */
    /* Includes the faces in dark caves and under liquid. Otherwise these are left out, and a dark
     * face closes each cave where the light ends. */
    bool interior;
    bool unlit; /* the world was saved without light: take all of it to be in the sun */
} yd_mesh_input;

typedef struct yd_mesh {
    uint32_t first[YD_GROUPS + 1]; /* group g is the quads from first[g] up to first[g + 1] */
    uint32_t faces;                /* of the surface, before merging */
    uint32_t surface_quads;
    uint32_t partial_quads; /* sides that begin or end part of the way up a cell */
    yd_box surface_bounds;
} yd_mesh;

static inline uint32_t yd_mesh_quad_count(const yd_mesh *mesh) { return mesh->first[YD_GROUPS]; }

typedef struct yd_mesher yd_mesher;

yd_mesher *yd_mesher_create(void);
void yd_mesher_destroy(yd_mesher *mesher);

/* Returns the quads, which live until the mesher's next run. Equal input gives equal quads. */
const yd_quad *yd_mesher_run(yd_mesher *mesher, const yd_mesh_input *input, yd_mesh *mesh);

#endif
