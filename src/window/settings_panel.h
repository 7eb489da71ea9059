/* settings_panel.h: lists the settings at the side of the window, and lets the user change them. */
#ifndef YD_SETTINGS_PANEL_H
#define YD_SETTINGS_PANEL_H

#include "app/settings.h"
#include "window/typing.h"

#include <SDL_events.h>

/* All zeroes is closed; release it with free(panel.typed.items). */
typedef struct yd_settings_panel {
    bool open;
    bool editing; /* the focus is being typed into, or is waiting for a key */
    yd_setting focus;
    yd_bytes typed;
    yd_error remark; /* on the last change; only its message */
    yd_rect rows;    /* as last painted */
    int first_row;   /* likewise */
} yd_settings_panel;

void yd_settings_panel_toggle(yd_settings_panel *panel);

/* Both are for when it is open. The first is false if the panel has no use for the event. */
bool yd_settings_panel_handle(yd_settings_panel *panel, const SDL_Event *event,
                              yd_settings *settings);
void yd_settings_panel_paint(yd_settings_panel *panel, yd_painter *painter,
                             const yd_settings *settings, yd_rect window);

#endif
