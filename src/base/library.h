/* library.h: shared libraries that few runs need, and so are loaded on first use. */
#ifndef YD_LIBRARY_H
#define YD_LIBRARY_H

#include "base/memory.h"

typedef struct yd_library_call {
    const char *name;
    void *pointer; /* the address of a pointer to that function */
} yd_library_call;

/* Sets each pointer. The library is never unloaded. The error is only the loader's own words. */
[[nodiscard]] bool yd_library_load(const char *soname, const yd_library_call *calls, size_t count,
                                   yd_error *error);

/* One that all threads share. Define it statically, with only the first three fields set. */
typedef struct yd_library {
    const char *soname;
    const yd_library_call *calls;
    size_t count;
    bool was_tried, is_loaded;
    yd_error failure;
} yd_library;

/* Loads it at the first call from any thread. Later calls give the same result. */
[[nodiscard]] bool yd_library_load_once(yd_library *library, yd_error *error);

#endif
