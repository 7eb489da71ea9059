/* markup.h: text between a server and a person. */
#ifndef YD_MARKUP_H
#define YD_MARKUP_H

#include "base/writer.h"

enum { YD_MAX_SHOWN_BYTES = 4096 };

/* Luanti's text without its escapes for colour and translation, as valid UTF-8 whose only control
 * character is the line feed. It is cut off at YD_MAX_SHOWN_BYTES. Release it with free(). */
char *yd_plain_text(yd_string text);

/* A u16 count of UTF-16 units, and then those. The first gives plain text, as above. */
char *yd_read_wide_string(yd_reader *reader);
void yd_write_wide_string(yd_bytes *out, yd_string text);

/* In a formspec a backslash protects the next character. The first reads past the next `mark` that
 * has none, and gives what came before it. The second takes the backslashes out. */
yd_string yd_read_escaped(yd_reader *reader, char mark);
yd_bytes yd_unescaped(yd_string text, size_t max_bytes);

#endif
