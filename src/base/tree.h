/* tree.h: folders, with all that is in them. Names that start with a dot are passed over. */
#ifndef YD_TREE_H
#define YD_TREE_H

#include "base/memory.h"

#include <sys/stat.h>

enum { YD_MAX_TREE_DEPTH = 32, YD_MAX_TREE_ENTRIES = 200000 };

/* Owns each path. All zeroes is empty. */
typedef YD_ARRAY(char *) yd_paths;
void yd_paths_destroy(yd_paths *paths);

/* All before the last slash, to be freed. */
char *yd_parent_folder(const char *path);

/* The paths of what is in a folder, in byte order. None if it cannot be read. */
yd_paths yd_list_folder(const char *folder);

typedef struct yd_tree_entry {
    const char *path;
    const char *relative; /* to the root, with a slash before it; empty for the root itself */
    struct stat status;
} yd_tree_entry;

typedef struct yd_tree_walk {
    bool (*skips)(const char *name); /* may be null */
    bool (*visit)(void *context, const yd_tree_entry *entry, yd_error *error);
    void *context;
} yd_tree_walk;

/* Visits a folder, then its files, then its folders, until a visit fails. Follows links, but for
 * those that lead nowhere or in a circle. */
[[nodiscard]] bool yd_walk_tree(const char *root, const yd_tree_walk *walk, yd_error *error);

/* `to` must not exist. */
[[nodiscard]] bool yd_copy_file(const char *from, const char *to, mode_t mode, yd_error *error);

/* Each makes `folder` if need be, and puts a file or a link called `name` in it. */
[[nodiscard]] bool yd_write_text_into(const char *folder, const char *name, const char *text,
                                      yd_error *error);
[[nodiscard]] bool yd_link_into(const char *folder, const char *name, const char *target,
                                yd_error *error);

/* As far as it can, dots and all. Does not follow links. */
void yd_remove_tree(const char *root);

#endif
