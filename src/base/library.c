#include "base/library.h"

#include <dlfcn.h>
#include <pthread.h>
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

bool yd_library_load_once(yd_library *library, yd_error *error) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&mutex);
    if (!library->was_tried) {
        library->was_tried = true;
        library->is_loaded =
            yd_library_load(library->soname, library->calls, library->count, &library->failure);
    }
    pthread_mutex_unlock(&mutex);
    return library->is_loaded || yd_fail(error, "%s", library->failure.message);
}
