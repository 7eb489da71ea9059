/* paint_store.h: the GPU's copy of the skins' atlas, and of their rows of paints. */
#ifndef YD_PAINT_STORE_H
#define YD_PAINT_STORE_H

#include "looks/skins.h"
#include "render/texture.h"

/* An atlas's pages. All zeroes has none. */
typedef struct yd_atlas_texture {
    GLuint texture;
    int pages;
} yd_atlas_texture;

/* Copies in what has been added to the atlas. */
void yd_atlas_texture_update(yd_atlas_texture *copy, yd_atlas *atlas);
void yd_atlas_texture_destroy(yd_atlas_texture *copy);

/* All zeroes is empty. */
typedef struct yd_paint_store {
    yd_atlas_texture atlas;
    yd_table_texture table;
    YD_ARRAY(struct yd_paint_entry) entries; /* of the table */
    YD_ARRAY(uint32_t) animated;             /* the numbers of those that have several frames */
} yd_paint_store;

/* Takes in what the skins have gained, moves animations to this moment, and binds the textures. */
void yd_paint_store_bind(yd_paint_store *store, const yd_skins *skins, double seconds);
void yd_paint_store_destroy(yd_paint_store *store);

#endif
