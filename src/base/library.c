#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

bool yd_library_load(const char *soname, const yd_library_call *calls, size_t count,
                     yd_error *error) {
    void *library = dlopen(soname, RTLD_NOW | RTLD_LOCAL);
    for (size_t i = 0; i < count; i++) {
        void *found = library ? dlsym(library, calls[i].name) : nullptr;
        if (!found) {
            return yd_fail(error, "%s", dlerror());
        }
        memcpy(calls[i].pointer, (void *)&found, sizeof found);
    }
    return true;
}
