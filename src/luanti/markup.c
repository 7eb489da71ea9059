#include "luanti/markup.h"

#include <errno.h>
#include <iconv.h>

enum { ESCAPE = 0x1B };

/* Appends at most `room` bytes, and passes over each `unit` of input that makes no sense. */
static void convert(const char *from, size_t unit, yd_string text, const char *to, size_t room,
                    yd_bytes *out) {
    iconv_t converter = iconv_open(to, from);
    yd_must((intptr_t)converter == -1 ? nullptr : converter);
    char *in = (char *)text.text;
    char *next = (char *)yd_bytes_extend(out, room);
    while (iconv(converter, &in, &text.length, &next, &room) == (size_t)-1 && errno == EILSEQ) {
        in += unit;
        text.length -= unit;
    }
    out->count -= room;
    iconv_close(converter);
}

/* An escape is followed by one character, or by anything in brackets. */
static void skip_escape(yd_reader *reader) {
    if (yd_read_u8(reader) != '(') {
        return;
    }
    for (int c = 0; c != ')' && yd_reader_has_more(reader);) {
        c = yd_read_u8(reader);
        yd_read_bytes(reader, c == '\\');
    }
}

static void strip(yd_reader reader, yd_bytes *out) {
    while (yd_reader_has_more(&reader) && out->count < YD_MAX_SHOWN_BYTES) {
        uint8_t c = yd_read_u8(&reader);
        bool starts_control = c == 0xC2 && reader.left > 0 && reader.next[0] < 0xA0;
        if (c == ESCAPE) {
            skip_escape(&reader);
        } else if (starts_control) {
            yd_read_u8(&reader);
        } else if (c == '\t') {
            yd_write_u8(out, ' ');
        } else if (c == '\n' || (c >= ' ' && c != 0x7F)) {
            yd_write_u8(out, c);
        }
    }
}

char *yd_plain_text(yd_string text) {
    /* Mended before it is stripped, or taking out a stray byte could bring a control together. */
    yd_bytes valid = {};
    yd_bytes stripped = {};
    yd_bytes whole = {};
    convert("UTF-8", 1, text, "UTF-8", 4 * (size_t)YD_MAX_SHOWN_BYTES, &valid);
    strip(yd_reader_of(yd_string_of_bytes(&valid)), &stripped);
    convert("UTF-8", 1, yd_string_of_bytes(&stripped), "UTF-8", stripped.count, &whole);
    char *plain = yd_string_copy(yd_string_of_bytes(&whole));
    free(valid.items);
    free(stripped.items);
    free(whole.items);
    return plain;
}

char *yd_read_wide_string(yd_reader *reader) {
    yd_string wide = yd_read_text(reader, (size_t)2 * yd_read_u16(reader));
    yd_bytes narrow = {};
    convert("UTF-16BE", 2, wide, "UTF-8", 2 * wide.length, &narrow);
    char *plain = yd_plain_text(yd_string_of_bytes(&narrow));
    free(narrow.items);
    return plain;
}

void yd_write_wide_string(yd_bytes *out, yd_string text) {
    yd_bytes wide = {};
    convert("UTF-8", 1, text, "UTF-16BE", 2 * (size_t)YD_MAX_SHOWN_BYTES, &wide);
    yd_write_u16(out, wide.count / 2);
    yd_write_text(out, yd_string_of_bytes(&wide));
    free(wide.items);
}

yd_string yd_read_escaped(yd_reader *reader, char mark) {
    size_t length = 0;
    while (length < reader->left && reader->next[length] != (uint8_t)mark) {
        length += reader->next[length] == '\\' && length + 1 < reader->left ? 2 : 1;
    }
    yd_string text = yd_read_text(reader, length);
    yd_read_bytes(reader, reader->left > 0);
    return text;
}

yd_bytes yd_unescaped(yd_string text, size_t max_bytes) {
    yd_bytes out = {};
    for (size_t i = 0; i < text.length && out.count < max_bytes; i++) {
        i += text.text[i] == '\\' && i + 1 < text.length;
        yd_write_u8(&out, (uint8_t)text.text[i]);
    }
    return out;
}
