/* chat_panel.h: shows the chat, and takes a line of it. */
#ifndef YD_CHAT_PANEL_H
#define YD_CHAT_PANEL_H

#include "app/typing.h"
#include "play/game.h"

/* All zeroes is closed; release it with free(panel.typed.items). */
typedef struct yd_chat_panel {
    bool open;
    yd_bytes typed;
    size_t scrolled; /* lines back from the latest */
    size_t told;     /* lines that have been given as news */
} yd_chat_panel;

/* True if the event was for the panel: T or / opens it, and it then takes all keys. */
bool yd_chat_panel_handle(yd_chat_panel *panel, const SDL_Event *event, yd_game *game);

void yd_chat_panel_paint(const yd_chat_panel *panel, yd_painter *painter, const yd_game *game,
                         yd_rect window);

/* The lines that are new since the last call. Release them with free(). */
char *yd_chat_panel_news(yd_chat_panel *panel, const yd_chat *chat);

#endif
