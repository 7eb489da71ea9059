/* icons.h: the server's pictures for the HUD, decoded. One thread asks for them and another loads
 * them, so that the first never waits for the disk. They take turns. */
#ifndef YD_ICONS_H
#define YD_ICONS_H

#include "base/bitmap.h"
#include "base/table.h"
#include "net/media.h"

/* All zeroes is empty. */
typedef struct yd_icons {
    yd_table by_name;
    YD_ARRAY(char *) wanted;
    size_t bytes;
} yd_icons;

void yd_icons_destroy(yd_icons *icons);

/* The picture that a texture expression makes. Null until it is loaded, or if it cannot be. It
 * lives as long as `icons`. */
const yd_bitmap *yd_icons_get(yd_icons *icons, yd_string texture);

/* For when more media have come. */
void yd_icons_forget_misses(yd_icons *icons);

/* Loads one of those that have been asked for. */
void yd_icons_load_next(yd_icons *icons, yd_media *media);

#endif
