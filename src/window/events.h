/* events.h: the keys and clicks that mean the same in every panel, and how they move a list. */
#ifndef YD_EVENTS_H
#define YD_EVENTS_H

#include <SDL_events.h>

bool yd_is_press_of(const SDL_Event *event, SDL_Keycode key);
bool yd_is_enter(const SDL_Event *event);
bool yd_is_click(const SDL_Event *event); /* the left button going down */
bool yd_is_quit(const SDL_Event *event);  /* Ctrl+Q, or the window's own button */

/* How far down a list a key or the wheel moves the focus. */
int yd_rows_moved_by(const SDL_Event *event, int total);

/* Scrolls a list from `first_row`, by as little as keeps the focus in sight and the list full.
 * There is room for `shown` rows, of `total`. */
int yd_first_row_shown(int first_row, int focus, int shown, int total);

#endif
