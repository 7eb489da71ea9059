/* files.h: folders, and output files that appear whole or not at all. */
#ifndef YD_FILES_H
#define YD_FILES_H

#include "base/memory.h"
#include "base/reader.h"

#include <stdint.h>
#include <stdio.h>

bool yd_path_exists(const char *path);
bool yd_path_is_folder(const char *path);
bool yd_folder_holds(const char *folder, const char *name);
uint64_t yd_file_size(const char *path); /* 0 if there is none */

/* In any letter case. The suffixes have no dot, and end with a null. */
bool yd_has_suffix(yd_string name, const char *const *suffixes);

/* Makes `path`, and any folders above it that are missing. */
[[nodiscard]] bool yd_make_folders(const char *path, yd_error *error);

/* The same, for folders that other users may use, as far as the umask allows. */
[[nodiscard]] bool yd_make_shared_folders(const char *path, yd_error *error);

/* These make Yonder's folder of that kind if need be, and give its absolute path, to be freed.
 * The first takes the user's own choice, or null. */
[[nodiscard]] char *yd_cache_folder(const char *chosen, yd_error *error);
[[nodiscard]] char *yd_data_folder(yd_error *error);
[[nodiscard]] char *yd_config_folder(yd_error *error);

/* Appends the whole file, unless it is larger than `limit_mib`. */
[[nodiscard]] bool yd_read_file(const char *path, int limit_mib, yd_bytes *bytes, yd_error *error);

/* True if it can be read, and has just these bytes. */
bool yd_file_holds(const char *path, const yd_bytes *bytes);

/* Fails for a file that is read-only. Renaming a new one into its place would not ask. */
[[nodiscard]] bool yd_check_writable(const char *path, yd_error *error);

/* A file that is written beside its path, and then renamed into place. "-" is standard output; a
 * device or a pipe is written to directly. All zeroes is closed. */
typedef struct yd_output {
    FILE *file; /* a failed write need not be checked: the file remembers it */
    char *path, *target, *partial;
    bool is_stdout;
} yd_output;

[[nodiscard]] bool yd_output_open(yd_output *output, const char *path, yd_error *error);

/* Both close it. The second leaves no file. */
[[nodiscard]] bool yd_output_finish(yd_output *output, yd_error *error);
void yd_output_abandon(yd_output *output);

/* Abandons it, and says why a write has just failed. Always false. */
bool yd_output_fail(yd_output *output, yd_error *error);

/* The same in one call, for `content` that is all at hand. */
typedef bool yd_file_writer(FILE *file, const void *content);
[[nodiscard]] bool yd_write_file(const char *path, yd_file_writer *writer, const void *content,
                                 yd_error *error);
[[nodiscard]] bool yd_write_bytes_to_file(const char *path, const void *data, size_t size,
                                          yd_error *error);

#endif
