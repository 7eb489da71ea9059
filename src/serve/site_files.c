#include "serve/site_files.h"

#include "base/files.h"
#include "base/tree.h"

#include <errno.h>
#include <libgen.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

bool yd_parse_place_name(const char *name, int reach, int at[3]) {
    for (int axis = 0; axis < 3; axis++) {
        char *end = nullptr;
        long number = strtol(name, &end, 10);
        if (end == name || *end != (axis < 2 ? '_' : '\0') || number < -reach || number >= reach) {
            return false;
        }
        at[axis] = (int)number;
        name = end + 1;
    }
    return true;
}

uint64_t yd_stamp_of_file(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return 0;
    }
    const int64_t parts[] = {(int64_t)status.st_ino, status.st_size, status.st_mtim.tv_sec,
                             status.st_mtim.tv_nsec};
    return XXH3_64bits(parts, sizeof parts);
}

static bool is_recent(const char *path, double oldest_s) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           difftime(time(nullptr), status.st_mtime) <= oldest_s;
}

/* It is renamed first, so that a newer one which the mod puts there meanwhile is not lost. */
bool yd_take_file(const char *path, int limit_mib, double oldest_s, yd_bytes *bytes) {
    char *folder = yd_parent_folder(path);
    char *taken = yd_format("%s/.taken", folder);
    yd_error ignored;
    bool ok = !yd_path_is_folder(path) && rename(path, taken) == 0 && is_recent(taken, oldest_s) &&
              yd_read_file(taken, limit_mib, bytes, &ignored);
    unlink(taken);
    free(taken);
    free(folder);
    return ok;
}

bool yd_update_file(const char *path, const yd_bytes *bytes, bool *changed, yd_error *error) {
    if (bytes->count == 0) {
        *changed = unlink(path) == 0;
        return *changed || errno == ENOENT ||
               yd_fail(error, "%s: cannot remove: %s", path, strerror(errno));
    }
    *changed = !yd_file_holds(path, bytes);
    if (!*changed) {
        return true;
    }
    char *folder = yd_format("%s", path);
    bool ok = yd_make_shared_folders(dirname(folder), error) &&
              yd_write_bytes_to_file(path, bytes->items, bytes->count, error);
    free(folder);
    return ok;
}
