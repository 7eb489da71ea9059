/* spotter.h: looks down on a terrain at any level, and remembers what it has seen.
 * Threads: any number at once, each through a reader of its own. */
#ifndef YD_SPOTTER_H
#define YD_SPOTTER_H

#include "map/spot.h"
#include "terrain/terrain.h"

typedef struct yd_spotter yd_spotter;

/* Borrows the skins. */
yd_spotter *yd_spotter_create(yd_skins *skins, yd_slice slice, size_t budget_bytes);
void yd_spotter_destroy(yd_spotter *spotter);

/* To be called after yd_terrain_forget: forgets what it saw of those sections. A picture changes
 * over each of them at its own level, and for YD_RELIEF_MARGIN cells around. */
void yd_spotter_forget(yd_spotter *spotter, const yd_changes *changes);

/* A rectangle of columns. */
typedef struct yd_spots {
    int level;
    int first[2], size[2]; /* along x and z, in cells of that level */
    yd_spot *items;        /* rows along x, from the south; release it with free() */
} yd_spots;

/* Spots that come from no terrain. `read` finds the items null, and does as yd_spotter_read. */
typedef struct yd_spot_feed {
    void *context;
    void (*read)(void *context, yd_spots *spots);
    void (*destroy)(void *context);
} yd_spot_feed;

yd_spotter *yd_spotter_create_over(yd_spot_feed feed); /* takes it over */

/* Gives the rectangle its items, or leaves them null if it has nothing to show. */
[[nodiscard]] bool yd_spotter_read(yd_spotter *spotter, yd_terrain_reader *reader, yd_spots *spots,
                                   yd_error *error);

#endif
