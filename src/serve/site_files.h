/* site_files.h: reading and replacing single files that `serve` shares with a running mod.
 * Threads: any number at once, but no two may take files from one folder, or update one file. */
#ifndef YD_SITE_FILES_H
#define YD_SITE_FILES_H

#include "base/error.h"
#include "base/memory.h"

/* Reads a file name of the form X_Y_Z. False unless each is from -reach up to reach. */
bool yd_parse_place_name(const char *name, int reach, int at[3]);

/* Differs once the file has been changed or replaced. 0 if there is none. */
uint64_t yd_stamp_of_file(const char *path);

/* Removes a file that the mod has left. True if it was at most that old, and has been read. */
bool yd_take_file(const char *path, int limit_mib, double oldest_s, yd_bytes *bytes);

/* Replaces the file, unless it holds these bytes already. With no bytes, removes it. */
[[nodiscard]] bool yd_update_file(const char *path, const yd_bytes *bytes, bool *changed,
                                  yd_error *error);

#endif
