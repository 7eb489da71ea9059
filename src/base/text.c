#include "base/text.h"

#include "base/files.h"
#include "base/writer.h"

#include <iconv.h>
#include <math.h>
#include <string.h>

static bool fail_at_end(const char *path, yd_string before, const char *problem, yd_error *error) {
    int line = 1;
    for (size_t i = 0; i < before.length; i++) {
        line += before.text[i] == '\r' ||
                (before.text[i] == '\n' && (i == 0 || before.text[i - 1] != '\r'));
    }
    return yd_fail(error, "%s:%d: %s; save it as UTF-8", path, line, problem);
}

static bool is_utf16(const yd_bytes *bytes) {
    return bytes->count >= 2 &&
           (memcmp(bytes->items, "\xFF\xFE", 2) == 0 || memcmp(bytes->items, "\xFE\xFF", 2) == 0);
}

/* Windows PowerShell's ">" writes UTF-16, and so does a spreadsheet's "Unicode text". */
static bool convert_from_utf16(const char *path, yd_bytes *bytes, yd_error *error) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        return yd_fail(error, "%s: this system cannot read UTF-16; save it as UTF-8", path);
    }
    yd_bytes converted = {};
    char *from = (char *)bytes->items;
    size_t left = bytes->count;
    size_t room = 2 * left;
    char *to = (char *)yd_bytes_extend(&converted, room);
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    converted.count -= room;
    free(bytes->items);
    *bytes = converted;
    return left == 0 || fail_at_end(path, yd_string_of_bytes(bytes), "damaged UTF-16", error);
}

static bool read_whole(const char *path, yd_bytes *bytes, yd_error *error) {
    if (!yd_read_file(path, YD_TEXT_MAX_MIB, bytes, error) ||
        (is_utf16(bytes) && !convert_from_utf16(path, bytes, error))) {
        return false;
    }
    yd_string text = yd_string_of_bytes(bytes);
    text.length = bytes->count > 0 ? strnlen(text.text, bytes->count) : 0;
    return text.length == bytes->count || fail_at_end(path, text, "not plain text", error);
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

/* What a spreadsheet writes for a formula that failed must not hide the rest of its row. */
static bool is_failed_cell(const char *text) {
    static const char *const errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"};
    for (size_t i = 0; i < YD_COUNT(errors); i++) {
        if (strncmp(text, errors[i], strlen(errors[i])) == 0) {
            return true;
        }
    }
    return false;
}

static void split_fields(char *text, yd_line *line) {
    /* Spreadsheets put quotation marks around fields, and no field of ours holds one. */
    static const char separators[] = " \t,;\"";
    char *comment = strchr(text, '#');
    if (comment && !is_failed_cell(comment)) {
        *comment = '\0';
    }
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
