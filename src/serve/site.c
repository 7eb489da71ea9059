#include "serve/site.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FOLDER_SHIFT = 4 };

/* Makes a folder that whoever may use the world may use, the server above all. */
static bool make_like(const char *path, const struct stat *world, yd_error *error) {
    if (yd_path_is_folder(path)) {
        return true;
    }
    if (mkdir(path, 0700) != 0 && errno != EEXIST) {
        return yd_fail(error,
                       "%s: cannot make this folder: %s; run serve as a user who may write "
                       "to the world, as the server does",
                       path, strerror(errno));
    }
    /* Either may be refused, as on a file system with no owners, and then neither is needed. */
    bool regrouped = chown(path, geteuid() == 0 ? world->st_uid : geteuid(), world->st_gid) == 0;
    chmod(path, (world->st_mode & ACCESSPERMS) | S_IRWXU | (regrouped ? S_ISGID : 0));
    return true;
}

/* These are nearly always empty, so whatever tidies away empty folders takes them. */
static bool make_mailboxes(const yd_site *site, const struct stat *world, yd_error *error) {
    return make_like(site->edits, world, error) && make_like(site->requests, world, error);
}

static bool lock(yd_site *site, yd_error *error) {
    char *path = yd_format("%s/lock", site->folder);
    site->lock_file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    int cause = site->lock_file >= 0 && flock(site->lock_file, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    free(path);
    if (cause == EWOULDBLOCK) {
        return yd_fail(error,
                       "%s: another yonder serve is already running on this world; stop it "
                       "first",
                       site->folder);
    }
    if (!cause && access(site->folder, W_OK) != 0) {
        cause = errno;
    }
    return !cause || yd_fail(error,
                             "%s: cannot write here: %s; run serve as a user who may write to the "
                             "world, as the server does",
                             site->folder, strerror(cause));
}

yd_site *yd_site_open(const char *world_folder, yd_error *error) {
    yd_site *site = YD_NEW(yd_site, 1);
    char *folder = yd_format("%s/yonder", world_folder);
    *site = (yd_site){
        .folder = folder,
        .rules = yd_format("%s/rules", folder),
        .edits = yd_format("%s/edits", folder),
        .horizon = yd_format("%s/horizon", folder),
        .goanna = yd_format("%s/goanna", folder),
        .prepared = yd_format("%s/prepared", folder),
        .changes = yd_format("%s/changes", folder),
        .following = yd_format("%s/following", folder),
        .preparing = yd_format("%s/preparing", folder),
        .prediction = yd_format("%s/prediction", folder),
        .requests = yd_format("%s/requests", folder),
        .replies = yd_format("%s/replies", folder),
        .lock_file = -1,
    };
    struct stat world;
    bool ok =
        stat(world_folder, &world) == 0 || yd_fail(error, "%s: %s", world_folder, strerror(errno));
    if (ok && make_like(folder, &world, error) && lock(site, error) &&
        make_mailboxes(site, &world, error)) {
        return site;
    }
    yd_site_close(site);
    return nullptr;
}

void yd_site_close(yd_site *site) {
    if (!site) {
        return;
    }
    if (site->lock_file >= 0) {
        close(site->lock_file);
    }
    char *paths[] = {site->folder,    site->rules,      site->edits,    site->horizon,
                     site->goanna,    site->prepared,   site->changes,  site->following,
                     site->preparing, site->prediction, site->requests, site->replies};
    for (size_t i = 0; i < YD_COUNT(paths); i++) {
        free(paths[i]);
    }
    free(site);
}

bool yd_site_check(const yd_site *site, yd_error *error) {
    struct stat status;
    if (fstat(site->lock_file, &status) == 0 && status.st_nlink == 0) {
        return yd_fail(error, "%s: removed while serve was running; start serve again",
                       site->folder);
    }
    return stat(site->folder, &status) != 0 || make_mailboxes(site, &status, error);
}

char *yd_site_family_path(const yd_site *site, yd_key parent) {
    const int *at = parent.at;
    return yd_format("%s/%d/%d_%d/%d_%d_%d", site->horizon, parent.level, at[YD_X] >> FOLDER_SHIFT,
                     at[YD_Z] >> FOLDER_SHIFT, at[YD_X], at[YD_Y], at[YD_Z]);
}

char *yd_site_goanna_path(const char *goanna, yd_key cluster) {
    const int *at = cluster.at;
    return yd_format("%s/%d_%d/%d_%d_%d", goanna, at[YD_X] >> FOLDER_SHIFT,
                     at[YD_Z] >> FOLDER_SHIFT, at[YD_X], at[YD_Y], at[YD_Z]);
}
