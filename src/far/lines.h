/* lines.h: sections as lines of text, which Lua can ship. See "Families" in docs/protocol.md. */
#ifndef YD_LINES_H
#define YD_LINES_H

#include "base/writer.h"

/* Appends the bytes, escaped, and a line feed. */
void yd_line_write(yd_bytes *out, yd_string bytes);

/* Replaces `bytes` with what a line stands for. `line` has no line feed. False if it is malformed.
 */
[[nodiscard]] bool yd_line_read(yd_string line, yd_bytes *bytes);

/* Appends the hash of a section's bytes, or "-" if there are none. */
void yd_hash_write(yd_bytes *out, yd_string bytes);

#endif
