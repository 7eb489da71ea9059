/* chat.h: the latest lines of chat, as plain text. */
#ifndef YD_CHAT_H
#define YD_CHAT_H

#include "base/reader.h"

enum { YD_CHAT_LINES = 256 };

typedef struct yd_chat_line {
    char *text;
    double heard_s; /* on the clock of yd_now_s */
} yd_chat_line;

/* All zeroes is empty. */
typedef struct yd_chat {
    size_t count; /* of all the lines that there have been */
    yd_chat_line lines[YD_CHAT_LINES];
} yd_chat;

void yd_chat_destroy(yd_chat *chat);

/* Takes the fields of one message, and fails the reader if they are malformed. */
void yd_chat_read(yd_chat *chat, yd_reader *fields);

/* Adds each line of `text`, which must be plain. */
void yd_chat_add(yd_chat *chat, const char *text);

/* Null if that line is yet to come, or has been forgotten. */
const yd_chat_line *yd_chat_get(const yd_chat *chat, size_t number);

#endif
