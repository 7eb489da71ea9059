/* poster.h: a map as one PNG of any size, drawn and written a band of rows at a time. */
#ifndef YD_POSTER_H
#define YD_POSTER_H

#include "base/jobs.h"
#include "map/tile.h"

typedef struct yd_poster_desc {
    yd_terrain *terrain;
    yd_skins *skins;
    yd_map_frame frame;
    yd_slice slice;
    size_t budget_bytes;
    int threads; /* the most to use; the file is the same with any number */
    yd_progress progress;
    yd_spotter *spotter; /* borrowed; if null, one looks down on the terrain */
} yd_poster_desc;

/* Sets `is_blank` if the picture shows nothing. */
[[nodiscard]] bool yd_poster_write(const yd_poster_desc *desc, const char *path, bool *is_blank,
                                   yd_error *error);

#endif
