/* bookmarks_path.h: which file in $XDG_DATA_HOME/yonder/bookmarks is a source's own. */
#ifndef YD_BOOKMARKS_PATH_H
#define YD_BOOKMARKS_PATH_H

#include "sources/source.h"

/* To be freed. It is the same however the source is named. `typed` is how it was this time, and is
 * null for the built-in scene. */
[[nodiscard]] char *yd_bookmarks_path(const char *typed, const yd_source *source, yd_error *error);

#endif
