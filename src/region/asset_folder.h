/* asset_folder.h: a folder of assets, in files whose names start with their ids.
 * Threads: it never changes once opened, so any number may share it. */
#ifndef YD_ASSET_FOLDER_H
#define YD_ASSET_FOLDER_H

#include "region/estate.h"

typedef struct yd_asset_folder yd_asset_folder;

/* Lists it, and the folder `assets` in it. */
[[nodiscard]] yd_asset_folder *yd_asset_folder_open(const char *path, yd_error *error);
void yd_asset_folder_close(yd_asset_folder *folder); /* accepts null */

/* Several files may be that asset. Reads the one at `*next`, which starts at 0, in place of what
 * `bytes` held. False once there are no more. */
bool yd_asset_folder_read(const yd_asset_folder *folder, yd_uuid id, yd_asset_kind kind,
                          size_t *next, yd_bytes *bytes);

#endif
