/* terrain.h: the one pyramid that every output reads. It composes layers cell by cell, so that
 * what one does not know falls through to the next, and keeps recent sections in memory.
 * Threads: any number may read at once, each through a reader of its own. */
#ifndef YD_TERRAIN_H
#define YD_TERRAIN_H

#include "terrain/horizon.h"
#include "terrain/skim.h"

enum { YD_MAX_LAYERS = 4 };

typedef struct yd_terrain yd_terrain;
typedef struct yd_terrain_reader yd_terrain_reader;

typedef struct yd_terrain_desc {
    yd_names *names;
    yd_cache *layers[YD_MAX_LAYERS]; /* the most trusted first, up to the first null */
    yd_horizon *horizon;             /* may be null */
    yd_provider provider;            /* of what is predicted */
    size_t budget_bytes;             /* for sections in memory */
    const yd_skim *skim; /* if not null, the first layer has that, and only it is read */
} yd_terrain_desc;

/* Borrows all that the description names, for as long as the terrain lives. */
yd_terrain *yd_terrain_create(const yd_terrain_desc *desc);
void yd_terrain_destroy(yd_terrain *terrain);

/* To be called once a layer has changed: forgets what it had in memory of those sections. */
void yd_terrain_forget(yd_terrain *terrain, const yd_changes *changes);

/* Whether gates show as their frames, which at first they do not: see frames.h. This changes only
 * what is read afresh. */
void yd_terrain_show_frames(yd_terrain *terrain, bool shown);
bool yd_terrain_shows_frames(const yd_terrain *terrain);

yd_terrain_reader *yd_terrain_reader_create(yd_terrain *terrain);
void yd_terrain_reader_destroy(yd_terrain_reader *reader);

/* Gives the caller a reference to the section, or null if nothing there is known. */
[[nodiscard]] bool yd_terrain_read(yd_terrain_reader *reader, yd_key key,
                                   const yd_section **section, yd_error *error);

/* What the whole world holds, as YD_HOLDS_ bits. */
[[nodiscard]] bool yd_terrain_holds(yd_terrain *terrain, unsigned *holds, yd_error *error);

/* Adds to `*sum` a number that changes with any section of the layers between two keys of one
 * level, at any height, and is 0 if there are none. It is the same in another run. */
[[nodiscard]] bool yd_terrain_digest(yd_terrain *terrain, yd_key low, yd_key high, uint64_t *sum,
                                     yd_error *error);

/* That of its description. */
const yd_skim *yd_terrain_skim(const yd_terrain_reader *reader);

/* Of a terrain with a skim. Sets `*tops` to null if the square has none. They are good until the
 * reader's next use. */
[[nodiscard]] bool yd_terrain_read_tops(yd_terrain_reader *reader, yd_key square,
                                        const yd_tops **tops, yd_error *error);

#endif
