/* window.h: an SDL window with an OpenGL 4.5 context, and text over it. */
#ifndef YD_WINDOW_H
#define YD_WINDOW_H

#include "app/settings.h"
#include "window/painter.h"

#include <SDL_events.h>

typedef struct yd_window yd_window;

bool yd_window_has_display(void);

/* The size is in the desktop's units. Makes its context current on this thread. */
[[nodiscard]] yd_window *yd_window_create(const char *title, int width, int height,
                                          yd_error *error);
void yd_window_destroy(yd_window *window);

/* Follows those that are about the window, and the screen that it is on. Call it every frame. */
void yd_window_apply(yd_window *window, const yd_settings *settings);

void yd_window_hide(yd_window *window, bool hidden);

/* The first is in pixels, and the second in the painter's points. */
void yd_window_size(const yd_window *window, int *width, int *height);
yd_rect yd_window_area(const yd_window *window);

/* Takes the next of the events that SDL_PumpEvents gathered, with its position in points. */
bool yd_window_next_event(const yd_window *window, SDL_Event *event);

yd_painter *yd_window_painter(const yd_window *window);

/* Draws what has been painted over the picture, shows it all, and waits out the frame cap. */
void yd_window_present(yd_window *window);

#endif
