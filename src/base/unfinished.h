/* unfinished.h: where a file or folder stands until it is whole: beside its target, as
 * TARGET.yonder-N.part. Its maker holds a lock on it, so one with no lock is what a kill left, and
 * the next maker of that target clears it away. */
#ifndef YD_UNFINISHED_H
#define YD_UNFINISHED_H

#include "base/error.h"

#include <sys/stat.h>

/* Gives the file that owner, group and mode, as far as we may. If it must keep another group, that
 * is allowed only what everyone is. */
void yd_give_access(int file, const struct stat *model);

/* Opens a new file for writing, or gives -1 and sets errno. Where the file system allows, the file
 * has no name, so that a kill leaves nothing; otherwise `*name` is set, to be freed. It takes the
 * owner, group and mode of any file that it is to replace. */
[[nodiscard]] int yd_unfinished_file_open(const char *target, char **name);

/* Replaces the target with that file, which stays open. Sets errno on failure. */
[[nodiscard]] bool yd_unfinished_file_place(int file, const char *name, const char *target);

typedef struct yd_unfinished_folder {
    char *path; /* write here */
    char *target;
    int lock;
} yd_unfinished_folder;

/* Call yd_unfinished_folder_close afterwards, even if this fails. */
[[nodiscard]] bool yd_unfinished_folder_open(yd_unfinished_folder *folder, const char *target,
                                             mode_t mode, yd_error *error);

/* Renames it to its target, which must not exist. */
[[nodiscard]] bool yd_unfinished_folder_place(yd_unfinished_folder *folder, yd_error *error);

/* Removes it, unless it has been placed. All zeroes is closed. */
void yd_unfinished_folder_close(yd_unfinished_folder *folder);

#endif
