/* map_folder.h: `yonder map` with a folder for its output. */
#ifndef YD_MAP_FOLDER_H
#define YD_MAP_FOLDER_H

#include "app/options.h"
#include "map/page.h"
#include "map/poster.h"
#include "sources/source.h"

/* All zeroes is closed. */
typedef struct yd_map_folder {
    yd_leaflet leaflet;
    yd_ledger *ledger;
    yd_tileset tileset;
} yd_map_folder;

/* Finds what could stop the writing, so call it before any slow work. Close it in either case. */
[[nodiscard]] bool yd_map_folder_open(yd_map_folder *folder, const char *path, yd_error *error);
void yd_map_folder_close(yd_map_folder *folder);

/* Writes as tiles what `map` describes. */
[[nodiscard]] bool yd_map_folder_write(yd_map_folder *folder, const yd_options *options,
                                       const yd_source *source, const yd_poster_desc *map,
                                       yd_error *error);

#endif
