/* chat_panel.h: shows the chat, in the window and on the terminal, and takes a line of it. */
#ifndef YD_CHAT_PANEL_H
#define YD_CHAT_PANEL_H

#include "app/typing.h"
#include "play/game.h"

/* All zeroes is closed; release it with free(panel.typed.items). */
typedef struct yd_chat_panel {
    bool open;
    yd_bytes typed;
    size_t scrolled; /* lines back from the latest */
    size_t printed;  /* lines on the terminal so far */
} yd_chat_panel;

/* True if the event was for the panel: T or / opens it, and it then takes all keys. */
bool yd_chat_panel_handle(yd_chat_panel *panel, const SDL_Event *event, yd_game *game);

void yd_chat_panel_paint(const yd_chat_panel *panel, yd_painter *painter, const yd_game *game,
                         yd_rect window);

/* Prints the lines that are new. */
void yd_chat_panel_print(yd_chat_panel *panel, const yd_chat *chat);

#endif
