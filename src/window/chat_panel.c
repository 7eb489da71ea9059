#include "window/chat_panel.h"

#include "base/numbers.h"
#include "window/events.h"

enum { MAX_TYPED_BYTES = 2000, RECENT_LINES = 8, SCROLL_LINES = 5 };

constexpr double RECENT_S = 30;
constexpr float MARGIN = 10;
constexpr float ABOVE_HOTBAR = 130;
constexpr float ENTRY_HEIGHT = 28;

void yd_chat_panel_open(yd_chat_panel *panel, const char *start) {
    panel->open = panel->opening = true;
    panel->typed.count = panel->scrolled = 0;
    yd_write_text(&panel->typed, yd_string_of(start));
}

static void scroll(yd_chat_panel *panel, const yd_chat *chat, int lines) {
    int most = (int)(chat->count < YD_CHAT_LINES ? chat->count : YD_CHAT_LINES) - 1;
    panel->scrolled = (size_t)yd_max(yd_min((int)panel->scrolled + lines, most), 0);
}

void yd_chat_panel_handle(yd_chat_panel *panel, const SDL_Event *event, yd_game *game) {
    if (panel->opening && event->type == SDL_TEXTINPUT) {
        panel->opening = false;
        return;
    }
    panel->opening &= event->type != SDL_KEYDOWN;
    if (yd_is_enter(event) && panel->typed.count > 0) {
        yd_game_say(game, yd_string_of_bytes(&panel->typed));
    }
    int pages = yd_is_press_of(event, SDLK_PAGEUP) - yd_is_press_of(event, SDLK_PAGEDOWN);
    scroll(panel, &game->chat,
           event->type == SDL_MOUSEWHEEL ? event->wheel.y : pages * SCROLL_LINES);
    yd_type_into(&panel->typed, event, MAX_TYPED_BYTES, false);
    panel->open = !yd_is_enter(event) && !yd_is_press_of(event, SDLK_ESCAPE);
}

static void paint_lines(const yd_chat_panel *panel, yd_painter *painter, const yd_chat *chat,
                        yd_rect room) {
    yd_text_style style = {.backing = YD_SHADE, .alignment = {1, -1}, .wrap_points = room.width};
    size_t number = chat->count - (panel->open ? panel->scrolled : 0);
    float bottom = room.y + room.height;
    for (int shown = 0; bottom > room.y && (panel->open || shown < RECENT_LINES); shown++) {
        const yd_chat_line *line = yd_chat_get(chat, --number);
        if (!line || (!panel->open && yd_now_s() > line->heard_s + RECENT_S)) {
            break;
        }
        bottom = yd_paint_text(painter, line->text, room.x, bottom, &style).y;
    }
}

void yd_chat_panel_paint(const yd_chat_panel *panel, yd_painter *painter, const yd_game *game,
                         yd_rect window) {
    float width = fminf(window.width - 2 * MARGIN, 720);
    yd_rect entry = {MARGIN, window.height - ABOVE_HOTBAR, width, ENTRY_HEIGHT};
    if (game->hud.flags & YD_SHOW_CHAT) {
        float top = window.height / 6;
        paint_lines(panel, painter, &game->chat, (yd_rect){MARGIN, top, width, entry.y - 4 - top});
    }
    if (panel->open) {
        char *typed = yd_string_copy(yd_string_of_bytes(&panel->typed));
        yd_paint_rect(painter, entry, 0xCC000000);
        yd_paint_typed_line(painter, typed, entry, true);
        free(typed);
    }
}

char *yd_chat_panel_news(yd_chat_panel *panel, const yd_chat *chat) {
    yd_bytes news = {};
    for (; panel->told < chat->count; panel->told++) {
        const yd_chat_line *line = yd_chat_get(chat, panel->told);
        if (line) {
            yd_write_text(&news, yd_string_of(line->text));
            yd_write_u8(&news, '\n');
        }
    }
    yd_write_u8(&news, '\0');
    return (char *)news.items;
}
