/* chat_panel.h: shows the chat, and takes a line of it. */
#ifndef YD_CHAT_PANEL_H
#define YD_CHAT_PANEL_H

#include "play/game.h"
#include "window/typing.h"

#include <SDL_events.h>

/* All zeroes is closed; release it with free(panel.typed.items). */
typedef struct yd_chat_panel {
    bool open;
    bool opening; /* the text of the key that opened it may be still to come */
    yd_bytes typed;
    size_t scrolled; /* lines back from the latest */
    size_t told;     /* lines that have been given as news */
} yd_chat_panel;

/* With `start` already typed. */
void yd_chat_panel_open(yd_chat_panel *panel, const char *start);

/* While it is open, it takes all keys. */
void yd_chat_panel_handle(yd_chat_panel *panel, const SDL_Event *event, yd_game *game);

void yd_chat_panel_paint(const yd_chat_panel *panel, yd_painter *painter, const yd_game *game,
                         yd_rect window);

/* The lines that are new since the last call. Release them with free(). */
char *yd_chat_panel_news(yd_chat_panel *panel, const yd_chat *chat);

#endif
