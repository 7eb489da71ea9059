/* window.h: an SDL window with an OpenGL 4.5 context, and text over it. */
#ifndef YD_WINDOW_H
#define YD_WINDOW_H

#include "app/painter.h"

typedef struct yd_window yd_window;

bool yd_window_has_display(void);

/* Makes its context current on this thread. */
[[nodiscard]] yd_window *yd_window_create(const char *title, int width, int height,
                                          yd_error *error);
void yd_window_destroy(yd_window *window);

/* In pixels. */
void yd_window_size(const yd_window *window, int *width, int *height);

yd_painter *yd_window_painter(const yd_window *window);

/* Draws what has been painted over the picture, and shows it all. */
void yd_window_present(yd_window *window);

#endif
