/* search.h: looks for the areas that hold the surface, and fetches their summaries.
 *
 * A summary costs 63 KB even if it is empty, and everyone on the channel is sent it. So the search
 * starts at sea level around the player, and spreads only from what it has found.
 * Threads: one at a time. */
#ifndef YD_GOANNA_SEARCH_H
#define YD_GOANNA_SEARCH_H

#include "goanna/near.h"
#include "goanna/preview.h"

typedef struct yd_goanna_search yd_goanna_search;

/* In nodes; 0 is not at all. */
typedef struct yd_goanna_ranges {
    double summaries, fine;
} yd_goanna_ranges;

/* Borrows all four. It tells `near` which areas need their mapblocks, and gives `preview` the
 * summaries that have shells. */
yd_goanna_search *yd_goanna_search_create(yd_exchange *exchange, yd_goanna_translator *translator,
                                          yd_goanna_near *near, yd_goanna_preview *preview);
void yd_goanna_search_destroy(yd_goanna_search *search);

/* Takes a summary that is meant for this player, asked for or not, or a notice of a change. */
[[nodiscard]] bool yd_goanna_search_hear(yd_goanna_search *search, const yd_goanna_message *message,
                                         yd_goanna_ranges ranges, yd_error *error);

/* Asks for more, and adds to `awaited`. */
[[nodiscard]] bool yd_goanna_search_step(yd_goanna_search *search, yd_goanna_ranges ranges,
                                         yd_error *error);

#endif
