/* sod_store.h: the points of the sods that are loaded, in three textures, and the drawing of their
 * triangles. There are no vertices in memory: an index says which point to fetch. */
#ifndef YD_SOD_STORE_H
#define YD_SOD_STORE_H

#include "render/texture.h"
#include "view/view.h"

enum { YD_SOD_TEXTURES = 3 };

typedef struct yd_sod_store {
    GLuint textures[YD_SOD_TEXTURES]; /* in the order of yd_sod_points */
    int rows;                         /* of slots */
    GLuint indices, vertex_array;
    yd_range parts[YD_SOD_STRIDES + YD_SOD_EDGES]; /* of those: each stride, and then each wall */
    float foot;

    /* Scratch */
    yd_table_texture table;
    YD_ARRAY(struct yd_sod_record) records;
    YD_ARRAY(GLsizei) counts;
    YD_ARRAY(const void *) starts;
    YD_ARRAY(GLint) bases;
} yd_sod_store;

yd_sod_store yd_sod_store_create(void);
void yd_sod_store_destroy(yd_sod_store *store);

/* Copies this frame's uploads. */
void yd_sod_store_update(yd_sod_store *store, const yd_turf *turf);

void yd_sod_store_bind(const yd_sod_store *store);

/* With the program that is in use, whose vertex shader is sod.vert, and from that origin. */
void yd_sod_store_draw(yd_sod_store *store, const yd_sod_draws *draws, const double origin[3]);

#endif
