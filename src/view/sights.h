/* sights.h: how sections lie to a view's camera, for eight siblings at a time. It reads no tile.
 * Part of yd_view_update. */
#ifndef YD_SIGHTS_H
#define YD_SIGHTS_H

#include "view/view.h"

/* What is the same for all sections. */
typedef struct yd_sighter {
    const yd_view *view;
    vec4 frustum[6];
    float shadow_nodes[6]; /* how much farther inside each of those planes a shadow can reach */
    vec3 source;           /* of the camera's rays */
} yd_sighter;

/* All by octant, and the masks with a bit for each. */
typedef struct yd_sights {
    float distances[YD_OCTANTS]; /* as far as the nearest point looks, and never 0 */
    uint8_t in_view;
    uint8_t shades_view; /* it is in view, or its shadow or one of its shapes may be */
    int nearest;         /* so that i ^ nearest goes from front to back */
} yd_sights;

/* Borrows the view. */
yd_sighter yd_sighter_of(const yd_view *view);

/* `first` is the sibling in octant 0. Unless their parent shades the view, none of them does. */
yd_sights yd_sight_siblings(const yd_sighter *sighter, yd_key first, bool parent_shades_view);

#endif
