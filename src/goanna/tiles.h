/* tiles.h: asks for the surface tiles of one revision, and holds those that have come for as
 * long as they are wanted. Time goes in rounds: say what is wanted, and then end the round.
 * Threads: one at a time. */
#ifndef YD_GOANNA_TILES_H
#define YD_GOANNA_TILES_H

#include "goanna/chart.h"

typedef struct yd_goanna_tiles yd_goanna_tiles;

/* Of nodes, inclusive. There are none if `lowest` is the greater. */
typedef struct yd_goanna_heights {
    int lowest, highest;
} yd_goanna_heights;

constexpr yd_goanna_heights YD_GOANNA_NO_HEIGHTS = {INT16_MAX, INT16_MIN};

/* What was last drawn of one column of sections. All zeroes is nothing. */
typedef struct yd_goanna_sketch {
    unsigned sources;         /* a bit for each of the tiles that it had */
    yd_goanna_heights own;    /* of its surface */
    yd_goanna_heights coarse; /* of the surface that it replaced */
} yd_goanna_sketch;

/* Borrows the first two. Only the version and revision of `edition` count. */
yd_goanna_tiles *yd_goanna_tiles_create(yd_exchange *exchange, yd_goanna_translator *translator,
                                        const yd_goanna_tile *edition);
void yd_goanna_tiles_destroy(yd_goanna_tiles *tiles);

/* Wants the tile for that column of sections. The sketch is the caller's to keep up, and is good
 * for this round. */
yd_goanna_sketch *yd_goanna_tiles_want(yd_goanna_tiles *tiles, yd_key pillar);

/* Null unless it has come. */
const yd_goanna_chart *yd_goanna_tiles_find(const yd_goanna_tiles *tiles, yd_key place);

/* True if it is wanted in this round, has not come, and is worth waiting for. */
bool yd_goanna_tiles_await(const yd_goanna_tiles *tiles, yd_key place);

/* Takes a tile or a part that is meant for this player. */
void yd_goanna_tiles_hear(yd_goanna_tiles *tiles, const yd_goanna_message *message);

/* Asks for more, of that level or coarser, and adds to `awaited`. */
void yd_goanna_tiles_end_round(yd_goanna_tiles *tiles, int finest_level);

/* From the eye to the nearest point of a tile or a section, whatever their heights. */
double yd_goanna_flat_distance(const yd_outlook *outlook, yd_key key);

#endif
