/* goanna_lines.h: what a goanna:v1 server says, for tests that play one. */
#ifndef YD_GOANNA_LINES_H
#define YD_GOANNA_LINES_H

#include "goanna/message.h"

/* Appends the line that yd_goanna_message_read would read as `message`. */
void write_goanna_line(const yd_goanna_message *message, yd_bytes *out);

#endif
