/* texture.h: works out Luanti's texture expressions, such as "stone.png^[colorize:red:40".
 * Threads: any number at once, if the finder allows that. */
#ifndef YD_TEXTURE_H
#define YD_TEXTURE_H

#include "base/bitmap.h"
#include "base/memory.h"

/* Where files come from. `load` replaces `content`, or returns false if there is no such file. */
typedef struct yd_finder {
    bool (*load)(void *context, yd_string name, yd_bytes *content);
    void *context;
} yd_finder;

/* Null if the expression is broken, names a missing file, or is past a limit. */
[[nodiscard]] yd_bitmap *yd_texture_make(yd_finder finder, yd_string expression, yd_error *error);

#endif
