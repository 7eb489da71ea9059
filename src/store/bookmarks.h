/* bookmarks.h: a file of named places, some of which have a gate. docs/usage.md has the format. */
#ifndef YD_BOOKMARKS_H
#define YD_BOOKMARKS_H

#include "gate/listing.h"

constexpr int YD_BOOKMARK_NAME_BYTES = 100;

typedef struct yd_bookmark {
    char name[YD_BOOKMARK_NAME_BYTES + 1]; /* no two in a file are alike but for letter case */
    double eye[3];
    double yaw, pitch;
    bool has_gate;
    yd_gate_site gate;
} yd_bookmark;

typedef YD_ARRAY(yd_bookmark) yd_bookmarks;

/* Replaces `bookmarks`, unless it fails. A file that is absent has none. */
[[nodiscard]] bool yd_bookmarks_load(const char *path, yd_bookmarks *bookmarks, yd_error *error);

/* Puts `bookmark` in place of the one that has the `name`. With no name it is added, and with no
 * bookmark that one is removed. The rest of the file stays as it is now, whoever wrote it, and a
 * file that cannot be loaded is never changed. */
[[nodiscard]] bool yd_bookmarks_change(const char *path, const char *name,
                                       const yd_bookmark *bookmark, yd_error *error);

#endif
