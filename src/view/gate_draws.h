/* gate_draws.h: chooses the gates that a view or a shadow map draws, and how finely. No GL. */
#ifndef YD_GATE_DRAWS_H
#define YD_GATE_DRAWS_H

#include "view/gate_bounds.h"
#include "view/view.h"

typedef struct yd_gate_draw {
    yd_gate gate;
    vec3 middle; /* of the ring, from the eye */
    float distance;
    int level; /* see gate/model.h */
    uint8_t lights[YD_GATE_PROBES];
} yd_gate_draw;

typedef YD_ARRAY(yd_gate_draw) yd_gate_draws;

/* Its outline may be out by `tolerance_nodes`. It has no light or distance yet. */
yd_gate_draw yd_gate_draw_of(const yd_gate *gate, const double eye[3], double tolerance_nodes);

/* Whether a gate with these bounds is near enough to be drawn. */
bool yd_view_reaches_gate(const yd_view *view, const yd_bounds *bounds);

/* Replaces `draws` with those that may show, from front to back. */
void yd_view_list_gates(const yd_view *view, yd_gate_draws *draws);

#endif
