#include "play/chat.h"

#include "base/numbers.h"
#include "luanti/markup.h"

void yd_chat_destroy(yd_chat *chat) {
    for (int i = 0; i < YD_CHAT_LINES; i++) {
        free(chat->lines[i].text);
    }
}

void yd_chat_add(yd_chat *chat, const char *text) {
    for (yd_reader rest = yd_reader_of(yd_string_of(text)); yd_reader_has_more(&rest);) {
        yd_chat_line *line = &chat->lines[chat->count++ % YD_CHAT_LINES];
        free(line->text);
        *line = (yd_chat_line){yd_string_copy(yd_read_until(&rest, '\n')), yd_now_s()};
    }
}

void yd_chat_read(yd_chat *chat, yd_reader *fields) {
    yd_read_bytes(fields, 1 + 1); /* version, kind */
    char *sender = yd_read_wide_string(fields);
    char *said = yd_read_wide_string(fields);
    char *text = sender[0] ? yd_format("<%s> %s", sender, said) : yd_format("%s", said);
    yd_chat_add(chat, text);
    free(text);
    free(said);
    free(sender);
}

const yd_chat_line *yd_chat_get(const yd_chat *chat, size_t number) {
    bool kept = number < chat->count && number + YD_CHAT_LINES >= chat->count;
    return kept ? &chat->lines[number % YD_CHAT_LINES] : nullptr;
}
