/* controls.h: the keys that every window has, and looking around. Handling an event only changes
 * what is here, so it may be done under the game's lock. */
#ifndef YD_CONTROLS_H
#define YD_CONTROLS_H

#include "view/camera.h"
#include "window/map_controls.h"
#include "window/settings_panel.h"

#include <SDL_events.h>

/* Give it settings, and leave the rest zero. */
typedef struct yd_controls {
    yd_settings settings;
    yd_settings_panel panel;
    yd_map_controls map;
    YD_ARRAY(yd_action) asked; /* of the keys that every window has, and yet to be obeyed */
    bool down[YD_INPUT_COUNT]; /* pressed in the world, and still held */
    bool quit;
    bool pressed;        /* any key or the wheel, since this was last cleared */
    bool mouse_borrowed; /* by a panel, and to be taken again when that closes */
    double turned[2];    /* degrees to the right and up, that no pose has been given yet */
} yd_controls;

void yd_controls_destroy(yd_controls *controls);

/* An event goes to the first, then to the chat or a form if one is open, and then to the second.
 * Both return true if that is the end of it. While `typing`, only function keys are commands. */
bool yd_controls_handle_first(yd_controls *controls, const SDL_Event *event, bool typing);
bool yd_controls_handle_last(yd_controls *controls, const SDL_Event *event);

/* Frees the pointer for as long as a form, the settings panel or the map is open. */
void yd_controls_lend_mouse(yd_controls *controls, bool form_is_open);

bool yd_controls_held(const yd_controls *controls, yd_action action);

/* 1, -1 or 0. */
int yd_controls_axis(const yd_controls *controls, yd_action more, yd_action less);

/* Turns by what the mouse has done, and by `elapsed_s` of the keys. */
void yd_controls_turn(yd_controls *controls, double elapsed_s, double *yaw, double *pitch);

#endif
