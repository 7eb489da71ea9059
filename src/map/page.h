/* page.h: the web page that shows a set of tiles. Its own files are in page/, and Leaflet's are
 * copied from the system. */
#ifndef YD_MAP_PAGE_H
#define YD_MAP_PAGE_H

#include "map/tileset.h"

enum { YD_LEAFLET_FILES = 3 };

typedef struct yd_leaflet {
    yd_bytes files[YD_LEAFLET_FILES];
} yd_leaflet;

/* `leaflet` starts as all zeroes, and is to be destroyed whatever the result. */
[[nodiscard]] bool yd_leaflet_load(yd_leaflet *leaflet, yd_error *error);
void yd_leaflet_destroy(yd_leaflet *leaflet);

typedef struct yd_page_desc {
    const yd_leaflet *leaflet;
    const char *title; /* any text */
    yd_map_frame frame;
    const yd_tileset *tileset;
} yd_page_desc;

[[nodiscard]] bool yd_page_write(const yd_page_desc *desc, yd_ledger *ledger, yd_error *error);

#endif
