#include "app/typing.h"

#include "base/writer.h"

#include <math.h>

static const float PADDING = 5;

bool yd_is_press_of(const SDL_Event *event, SDL_Keycode key) {
    return event->type == SDL_KEYDOWN && event->key.keysym.sym == key;
}

bool yd_is_enter(const SDL_Event *event) {
    return yd_is_press_of(event, SDLK_RETURN) || yd_is_press_of(event, SDLK_KP_ENTER);
}

static void append(yd_bytes *text, const char *more, size_t limit_bytes, bool many_lines) {
    if (text->count + strlen(more) > limit_bytes) {
        return;
    }
    for (const unsigned char *c = (const unsigned char *)more; *c; c++) {
        if (*c >= ' ' || (*c == '\n' && many_lines)) {
            yd_write_u8(text, *c);
        }
    }
}

void yd_type_into(yd_bytes *text, const SDL_Event *event, size_t limit_bytes, bool many_lines) {
    if (event->type == SDL_TEXTINPUT) {
        append(text, event->text.text, limit_bytes, many_lines);
    } else if (yd_is_enter(event)) {
        append(text, "\n", limit_bytes, many_lines);
    } else if (yd_is_press_of(event, SDLK_BACKSPACE)) {
        while (text->count > 0 && (text->items[--text->count] & 0xC0) == 0x80) {
            /* the rest of a character in UTF-8 */
        }
    } else if (yd_is_press_of(event, SDLK_v) && event->key.keysym.mod & KMOD_CTRL) {
        char *pasted = SDL_GetClipboardText();
        append(text, pasted, limit_bytes, many_lines);
        SDL_free(pasted);
    }
}

void yd_paint_typed(yd_painter *painter, const char *text, yd_rect place, bool focused,
                    bool many_lines) {
    char *shown = yd_format("%s%s", text, focused ? "|" : "");
    yd_rect room = yd_rect_grown(place, -PADDING);
    yd_text_style style = {.alignment = {1, 1}, .wrap_pixels = many_lines ? room.width : 0};
    yd_rect size = yd_measure_text(painter, shown, 0, 0, &style);
    float x = room.x + (focused ? fminf(room.width - size.width, 0) : 0);
    float spare = room.height - size.height;
    float y = room.y + spare / 2;
    if (many_lines) {
        y = room.y + (focused ? fminf(spare, 0) : 0);
    }
    yd_canvas_clip(yd_painter_canvas(painter), &place);
    yd_paint_text(painter, shown, x, y, &style);
    yd_canvas_clip(yd_painter_canvas(painter), NULL);
    free(shown);
}
