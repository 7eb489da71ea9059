/* A library that tests preload into Yonder, to bring on a fault at a chosen moment. A moment is a
 * call that changes the disk, and they are counted from 1. Between two of them, a kill would leave
 * the same files.
 *
 *   FAULT=stop FAULT_AT=N   stops the process there, as SIGSTOP does, in the midst of any pwrite
 *   FAULT=full FAULT_AT=N   fails every write to a file from there on, for root too
 *   FAULT_COUNT=FILE        writes how many moments there were, as the process ends */
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static atomic_long moments;
static long chosen_moment;
static bool fills;
static pid_t victim;

[[gnu::constructor]] static void begin(void) {
    const char *fault = getenv("FAULT");
    const char *at = getenv("FAULT_AT");
    fills = fault && strcmp(fault, "full") == 0;
    chosen_moment = at ? strtol(at, nullptr, 10) : 0;
    victim = getpid();
    unsetenv("LD_PRELOAD"); /* its children are spared */
}

[[gnu::destructor]] static void end(void) {
    const char *path = getenv("FAULT_COUNT");
    FILE *file = path && getpid() == victim ? fopen(path, "we") : nullptr;
    if (file) {
        fprintf(file, "%ld\n", atomic_load(&moments));
        fclose(file);
    }
}

static bool is_chosen(void) { return getpid() == victim && ++moments == chosen_moment; }

/* Not a pipe, nor standard error, nor the graphics driver's memory. */
static bool is_on_disk(int file) {
    struct stat status;
    return file > STDERR_FILENO && fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
           fcntl(file, F_GET_SEALS) != 0;
}

static void strike(void) {
    if (fills) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){});
    } else {
        raise(SIGSTOP);
    }
}

#define FIND_NEXT(name)                                                                            \
    typeof(name) *next = nullptr;                                                                  \
    *(void **)&next = dlsym(RTLD_NEXT, #name)

#define MOMENT(type, name, parameters, counts, ...)                                                \
    type name parameters {                                                                         \
        FIND_NEXT(name);                                                                           \
        if ((counts) && is_chosen()) {                                                             \
            strike();                                                                              \
        }                                                                                          \
        return next(__VA_ARGS__);                                                                  \
    }

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
MOMENT(ssize_t, write, (int file, const void *data, size_t size), is_on_disk(file), file, data,
       size)
MOMENT(size_t, fwrite, (const void *data, size_t size, size_t count, FILE *file),
       __fpending(file) + size * count > __fbufsize(file) && is_on_disk(fileno(file)), data, size,
       count, file)
MOMENT(int, fflush, (FILE * file), file &&is_on_disk(fileno(file)), file)
MOMENT(int, ftruncate64, (int file, off64_t size), is_on_disk(file), file, size)
MOMENT(int, fdatasync, (int file), true, file)
MOMENT(int, mkdir, (const char *path, mode_t mode), access(path, F_OK) != 0, path, mode)
MOMENT(int, unlink, (const char *path), true, path)
MOMENT(int, rename, (const char *from, const char *to), true, from, to)
MOMENT(int, renameat, (int in, const char *from, int into, const char *to), true, in, from, into,
       to)
MOMENT(int, renameat2, (int in, const char *from, int into, const char *to, unsigned flags), true,
       in, from, into, to, flags)
MOMENT(int, linkat, (int in, const char *from, int into, const char *to, int flags), true, in, from,
       into, to, flags)

/* This is how SQLite writes. */
ssize_t pwrite64(int file, const void *data, size_t size, off64_t offset) {
    FIND_NEXT(pwrite64);
    if (is_chosen()) {
        next(file, data, size / 2, offset);
        strike();
    }
    return next(file, data, size, offset);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
