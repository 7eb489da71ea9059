/* error.h: how failures travel. A function that can fail returns false (or NULL) and fills in a
 * yd_error that its caller lent it. Our own bugs assert instead. */
#ifndef YD_ERROR_H
#define YD_ERROR_H

#include <stdbool.h>

#define YD_PRINTF(text, first) __attribute__((format(printf, text, first)))

typedef struct yd_error {
    char message[1024]; /* the file or place, the cause, and what to try */
    bool cache_damaged; /* the cache was at fault and has been discarded: try again */
} yd_error;

/* Fills in `error`. Always false, so that a caller can `return yd_fail(...)`. */
#define yd_fail(error, ...) (yd_error_set(error, __VA_ARGS__), false)
void yd_error_set(yd_error *error, const char *format, ...) YD_PRINTF(2, 3);

/* Prints one line on standard error. Control characters print as '?', so that a name taken
 * from a file cannot drive the terminal. */
void yd_log(const char *format, ...) YD_PRINTF(1, 2);

/* The same, on standard output and without the program's name. */
void yd_print_line(const char *format, ...) YD_PRINTF(1, 2);

#endif
