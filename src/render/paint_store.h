/* paint_store.h: the GPU's copy of the skins' atlas, and of their rows of paints. */
#ifndef YD_PAINT_STORE_H
#define YD_PAINT_STORE_H

#include "looks/skins.h"
#include "render/texture.h"

/* All zeroes is empty. */
typedef struct yd_paint_store {
    GLuint atlas;
    int pages;
    yd_table_texture table;
    YD_ARRAY(struct yd_paint_entry) entries; /* of the table */
    YD_ARRAY(uint32_t) animated;             /* the numbers of those that have several frames */
} yd_paint_store;

/* Takes in what the skins have gained, moves animations to this moment, and binds the textures. */
void yd_paint_store_bind(yd_paint_store *store, const yd_skins *skins, double seconds);
void yd_paint_store_destroy(yd_paint_store *store);

#endif
