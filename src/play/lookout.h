/* lookout.h: finds out which far protocol a server offers, and fetches a store's horizon by it.
 * Threads: all calls come from one. */
#ifndef YD_LOOKOUT_H
#define YD_LOOKOUT_H

#include "far/fetcher.h"
#include "play/game.h"

typedef enum yd_horizon_choice {
    YD_ANY_HORIZON, /* ours, or failing that Goanna's */
    YD_GOANNA_HORIZON,
    YD_NO_HORIZON,
} yd_horizon_choice;

/* Set the first six, and leave the rest zero. */
typedef struct yd_lookout {
    yd_horizon *horizon;      /* borrowed */
    yd_forecast *forecast;    /* the same; null if no prediction is wanted */
    yd_request_log *requests; /* the same; may be null */
    yd_gate_board *gates;     /* borrowed too */
    yd_horizon_choice choice;
    yd_classifier *class_of; /* its context is the game's yd_nodes */

    const yd_dialect *dialect; /* that the fetcher speaks */
    yd_fetcher *fetcher;
    double placed_s;
    yd_outlook outlook;
    char *offer; /* the channel that our mod has named */
    yd_far_state state;
} yd_lookout;

/* Notes what the game shows. It is quick, so the game may be locked meanwhile. */
void yd_lookout_watch(yd_lookout *lookout, const yd_game *game, double seconds);

/* Acts on that. Fails if the horizon cannot be written. */
[[nodiscard]] bool yd_lookout_step(yd_lookout *lookout, const yd_game *game, yd_outbox *outbox,
                                   yd_error *error);

/* Takes the fields of a mod channel's message. */
void yd_lookout_hear(yd_lookout *lookout, yd_reader fields);

/* Waits until all that has arrived is stored. Nothing may be called afterwards but this. */
[[nodiscard]] bool yd_lookout_finish(yd_lookout *lookout, yd_error *error);

#endif
