/* link.h: messages to and from one server: over a socket, or out of a recording.
 * Errors do not name the server. That is for the caller to add.
 * Threads: one at a time. */
#ifndef YD_LINK_H
#define YD_LINK_H

#include "net/address.h"
#include "net/protocol.h"
#include "net/recording.h"

typedef struct yd_link yd_link;

/* Tries each of the host's addresses until one answers. */
[[nodiscard]] yd_link *yd_link_connect(const yd_address *address, yd_error *error);

/* Gives the recording's messages as fast as they are asked for. What is sent goes nowhere. */
[[nodiscard]] yd_link *yd_link_replay(const char *path, yd_error *error);

/* Waits a moment for what has been sent to arrive, and says goodbye. */
void yd_link_close(yd_link *link);

/* Writes each message that arrives from now on. Borrows the recording; null stops. */
void yd_link_record(yd_link *link, yd_recording *recording);

bool yd_link_is_replay(const yd_link *link);
bool yd_link_found_name_busy(const yd_link *link); /* and so failed */
uint64_t yd_link_bytes_received(const yd_link *link);

/* Empties the outbox. */
void yd_link_send(yd_link *link, yd_outbox *outbox);

typedef enum yd_arrival {
    YD_MESSAGE_ARRIVED, /* good until the next call */
    YD_NOTHING_ARRIVED, /* by `until_s` */
    YD_REPLAY_ENDED,
    YD_LINK_FAILED, /* which includes a server that turns us away, or shuts down */
} yd_arrival;

/* To be called many times a second, or the server will give up on us. */
yd_arrival yd_link_receive(yd_link *link, double until_s, yd_reader *message, yd_error *error);

#endif
