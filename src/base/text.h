/* text.h: small text files as people save them, in UTF-8 or UTF-16, with any line ending. */
#ifndef YD_TEXT_H
#define YD_TEXT_H

#include "base/error.h"

#include <stddef.h>

enum { YD_TEXT_MAX_MIB = 64, YD_LINE_MAX_FIELDS = 16 };

/* The whole file as UTF-8, with no BOM and every line ending in "\n". Release it with free(). */
[[nodiscard]] char *yd_text_load(const char *path, yd_error *error);

typedef struct yd_line {
    const char *path;
    int number;      /* from 1 */
    int field_count; /* at least 1; only the first YD_LINE_MAX_FIELDS are kept */
    const char *fields[YD_LINE_MAX_FIELDS];
} yd_line;

typedef bool yd_line_visitor(void *context, const yd_line *line, yd_error *error);

/* Visits each line that holds fields, until a visit fails. Spaces, tabs, commas and semicolons
 * separate fields, and '#' starts a comment. */
[[nodiscard]] bool yd_text_visit_lines(const char *path, yd_line_visitor *visit, void *context,
                                       yd_error *error);

/* True if all of `text` is one finite decimal number. */
bool yd_parse_number(const char *text, double *number);

#endif
