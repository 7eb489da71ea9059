#include "base/text.h"

#include "base/files.h"

#include <math.h>
#include <string.h>

static bool read_whole(const char *path, yd_bytes *bytes, yd_error *error) {
    if (!yd_read_file(path, YD_TEXT_MAX_MIB, bytes, error)) {
        return false;
    }
    if (bytes->count > 0 && memchr(bytes->items, '\0', bytes->count)) {
        return yd_fail(error, "%s: not plain text (UTF-16, perhaps); save it as UTF-8", path);
    }
    return true;
}

char *yd_text_load(const char *path, yd_error *error) {
    yd_bytes bytes = {};
    if (!read_whole(path, &bytes, error)) {
        free(bytes.items);
        return nullptr;
    }
    YD_PUSH(bytes, '\0');
    char *text = (char *)bytes.items;
    char *to = text;
    const char *from = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
    for (; *from; from++) {
        if (from[0] != '\r') {
            *to++ = *from;
        } else if (from[1] != '\n') {
            *to++ = '\n';
        }
    }
    *to = '\0';
    return text;
}

static void split_fields(char *text, yd_line *line) {
    /* Spreadsheets put quotation marks around fields, and no field of ours holds one. */
    static const char separators[] = " \t,;\"";
    text[strcspn(text, "#")] = '\0';
    line->field_count = 0;
    char *rest = nullptr;
    for (const char *field = strtok_r(text, separators, &rest); field;
         field = strtok_r(nullptr, separators, &rest)) {
        if (line->field_count < YD_LINE_MAX_FIELDS) {
            line->fields[line->field_count] = field;
        }
        line->field_count++;
    }
}

bool yd_text_visit_lines(const char *path, yd_line_visitor *visit, void *context, yd_error *error) {
    char *text = yd_text_load(path, error);
    bool ok = text != nullptr;
    yd_line line = {.path = path};
    for (char *rest = text; ok && rest;) {
        line.number++;
        split_fields(strsep(&rest, "\n"), &line);
        ok = line.field_count == 0 || visit(context, &line, error);
    }
    free(text);
    return ok;
}

bool yd_parse_number(const char *text, double *number) {
    char *end = nullptr;
    *number = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*number) && !strpbrk(text, "xX");
}
