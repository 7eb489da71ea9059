#include "base/tree.h"

#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

void yd_paths_destroy(yd_paths *paths) {
    for (size_t i = 0; i < paths->count; i++) {
        free(paths->items[i]);
    }
    free(paths->items);
    *paths = (yd_paths){};
}

char *yd_parent_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return yd_format("%.*s", slash ? (int)(slash - path) : 0, path);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

yd_paths yd_list_folder(const char *folder) {
    yd_paths paths = {};
    DIR *listing = opendir(folder);
    if (!listing) {
        return paths;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (entry->d_name[0] != '.') {
            YD_PUSH(paths, yd_format("%s/%s", folder, entry->d_name));
        }
    }
    closedir(listing);
    if (paths.count > 1) {
        qsort(paths.items, paths.count, sizeof *paths.items, compare_paths);
    }
    return paths;
}

/* Walking */

typedef struct walker {
    const yd_tree_walk *walk;
    const char *root;
    size_t root_length, entry_count;
    ino_t inodes[YD_MAX_TREE_DEPTH]; /* of the folders that it is in */
    dev_t devices[YD_MAX_TREE_DEPTH];
} walker;

static bool is_within(const walker *state, int depth, const struct stat *folder) {
    for (int i = 0; i < depth; i++) {
        if (state->inodes[i] == folder->st_ino && state->devices[i] == folder->st_dev) {
            return true;
        }
    }
    return false;
}

static bool walk_folder(walker *state, const yd_tree_entry *folder, int depth, yd_error *error) {
    if (is_within(state, depth, &folder->status)) {
        return true;
    }
    if (depth == YD_MAX_TREE_DEPTH) {
        return yd_fail(error, "%s: its folders are nested deeper than the limit of %d", state->root,
                       YD_MAX_TREE_DEPTH);
    }
    state->inodes[depth] = folder->status.st_ino;
    state->devices[depth] = folder->status.st_dev;
    const yd_tree_walk *walk = state->walk;
    yd_paths paths = yd_list_folder(folder->path);
    state->entry_count += paths.count;
    bool ok = (state->entry_count <= YD_MAX_TREE_ENTRIES ||
               yd_fail(error, "%s: it holds more than the limit of %d files", state->root,
                       YD_MAX_TREE_ENTRIES)) &&
              walk->visit(walk->context, folder, error);
    YD_ARRAY(yd_tree_entry) folders = {};
    for (size_t i = 0; ok && i < paths.count; i++) {
        yd_tree_entry entry = {paths.items[i], paths.items[i] + state->root_length, {}};
        if ((walk->skips && walk->skips(basename(entry.path))) ||
            stat(entry.path, &entry.status) != 0) {
            continue;
        }
        if (S_ISDIR(entry.status.st_mode)) {
            YD_PUSH(folders, entry);
        } else if (S_ISREG(entry.status.st_mode)) {
            ok = walk->visit(walk->context, &entry, error);
        }
    }
    for (size_t i = 0; ok && i < folders.count; i++) {
        ok = walk_folder(state, &folders.items[i], depth + 1, error);
    }
    free(folders.items);
    yd_paths_destroy(&paths);
    return ok;
}

bool yd_walk_tree(const char *root, const yd_tree_walk *walk, yd_error *error) {
    walker state = {.walk = walk, .root = root, .root_length = strlen(root)};
    yd_tree_entry top = {root, "", {}};
    if (stat(root, &top.status) != 0 || access(root, R_OK) != 0) {
        return yd_fail(error, "%s: cannot read: %s", root, strerror(errno));
    }
    return walk_folder(&state, &top, 0, error);
}

/* Changing */

bool yd_copy_file(const char *from, const char *to, mode_t mode, yd_error *error) {
    int input = open(from, O_RDONLY | O_CLOEXEC);
    int output = input < 0 ? -1 : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    ssize_t moved = output < 0 ? -1 : 1;
    while (moved > 0) {
        moved = sendfile(output, input, nullptr, 64 * YD_MIB);
    }
    bool ok = moved == 0 || yd_fail(error, "%s: cannot copy to %s: %s", from, to, strerror(errno));
    if (output >= 0) {
        close(output);
    }
    if (input >= 0) {
        close(input);
    }
    return ok;
}

bool yd_write_text_into(const char *folder, const char *name, const char *text, yd_error *error) {
    char *path = yd_format("%s/%s", folder, name);
    bool ok =
        yd_make_folders(folder, error) && yd_write_bytes_to_file(path, text, strlen(text), error);
    free(path);
    return ok;
}

bool yd_link_into(const char *folder, const char *name, const char *target, yd_error *error) {
    char *link = yd_format("%s/%s", folder, name);
    bool ok = yd_make_folders(folder, error) &&
              (symlink(target, link) == 0 ||
               yd_fail(error, "%s: cannot make this link: %s", link, strerror(errno)));
    free(link);
    return ok;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    remove(path);
    return 0;
}

void yd_remove_tree(const char *root) {
    nftw(root, remove_entry, YD_MAX_TREE_DEPTH, FTW_DEPTH | FTW_PHYS);
}
