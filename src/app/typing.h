/* typing.h: text that is being typed, in the chat or in a form. */
#ifndef YD_TYPING_H
#define YD_TYPING_H

#include "app/painter.h"
#include "base/memory.h"

#include <SDL.h>

/* Applies a typed character, Backspace or Ctrl+V. Line feeds are left out, unless `many_lines`. */
void yd_type_into(yd_bytes *text, const SDL_Event *event, size_t limit_bytes, bool many_lines);

/* Paints as much of its end as fits, with a caret if it is `focused`. */
void yd_paint_typed(yd_painter *painter, const char *text, yd_rect place, bool focused,
                    bool many_lines);

bool yd_is_press_of(const SDL_Event *event, SDL_Keycode key);
bool yd_is_enter(const SDL_Event *event);

#endif
