#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void yd_error_set(yd_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->cache_damaged = false;
}

static void disarm_controls(unsigned char *text) {
    for (; *text; text++) {
        bool utf8_control = text[0] == 0xC2 && text[1] >= 0x80 && text[1] < 0xA0;
        if (utf8_control) {
            text[0] = text[1] = '?';
        } else if (*text < ' ' || *text == 0x7F) {
            *text = '?';
        }
    }
}

[[gnu::format(printf, 3, 0)]]
static void print(FILE *file, const char *prefix, const char *format, va_list arguments) {
    char line[2048];
    vsnprintf(line, sizeof line, format, arguments);
    disarm_controls((unsigned char *)line);
    fprintf(file, "%s%s\n", prefix, line);
}

void yd_log(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(stderr, "yonder: ", format, arguments);
    va_end(arguments);
}

void yd_print_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(stdout, "", format, arguments);
    va_end(arguments);
}
