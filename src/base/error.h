/* error.h: how failures travel. A function that can fail returns false (or null) and fills in a
 * yd_error that its caller lent it. Our own bugs assert instead. */
#ifndef YD_ERROR_H
#define YD_ERROR_H

typedef struct yd_error {
    char message[1024]; /* the file or place, the cause, and what to try */
    bool cache_damaged; /* the cache was at fault and has been discarded: try again */
} yd_error;

/* Fills in `error`. Always false, so that a caller can `return yd_fail(...)`. */
#define yd_fail(error, ...) (yd_error_set(error, __VA_ARGS__), false)
[[gnu::format(printf, 2, 3)]]
void yd_error_set(yd_error *error, const char *format, ...);

/* Prints one line on standard error. Control characters print as '?', so that a name taken
 * from a file cannot drive the terminal. */
[[gnu::format(printf, 1, 2)]]
void yd_log(const char *format, ...);

/* The same, on standard output and without the program's name. */
[[gnu::format(printf, 1, 2)]]
void yd_print_line(const char *format, ...);

#endif
