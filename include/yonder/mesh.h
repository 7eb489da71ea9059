/* mesh.h: the faces of one section, which is 32 x 32 x 32 cells of one level.
 *
 * A mesh never changes. Its view owns it: see view.h for how long it lives. It has more quads than
 * a frame draws, so draw only the ranges that the frame lists.
 *
 * Threads: any number at once. With a NULL mesh these give zeroes, and write nothing. */
#ifndef YONDER_MESH_H
#define YONDER_MESH_H

#include <yonder/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct yonder_mesh yonder_mesh;

typedef struct yonder_mesh_info {
    double origin[3]; /* the section's lowest corner. Quads and vertices are measured from it. */
    int level;        /* from 0 to 10: the section is 32 << level nodes wide */
    size_t quad_count;
} yonder_mesh_info;

yonder_mesh_info yonder_mesh_describe(const yonder_mesh *mesh);

/* The way that a face looks. Half of it is the axis. */
typedef enum yonder_side {
    YONDER_MINUS_X,
    YONDER_PLUS_X,
    YONDER_MINUS_Y,
    YONDER_PLUS_Y,
    YONDER_MINUS_Z,
    YONDER_PLUS_Z
} yonder_side;

/* A rectangle, as a box with no thickness along its side's axis. */
typedef struct yonder_quad {
    float low[3], high[3];
    uint16_t material; /* for yonder_world_material */
    uint8_t side;      /* a yonder_side */
    uint8_t light;     /* by day in the low four bits, and by night in the high four */
    /* It is on the section's border, and closes the gap beside a section of another level. Most of
     * it is underground, so a little depth bias keeps its edge from showing through. */
    bool is_seam;
} yonder_quad;

/* Writes all the quads and returns their number, or with room for fewer, writes none and returns 0.
 */
size_t yonder_mesh_quads(const yonder_mesh *mesh, yonder_quad *quads, size_t room_quads);

typedef struct yonder_vertex {
    float position[3];
    uint8_t colour[4]; /* the material's red, green and blue, and 255 unless it is translucent */
    uint16_t material; /* the rest are its quad's */
    uint8_t side, light;
    bool is_seam;
} yonder_vertex;

typedef struct yonder_triangles {
    yonder_vertex *vertices; /* yours, with room for 4 for each quad */
    uint32_t *indices;       /* likewise 6. They are the same for every mesh, so it may be NULL. */
    size_t room_quads;
    /* Each quad grows by this much of a cell all round. Quads meet in T-junctions, where a
     * rasteriser can drop a pixel now and then, and 0.01 is enough to hide that. */
    float overlap_cells;
} yonder_triangles;

/* The same as triangles. Quad q has the vertices from 4q on and the indices from 6q on. For corners
 * a, b and c, the cross product of b - a and c - a points the way that the face looks. */
size_t yonder_mesh_triangles(const yonder_mesh *mesh, const yonder_triangles *triangles);

#ifdef __cplusplus
}
#endif

#endif
