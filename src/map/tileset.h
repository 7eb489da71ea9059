/* tileset.h: a map as square tiles at every zoom, of which a later run draws only those that have
 * changed. Tiles are counted from the origin, so none moves when the world grows. */
#ifndef YD_TILESET_H
#define YD_TILESET_H

#include "base/jobs.h"
#include "map/ledger.h"
#include "map/tile.h"

enum { YD_TILESET_PIXELS = 256 };

typedef struct yd_tileset_desc {
    yd_terrain *terrain;
    yd_spotter *spotter;
    yd_map_frame frame;  /* its scale is that of the finest tiles */
    uint64_t digest;     /* of all else that they depend on, but for the terrain's layers */
    bool is_all_layers;  /* where those have no section, there is nothing to draw */
    size_t budget_bytes; /* for the workers */
    int threads;         /* the most to use; the files are the same with any number */
    yd_progress progress;
} yd_tileset_desc;

/* Tile 0, 0 has node 0, -1 in its north-western corner. Its file is tiles/SCALE/COLUMN_ROW.png. */
typedef struct yd_map_square {
    int scale, column, row;
} yd_map_square;

typedef struct yd_tileset {
    YD_ARRAY(yd_map_square) tiles; /* that show something, the coarsest first; to be freed */
    size_t drawn, written;         /* of those, by this run */
    size_t removed;                /* for the caller to count, as it finishes the ledger */
} yd_tileset;

/* `made` starts as all zeroes. */
[[nodiscard]] bool yd_tileset_write(const yd_tileset_desc *desc, yd_ledger *ledger,
                                    yd_tileset *made, yd_error *error);

#endif
