/* flying.h: the controls of a free camera. */
#ifndef YD_FLYING_H
#define YD_FLYING_H

#include "window/controls.h"
#include "window/places_panel.h"
#include "window/window.h"

typedef struct yd_flying {
    double speed; /* nodes a second */
    yd_places_panel panel;
} yd_flying;

yd_flying yd_flying_create(void);
void yd_flying_destroy(yd_flying *flying);

/* Takes the window's events, and moves the camera and the time of day by `elapsed_s` of them.
 * True if that took it through a gate. */
bool yd_fly(yd_flying *flying, yd_controls *controls, const yd_window *window, double elapsed_s,
            yd_viewer *viewer);

#endif
