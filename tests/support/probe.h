/* probe.h: a bare client for a test server. It speaks on mod channels, and keeps all that it is
 * sent there. Any failure fails the test. */
#ifndef YD_PROBE_H
#define YD_PROBE_H

#include "far/records.h"
#include "net/link.h"
#include "support/servers.h"

typedef struct probe_message {
    char *channel, *sender, *text;
} probe_message;

typedef struct probe {
    bool withholds; /* while this is set, it does not acknowledge what its stream brings */

    yd_link *link;
    char *channel;                 /* its own, from the HUD */
    YD_ARRAY(probe_message) heard; /* on every channel, from anyone */
    yd_bytes chat;                 /* a line for each message */
    size_t stream_at_chat;         /* how long the stream was when the last of those came */
    int signals;                   /* how many joins have been answered */
    char token[17];                /* of its stream's latest message */
    yd_bytes stream;               /* the pieces, joined */
    size_t stream_read;
    yd_records records; /* the fields of the last record that was read */
} probe;

/* As start_server, with the project's mod, and with mod channels on unless a setting turns them
 * off. Other mods may be put in the folder's "worldmods" beforehand. */
test_server start_server_with_mod(const char *name, const char *const *settings);

/* Logs in under that name, and joins its own channel. It has not said hello. A name that has just
 * left may still be taken. */
probe *probe_join(const test_server *server, const char *player);
void probe_leave(probe *self);

void probe_join_channel(probe *self, const char *channel);
void probe_say_on(probe *self, const char *channel, yd_string text);
void probe_chat(probe *self, const char *text);

/* On its own channel. */
[[gnu::format(printf, 2, 3)]]
void probe_say(probe *self, const char *format, ...);

/* Takes in what has come, and waits up to that long for the first of it. */
void probe_listen(probe *self, double seconds);

/* The next record of its stream, or YD_NO_RECORD if no more have come. */
yd_record_kind probe_read(probe *self);

/* The same, but it waits. */
yd_record_kind probe_await(probe *self);

/* Frees what it has kept, for a long run. All of its stream must have been read. */
void probe_forget(probe *self);

/* Passes over other records until one is of that kind. */
void probe_await_kind(probe *self, yd_record_kind kind);

/* Waits until chat has brought `part`, and then forgets the chat so far. */
void probe_await_chat(probe *self, const char *part);

#endif
