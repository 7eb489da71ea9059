/* confine.h: runs code that bad input may crash, hang or bloat in a child process, where that harms
 * nothing. This contains accidents; it is not a security boundary.
 * Threads: any number at once. */
#ifndef YD_CONFINE_H
#define YD_CONFINE_H

#include "base/error.h"

#include <stddef.h>

/* Sees a copy of the caller's memory, in which only the calling thread runs, so it must take no
 * lock that another may hold; malloc is safe. It can open no file. `result` starts as zeroes. */
typedef bool yd_confined_task(const void *context, void *result, yd_error *error);

typedef struct yd_confinement {
    yd_confined_task *task;
    const void *context;
    size_t result_bytes; /* only the pages that the task touches cost anything */
    size_t memory_bytes; /* on top of what the process has already */
    unsigned seconds;    /* of processor time */
} yd_confinement;

/* The task's result, or null if it failed or broke a limit. */
[[nodiscard]] void *yd_confine(const yd_confinement *confinement, yd_error *error);
void yd_confined_release(const yd_confinement *confinement, void *result);

#endif
