/* fetcher.h: a thread that speaks one dialect on one mod channel, so that decoding and storing far
 * terrain hold up neither the network nor a frame.
 * Threads: all calls come from one. */
#ifndef YD_FETCHER_H
#define YD_FETCHER_H

#include "far/dialect.h"
#include "net/protocol.h"

typedef struct yd_fetcher yd_fetcher;

typedef struct yd_fetcher_desc {
    const yd_dialect *dialect;
    const char *channel;  /* copied */
    yd_horizon *horizon;  /* borrowed */
    yd_exchange exchange; /* to begin with: all that the dialect does not fill in */
} yd_fetcher_desc;

typedef struct yd_far_state {
    yd_grant grant;
    size_t awaited, awaited_out_of_view; /* see yd_exchange */
    uint64_t bytes_received;             /* in the server's messages on the channel */
} yd_far_state;

/* Asks to join the channel. */
[[nodiscard]] yd_fetcher *yd_fetcher_create(const yd_fetcher_desc *desc, yd_outbox *outbox,
                                            yd_error *error);

/* Stores what has arrived, and destroys the fetcher. With an outbox, it also leaves the channel.
 * Accepts null. */
[[nodiscard]] bool yd_fetcher_finish(yd_fetcher *fetcher, yd_outbox *outbox, yd_error *error);

/* Takes the fields of any mod channel's message. It waits if several megabytes are waiting. */
void yd_fetcher_hear(yd_fetcher *fetcher, yd_reader fields);

/* Gives it the outlook, and takes what it has to say. Fails if the horizon cannot be written. */
[[nodiscard]] bool yd_fetcher_trade(yd_fetcher *fetcher, const yd_outlook *outlook,
                                    yd_outbox *outbox, yd_far_state *state, yd_error *error);

#endif
