/* frontier.h: how far terrain goes in each direction, so that haze can hide where it ends.
 *
 * Seen from above, ray s of YD_SECTORS passes s / YD_SECTORS of the way round the diamond
 * |x| + |z| = 1, from +X toward +Z. A shader finds that with one division, and no arctangent. */
#ifndef YD_FRONTIER_H
#define YD_FRONTIER_H

#include "view/view.h"

/* True if the frontier is measured from the tile's children. The view loads them wherever it is
 * looking, so that the haze does not change as the camera turns. */
bool yd_frontier_looks_into(const yd_view *view, const yd_tile *tile);

/* Sets the view's terrain_begins and terrain_ends. Part of yd_view_update. */
void yd_frontier_measure(yd_view *view, const yd_scene *scene);

/* Haze closes in over this share of the way to where it hides all. */
constexpr float YD_FRONTIER_FADE = 0.2F;

/* Where along each ray haze should hide all. A small world, or one that is seen from outside, is
 * there to be looked at, and keeps its edges. */
void yd_frontier_haze(const yd_view *view, float hidden_nodes[YD_SECTORS]);

#endif
