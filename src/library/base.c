#include "library/parts.h"

#include <stdarg.h>
#include <stdio.h>

const char *yonder_version(void) { return YD_VERSION; }

bool yd_pass_on(const yd_error *cause, yonder_error *error) {
    if (error) {
        snprintf(error->message, sizeof error->message, "%s", cause->message);
    }
    return false;
}

void yd_tell_misuse(yonder_error *error, const char *call, const char *format, ...) {
    if (error) {
        size_t used = (size_t)snprintf(error->message, sizeof error->message, "%s: ", call);
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
        va_end(arguments);
    }
}

bool yd_check_thread_count(int threads, const char *call, yonder_error *error) {
    bool ok = threads >= 0 && threads <= YD_MAX_THREADS;
    if (!ok) {
        yd_tell_misuse(error, call, "threads must be from 0 to %d", YD_MAX_THREADS);
    }
    return ok;
}
