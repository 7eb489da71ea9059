/* controls.h: the keys that every window has, and looking around. */
#ifndef YD_CONTROLS_H
#define YD_CONTROLS_H

#include "view/camera.h"

#include <SDL.h>

/* All zeroes is how a window starts. */
typedef struct yd_controls {
    bool help_shown, overlay_hidden;
    bool quit, screenshot;
    bool pressed;     /* any key or the wheel, since this was last cleared */
    double turned[2]; /* degrees to the right and up, that no pose has been given yet */
} yd_controls;

/* Those keys, as lines of text. */
extern const char yd_controls_help[];

/* True if the event is one that works even while text is being typed. */
bool yd_controls_handle_always(yd_controls *controls, const SDL_Event *event);

/* True if the event took the mouse, let it go, or moved it. */
bool yd_controls_handle_mouse(yd_controls *controls, const SDL_Event *event);

/* Turns by what the mouse has done, and by `elapsed_s` of the arrow keys. */
void yd_controls_turn(yd_controls *controls, double elapsed_s, double *yaw, double *pitch);

/* 1, -1 or 0. Keys go by their place, so that WASD is the same shape on every layout. */
int yd_keys_held(SDL_Scancode more, SDL_Scancode less);

#endif
