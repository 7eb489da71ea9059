/* draws.h: turns a view's choices into draws. It culls by frustum and by the way faces look, and
 * switches on the cuts that close the seams between tiles. Part of yd_view_update. */
#ifndef YD_DRAWS_H
#define YD_DRAWS_H

#include "view/view.h"

void yd_view_list_draws(yd_view *view, const yd_scene *scene, vec4 frustum[6]);

/* A tile's best mesh, and where it is from an eye. */
typedef struct yd_placed_mesh {
    const yd_tile_mesh *best;
    float cell_nodes;
    yd_bounds section;
    yd_bounds surface; /* around the quads that are not cuts */
} yd_placed_mesh;

void yd_place_mesh(yd_placed_mesh *placed, const yd_tile *tile, const double eye[3]);

/* Both add a draw, unless it would be empty, and return its size. The first takes the groups from
 * `first` to `last`. */
size_t yd_draws_add_quads(yd_draws *draws, const yd_placed_mesh *placed, int first, int last);
size_t yd_draws_add_facets(yd_draws *draws, const yd_placed_mesh *placed, int group);

/* True if a sealed mesh of the tile shows nothing, at this level or any finer one. */
bool yd_tile_is_buried(const yd_tile *tile, const yd_tile_mesh *mesh);

#endif
