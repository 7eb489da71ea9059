/* portal_shots.h: draws the far sides of open gates, each into a picture that the main shot's
 * horizon then shows. A frame calls the first four in this order. */
#ifndef YD_PORTAL_SHOTS_H
#define YD_PORTAL_SHOTS_H

#include "render/shot.h"
#include "view/portals.h"

typedef struct yd_portal_shot {
    yd_shot *shot;   /* null until it is first drawn */
    uint64_t number; /* of the portal that it is for */
    GLuint query;    /* of whether any of the horizon could be seen */
    bool was_queried, is_drawn;
} yd_portal_shot;

/* All zeroes has none. */
typedef struct yd_portal_shots {
    yd_portals plan;
    yd_portal_shot shots[YD_MOST_PORTALS];
    yd_far_sides far_sides;
    yd_drawn_boxes boxes; /* scratch */
} yd_portal_shots;

/* As yd_portals_update. An eye that has gone through a gate takes over the far side's shadows,
 * and what it knows to be hidden. */
void yd_portal_shots_update(yd_portal_shots *all, yd_shot *host, yd_view *view, yd_scene *scene);

/* Before the host is prepared. */
[[nodiscard]] bool yd_portal_shots_prepare(yd_portal_shots *all, yd_shot *host, const yd_view *view,
                                           const yd_scene *scene, const yd_frame_desc *desc,
                                           yd_error *error);

void yd_portal_shots_draw(const yd_portal_shots *all);

/* After the host is drawn: finds which horizons it hides, so that the next frame can skip them. */
void yd_portal_shots_look(yd_portal_shots *all, const yd_shot *host);

void yd_portal_shots_destroy(yd_portal_shots *all);

#endif
