#include "base/unfinished.h"

#include "base/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { MAX_NAMES = 1000 }; /* for one target at once */

constexpr int TO_LOCK = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;

static const char OWN_FILES[] = "/proc/self/fd";

/* Names */

static bool is_named(int file, const char *name) {
    struct stat opened;
    struct stat named;
    return fstat(file, &opened) == 0 && lstat(name, &named) == 0 && opened.st_ino == named.st_ino;
}

/* Another user's is left alone: they could change it while we walk through it. */
static void clear_if_abandoned(const char *name) {
    int file = open(name, TO_LOCK);
    if (file < 0) {
        return;
    }
    struct stat status;
    if (fstat(file, &status) == 0 && status.st_uid == geteuid() &&
        flock(file, LOCK_EX | LOCK_NB) == 0 && is_named(file, name)) {
        yd_remove_tree(name);
    }
    close(file);
}

/* Makes something called `name`, and gives it open and locked. EEXIST asks for another name. */
typedef int maker(const char *name, int argument);

static int make_beside(const char *target, maker *make, int argument, char **name) {
    for (int number = 0; number < MAX_NAMES; number++) {
        *name = yd_format("%s.yonder-%d.part", target, number);
        clear_if_abandoned(*name);
        int made = make(*name, argument);
        if (made >= 0) {
            return made;
        }
        free(*name);
        *name = nullptr;
        if (errno != EEXIST) {
            break;
        }
    }
    return -1;
}

/* Until it is locked, another process may take it for abandoned. */
static int secure(int file, const char *name) {
    if (file >= 0 &&
        ((flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) || !is_named(file, name))) {
        close(file);
        errno = EEXIST;
        return -1;
    }
    return file;
}

/* Files */

static int make_file(const char *name, int mode) {
    return secure(open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode), name);
}

static int make_link(const char *name, int file) {
    char source[sizeof OWN_FILES + 16];
    snprintf(source, sizeof source, "%s/%d", OWN_FILES, file);
    return linkat(AT_FDCWD, source, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0 ? file : -1;
}

static int open_unfinished(const char *target, int mode, char **name) {
    const char *slash = strrchr(target, '/');
    char *folder = yd_format("%.*s.", slash ? (int)(slash - target) + 1 : 0, target);
    int file =
        access(OWN_FILES, X_OK) == 0 ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode) : -1;
    free(folder);
    *name = nullptr;
    return file >= 0 ? file : make_beside(target, make_file, mode, name);
}

void yd_give_access(int file, const struct stat *model) {
    mode_t mode = model->st_mode & ACCESSPERMS;
    if (fchown(file, model->st_uid, model->st_gid) != 0 &&
        fchown(file, (uid_t)-1, model->st_gid) != 0) {
        mode = (mode & ~(mode_t)S_IRWXG) | (mode & S_IRWXO) << 3;
    }
    fchmod(file, mode);
}

int yd_unfinished_file_open(const char *target, char **name) {
    struct stat old;
    bool replaces = stat(target, &old) == 0;
    int file = open_unfinished(target, replaces ? 0600 : 0666, name);
    if (replaces && file >= 0) {
        old.st_mode |= 0600; /* a cache's file may be replaced just because it cannot be read */
        yd_give_access(file, &old);
    }
    return file;
}

/* A link cannot replace a file, so for a moment it needs a name of its own. */
static bool replace_with_nameless(int file, const char *target) {
    char *name = nullptr;
    flock(file, LOCK_EX);
    bool ok = make_beside(target, make_link, file, &name) >= 0 && rename(name, target) == 0;
    int cause = errno;
    if (name && !ok) {
        unlink(name);
    }
    free(name);
    errno = cause;
    return ok;
}

bool yd_unfinished_file_place(int file, const char *name, const char *target) {
    if (!name) {
        return make_link(target, file) >= 0 ||
               (errno == EEXIST && replace_with_nameless(file, target));
    }
    /* NFS tells of a full disk only at a close, and closing the file itself would unlock it. */
    int copy = fcntl(file, F_DUPFD_CLOEXEC, 0);
    return copy >= 0 && close(copy) == 0 && rename(name, target) == 0;
}

/* Folders */

static int make_folder(const char *name, int mode) {
    if (mkdir(name, (mode_t)mode) != 0) {
        return -1;
    }
    int folder = open(name, TO_LOCK);
    if (folder < 0 && errno == ENOENT) {
        errno = EEXIST; /* it was taken for abandoned */
    }
    return secure(folder, name);
}

static bool fail_to_make(const yd_unfinished_folder *folder, yd_error *error) {
    return yd_fail(error, "%s: cannot make this folder: %s", folder->target, strerror(errno));
}

bool yd_unfinished_folder_open(yd_unfinished_folder *folder, const char *target, mode_t mode,
                               yd_error *error) {
    size_t length = strlen(target);
    while (length > 1 && target[length - 1] == '/') {
        length--;
    }
    folder->target = yd_format("%.*s", (int)length, target);
    folder->lock = make_beside(folder->target, make_folder, (int)mode, &folder->path);
    return folder->lock >= 0 || fail_to_make(folder, error);
}

/* Some file systems cannot be told not to replace. There a rename still replaces nothing but an
 * empty folder. */
bool yd_unfinished_folder_place(yd_unfinished_folder *folder, yd_error *error) {
    if (renameat2(AT_FDCWD, folder->path, AT_FDCWD, folder->target, RENAME_NOREPLACE) == 0 ||
        (errno == EINVAL && rename(folder->path, folder->target) == 0)) {
        return true;
    }
    return errno == EEXIST
               ? yd_fail(error, "%s: it already exists; name a new folder", folder->target)
               : fail_to_make(folder, error);
}

void yd_unfinished_folder_close(yd_unfinished_folder *folder) {
    if (folder->path) {
        if (is_named(folder->lock, folder->path)) {
            yd_remove_tree(folder->path);
        }
        close(folder->lock);
    }
    free(folder->path);
    free(folder->target);
    *folder = (yd_unfinished_folder){};
}
