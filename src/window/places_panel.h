/* places_panel.h: lists the bookmarks and gates, and lets the user act on them. */
#ifndef YD_PLACES_PANEL_H
#define YD_PLACES_PANEL_H

#include "app/viewer.h"
#include "window/typing.h"

#include <SDL_events.h>

typedef enum yd_places_task { YD_CHOOSING, YD_ADDING, YD_RENAMING, YD_REMOVING } yd_places_task;

/* All zeroes is closed; release it with free(panel.typed.items). */
typedef struct yd_places_panel {
    bool open;
    yd_places_task task;
    int focus;
    yd_bytes typed;
    bool skips_text; /* that of the key which began the typing */
    yd_error remark; /* on the last thing done; only its message */
    yd_rect rows;    /* as last painted */
    int first_row;   /* likewise */
} yd_places_panel;

void yd_places_panel_open(yd_places_panel *panel, yd_viewer *viewer);

/* Both are for when it is open. The first is false if the panel has no use for the event. */
bool yd_places_panel_handle(yd_places_panel *panel, const SDL_Event *event, yd_viewer *viewer);
void yd_places_panel_paint(yd_places_panel *panel, yd_painter *painter, const yd_viewer *viewer,
                           yd_rect window);

/* For when it is closed: near a gate, a line that says what that is doing, and the keys. */
void yd_gate_hint_paint(yd_painter *painter, const yd_viewer *viewer, const yd_settings *settings,
                        yd_rect window);

constexpr float YD_PLACE_ROW_HEIGHT = 26;

#endif
