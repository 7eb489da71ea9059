/* panel.h: draws a block of text over the picture. */
#ifndef YD_PANEL_H
#define YD_PANEL_H

#include "base/error.h"

#include <stdint.h>

typedef struct yd_panel yd_panel;

yd_panel *yd_panel_create(yd_error *error);
void yd_panel_destroy(yd_panel *panel);

/* Four bytes a pixel, top row first, `pitch` bytes apart. The fourth byte is the ink. */
void yd_panel_set_text(yd_panel *panel, const uint8_t *pixels, int width, int height, int pitch);

/* Draws it in the top left corner of a window that is `window_height` pixels high. */
void yd_panel_draw(const yd_panel *panel, int window_height);

#endif
