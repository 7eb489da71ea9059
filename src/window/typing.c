#include "window/typing.h"

#include "app/sdl.h"
#include "base/writer.h"
#include "window/events.h"

#include <math.h>

constexpr float PADDING = 5;

static void append(yd_bytes *text, const char *more, size_t limit_bytes, bool many_lines) {
    size_t length = strlen(more);
    if (text->count + length > limit_bytes) {
        return;
    }
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = (uint8_t)more[i];
        if (byte >= ' ' || (byte == '\n' && many_lines)) {
            yd_write_u8(text, byte);
        }
    }
}

static void erase_character(yd_bytes *text) {
    bool within_character = true;
    while (within_character && text->count > 0) {
        text->count--;
        within_character = (text->items[text->count] & 0xC0) == 0x80; /* as UTF-8 marks it */
    }
}

void yd_type_into(yd_bytes *text, const SDL_Event *event, size_t limit_bytes, bool many_lines) {
    if (event->type == SDL_TEXTINPUT) {
        append(text, event->text.text, limit_bytes, many_lines);
    } else if (yd_is_enter(event)) {
        append(text, "\n", limit_bytes, many_lines);
    } else if (yd_is_press_of(event, SDLK_BACKSPACE)) {
        erase_character(text);
    } else if (yd_is_press_of(event, SDLK_v) && event->key.keysym.mod & KMOD_CTRL) {
        char *pasted = yd_sdl()->SDL_GetClipboardText();
        append(text, pasted, limit_bytes, many_lines);
        yd_sdl()->SDL_free(pasted);
    }
}

char *yd_typed_trimmed(const yd_bytes *text) {
    yd_string rest = yd_string_of_bytes(text);
    while (rest.length > 0 && rest.text[rest.length - 1] == ' ') {
        rest.length--;
    }
    while (rest.length > 0 && rest.text[0] == ' ') {
        rest = (yd_string){rest.text + 1, rest.length - 1};
    }
    return yd_string_copy(rest);
}

static void paint_within(yd_painter *painter, const char *text, yd_rect place, float x, float y,
                         const yd_text_style *style) {
    yd_painter_clip(painter, place);
    yd_paint_text(painter, text, x, y, style);
    yd_painter_unclip(painter);
}

void yd_paint_typed_line(yd_painter *painter, const char *text, yd_rect place, bool focused) {
    char *shown = yd_format("%s%s", text, focused ? "|" : "");
    yd_rect room = yd_rect_grown(place, -PADDING);
    yd_text_style style = {.alignment = {1, 0}};
    float hidden = fmaxf(yd_measure_text(painter, shown, 0, 0, &style).width - room.width, 0);
    paint_within(painter, shown, place, room.x - (focused ? hidden : 0), room.y + room.height / 2,
                 &style);
    free(shown);
}

float yd_paint_typed_lines(yd_painter *painter, const char *text, yd_rect place, bool focused,
                           float scroll) {
    char *shown = yd_format("%s%s", text, focused ? "|" : "");
    yd_rect room = yd_rect_grown(place, -PADDING);
    yd_text_style style = {.alignment = {1, 1}, .wrap_points = room.width};
    float hidden = fmaxf(yd_measure_text(painter, shown, 0, 0, &style).height - place.height, 0);
    hidden += hidden > 0 ? 2 * PADDING : 0;
    paint_within(painter, shown, place, room.x, room.y - (focused ? hidden : fminf(scroll, hidden)),
                 &style);
    free(shown);
    return hidden;
}
