/* files.h: folders, and output files that appear whole or not at all. */
#ifndef YD_FILES_H
#define YD_FILES_H

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

bool yd_path_exists(const char *path);
bool yd_path_is_folder(const char *path);
uint64_t yd_file_size(const char *path); /* 0 if there is none */

/* Makes `path`, and any folders above it that are missing. */
bool yd_make_folders(const char *path, yd_error *error);

/* Writes `content` to `file`. A failed write need not be reported: the file remembers it. */
typedef bool yd_file_writer(FILE *file, const void *content);

/* Writes beside `path`, then renames into place. "-" is standard output; a device or a pipe is
 * written to directly. */
bool yd_write_file(const char *path, yd_file_writer *writer, const void *content, yd_error *error);

#endif
