/* triangles.h: the surface provider from which the public tiles of goanna:v1 were captured. Its
 * land is a pattern of pyramids, with a tree every 16 nodes, and it ends at x = 1000. */
#ifndef YD_TRIANGLES_H
#define YD_TRIANGLES_H

#include "goanna/surface.h"

#define TRIANGLES_REVISION "1c58a3f7ae44f289403cbfafd513b94ba6a61264"

enum { TRIANGLES_END = 1000 };

/* Numbers in the palette. */
enum {
    TRI_SAND = 1,
    TRI_SANDSTONE,
    TRI_GRASS,
    TRI_DIRT,
    TRI_WATER,
    TRI_TREE,
    TRI_LEAVES,
    TRI_SNOW
};

int triangles_height(int x, int z);

/* Overwrites the surface. */
void triangles_fill(const yd_goanna_tile *tile, yd_goanna_surface *surface);

/* Appends the body of a surface that has that palette. */
void triangles_write(const yd_goanna_tile *tile, const yd_goanna_surface *surface, yd_bytes *out);

#endif
