/* draws.h: turns a view's choices into draws. It culls by frustum and by the way faces look, and
 * switches on the cuts that close the seams between tiles. Part of yd_view_update. */
#ifndef YD_DRAWS_H
#define YD_DRAWS_H

#include "view/view.h"

void yd_view_list_draws(yd_view *view, const yd_scene *scene, vec4 frustum[6]);

/* True if a sealed mesh of the tile shows nothing, at this level or any finer one. */
bool yd_tile_is_buried(const yd_tile *tile, const yd_tile_mesh *mesh);

#endif
