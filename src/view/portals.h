/* portals.h: the views that gates add to a frame. No GL.
 *
 * A portal is the view through an open gate. Its eye is the main one, carried to behind the far
 * gate, and it draws only the horizon's rectangle. The arrival is a view that stands in front of
 * the far end of the nearest linked gate, and loads what a traveller will need. */
#ifndef YD_PORTALS_H
#define YD_PORTALS_H

#include "view/plugs.h"
#include "view/view.h"

constexpr int YD_MOST_PORTALS = 2;
constexpr double YD_LEAST_PORTAL_PIXELS = 12; /* the side of a square as large as its horizon */
constexpr double YD_PRELOAD_NODES = 64;       /* from the eye to a gate */

/* It keeps to one connection for as long as it can, since shadows are kept between frames. */
typedef struct yd_portal {
    yd_gate gate;
    uint64_t number; /* changes when it takes up another connection; 0 while it has none */
    bool in_view;    /* if so, its view has been updated in this frame */
    yd_view view;
    yd_plugs plugs; /* of the far gate */
} yd_portal;

/* All zeroes has none. */
typedef struct yd_portals {
    yd_portal portals[YD_MOST_PORTALS];
    uint64_t last_number;

    bool has_departure;
    yd_gate departure; /* whose far side is the arrival's */
    yd_view arrival;
    double last_eye[3];
} yd_portals;

void yd_portals_destroy(yd_portals *portals);

/* In place of yd_view_update for the main view, whose counts of what is waiting then take in the
 * others'. There is an arrival only if it is `moving`. */
void yd_portals_update(yd_portals *portals, yd_view *view, yd_scene *scene);

/* True if the eye has gone through the departure since the last update. */
bool yd_portals_have_carried(const yd_portals *portals, const yd_view *view);

/* The number in `portals` of the one that has this gate's connection, or -1. */
int yd_portals_find(const yd_portals *portals, const yd_gate *gate);

#endif
