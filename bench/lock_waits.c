/* Preloaded into a server by bench/crowd, this reports each lock that the server is denied. Luanti
 * itself logs a wait only once it has lasted 100 ms. SQLite takes its locks with fcntl. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>

typedef int fcntl_function(int, int, ...);

int report_denials(int file, int command, ...) __asm__("fcntl64");

int report_denials(int file, int command, ...) {
    va_list rest;
    va_start(rest, command);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    fcntl_function *original = nullptr;
    *(void **)&original = dlsym(RTLD_NEXT, "fcntl64");
    int result = original(file, command, argument);
    int cause = errno;
    if (result < 0 && command == F_SETLK) {
        fputs("lock denied\n", stderr);
    }
    errno = cause;
    return result;
}
