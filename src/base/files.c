#include "base/files.h"

#include "base/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool yd_path_exists(const char *path) { return access(path, F_OK) == 0; }

bool yd_path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

uint64_t yd_file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

bool yd_make_folders(const char *path, yd_error *error) {
    char *above = yd_format("%s/", path);
    int cause = 0;
    for (char *slash = strchr(above + 1, '/'); slash && !cause; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(above, 0700) != 0) {
            int refusal = errno == EEXIST ? ENOTDIR : errno;
            cause = yd_path_is_folder(above) ? 0 : refusal;
        }
        *slash = '/';
    }
    free(above);
    return !cause || yd_fail(error, "%s: cannot make this folder: %s", path, strerror(cause));
}

static bool write_stream(FILE *file, yd_file_writer *writer, const void *content) {
    return writer(file, content) && fflush(file) == 0 && !ferror(file);
}

static bool write_directly(const char *path, yd_file_writer *writer, const void *content) {
    FILE *file = fopen(path, "wbe");
    if (!file) {
        return false;
    }
    bool written = write_stream(file, writer, content);
    return fclose(file) == 0 && written;
}

static bool write_and_rename(const char *path, yd_file_writer *writer, const void *content) {
    char *linked = realpath(path, NULL); /* replace what a link points to, and not the link */
    const char *target = linked ? linked : path;
    char *partial = yd_format("%s.%d.part", target, (int)getpid());
    bool written = write_directly(partial, writer, content) && rename(partial, target) == 0;
    int cause = errno;
    if (!written) {
        unlink(partial);
    }
    free(partial);
    free(linked);
    errno = cause;
    return written;
}

bool yd_write_file(const char *path, yd_file_writer *writer, const void *content, yd_error *error) {
    struct stat status;
    bool written;
    if (strcmp(path, "-") == 0) {
        written = write_stream(stdout, writer, content);
    } else if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        written = write_directly(path, writer, content);
    } else {
        written = write_and_rename(path, writer, content);
    }
    return written ||
           yd_fail(error, "%s: cannot write: %s; choose another place", path, strerror(errno));
}
