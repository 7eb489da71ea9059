/* map_controls.h: what the keys and the mouse do to the maps. */
#ifndef YD_MAP_CONTROLS_H
#define YD_MAP_CONTROLS_H

#include "window/lens.h"

#include <SDL_events.h>

/* All zeroes is how it starts. */
typedef struct yd_map_controls {
    bool open;    /* the full-screen map */
    bool panned;  /* away from the eye, which it otherwise follows */
    yd_lens lens; /* as last painted, and as changed since */
    double zoom;  /* the scale that is wanted, of which the lens has the nearest sharp one */
    double pointer[2];
    double pressed_at[2];
    bool pressed, dragged;

    yd_lens minimap; /* as last painted; it has no width unless a click on it goes there */
    bool clicked;    /* on either map, and yet to be obeyed */
    double target[2];
} yd_map_controls;

void yd_map_controls_toggle(yd_map_controls *controls);

/* By so many steps inward, about the middle of the full-screen map. */
void yd_map_controls_zoom(yd_map_controls *controls, int steps);

/* True if that is the end of the event. */
bool yd_map_controls_handle(yd_map_controls *controls, const SDL_Event *event);

#endif
