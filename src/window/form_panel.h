/* form_panel.h: shows the form that is open, and lets the user fill it in. */
#ifndef YD_FORM_PANEL_H
#define YD_FORM_PANEL_H

#include "play/game.h"
#include "window/typing.h"

#include <SDL_events.h>

/* All zeroes is ready for use. */
typedef struct yd_form_panel {
    unsigned serial; /* of the dialog that the rest is about */
    size_t focus;    /* a widget's number; past the last if none has it */
    yd_rect place;   /* as last painted */
    float unit;      /* points for each of the form's own lengths */
    /* The wheel scrolls all that can be, together. In points. */
    float scroll, most_scroll;
} yd_form_panel;

/* Both are for when a dialog is open. */
void yd_form_panel_handle(yd_form_panel *panel, const SDL_Event *event, yd_game *game);
void yd_form_panel_paint(yd_form_panel *panel, yd_painter *painter, yd_game *game, yd_rect window);

#endif
