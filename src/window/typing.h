/* typing.h: text that is being typed, in the chat, a form or a panel. */
#ifndef YD_TYPING_H
#define YD_TYPING_H

#include "base/memory.h"
#include "window/painter.h"

#include <SDL.h>

/* Applies a typed character, Backspace or Ctrl+V. Line feeds are left out, unless `many_lines`. */
void yd_type_into(yd_bytes *text, const SDL_Event *event, size_t limit_bytes, bool many_lines);

/* Without the spaces around it, to be freed. */
char *yd_typed_trimmed(const yd_bytes *text);

/* Both paint what fits, or if `focused`, its end and a caret. The second wraps the text, starts at
 * most `scroll` points down, and returns how far it could. */
void yd_paint_typed_line(yd_painter *painter, const char *text, yd_rect place, bool focused);
float yd_paint_typed_lines(yd_painter *painter, const char *text, yd_rect place, bool focused,
                           float scroll);

#endif
