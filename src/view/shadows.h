/* shadows.h: chooses what to draw into the sun's shadow maps, and when. No GL.
 *
 * Each cascade is a ball around the eye, four times as wide as the one before, so turning changes
 * none of them. They are kept from frame to frame. When one has fallen behind the eye, the sun or
 * the terrain, it is drawn again into a spare map, a little in each frame, and then swapped in.
 *
 * Only faces that look away from the sun are drawn. Terrain is closed, so they cast the same
 * shadows; there are fewer of them; and no lit face can shade itself. */
#ifndef YD_SHADOWS_H
#define YD_SHADOWS_H

#include "view/gate_draws.h"

enum { YD_CASCADES = 5 };

typedef struct yd_cascade {
    double centre[3];
    float radius; /* 0 if there is none */
    vec3 to_sun;
    uint64_t contents; /* a hash of what casts into it */
} yd_cascade;

/* What one frame draws into one map. Origins are from the cascade's centre. */
typedef struct yd_shadow_step {
    yd_cascade cascade;
    int number;
    bool first, last; /* of those that the cascade takes */
    yd_draws quads, facets;
    yd_sod_draws sods;
    yd_gate_draws gates;
} yd_shadow_step;

/* All zeroes has no shadows yet. */
typedef struct yd_shadows {
    yd_cascade cascades[YD_CASCADES]; /* as they are once the steps have been drawn */
    yd_shadow_step steps[YD_CASCADES];
    int step_count;
    int texels; /* along each side of a map */

    yd_cascade next; /* the one that is being drawn */
    int next_number;
    float urgency;
    yd_keys casters;   /* that it still needs */
    yd_sod_draws sods; /* likewise */
    yd_gate_draws gates;
    unsigned turns;
} yd_shadows;

/* After yd_view_update, in the same frame. With `afresh`, all are drawn now, and for this view
 * alone, so that the picture does not depend on the frames before. */
void yd_shadows_update(yd_shadows *shadows, const yd_view *view, const yd_scene *scene, int texels,
                       bool afresh);
void yd_shadows_destroy(yd_shadows *shadows);

/* From positions relative to `origin` to where the cascade is the unit ball, with the sun at +Z. */
void yd_cascade_matrix(const yd_cascade *cascade, const double origin[3], mat4 matrix);

#endif
