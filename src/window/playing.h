/* playing.h: the controls of a player on a server, and all that is painted for them. */
#ifndef YD_PLAYING_H
#define YD_PLAYING_H

#include "app/viewer.h"
#include "window/chat_panel.h"
#include "window/controls.h"
#include "window/form_panel.h"
#include "window/window.h"

/* All zeroes is how it starts; release it with yd_playing_destroy. */
typedef struct yd_playing {
    yd_chat_panel chat;
    yd_form_panel form;
    bool position_hidden; /* by the server */
    bool in_form;
    int health;
    double hurt_s;
} yd_playing;

void yd_playing_destroy(yd_playing *playing);

/* Gives the window's events to the game, and makes the viewer and the window show how that stands.
 * Sets `controls->quit` if the session is over. */
void yd_play(yd_playing *playing, yd_controls *controls, double elapsed_s, yd_viewer *viewer,
             yd_window *window);

#endif
