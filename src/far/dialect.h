/* dialect.h: the client's end of one far protocol. It has no socket, thread or clock: it takes in
 * messages and time, and fills a horizon and a list of messages to send.
 * Threads: one at a time. */
#ifndef YD_DIALECT_H
#define YD_DIALECT_H

#include "far/gate_board.h"
#include "far/outlook.h"
#include "terrain/forecast.h"
#include "terrain/request_log.h"

typedef struct yd_grant {
    bool given;        /* the server has answered, if only to grant nothing */
    double far_nodes;  /* 0 is nothing */
    double near_nodes; /* within this the engine sends mapblocks */
    bool is_quick;     /* it brings every node sooner than the engine would */
    bool is_preparing; /* the server has more to come, which is still waited for */
    int fresh_levels;  /* as in yd_precedence */
} yd_grant;

typedef YD_ARRAY(yd_bytes) yd_messages;

typedef yd_class yd_classifier(void *context, yd_string name);

/* What a dialect works on. It borrows this for as long as it lives. */
typedef struct yd_exchange {
    const char *player; /* null if it is not known, as in a recording */
    yd_horizon_writer *writer;
    yd_forecast *forecast;    /* for what is predicted; null if the user wants none */
    yd_request_log *requests; /* may be null */
    yd_gate_board *gates;     /* null if they are of no interest */
    yd_outlook outlook;
    double now_s;
    /* For a protocol that sends only a node's name. */
    yd_classifier *class_of;
    void *context;

    /* The dialect fills in the rest. */
    yd_messages outgoing; /* for its channel; taken away between calls */
    yd_grant grant;
    yd_links links; /* the far gates that the player may look out of */
    size_t awaited; /* how many things the outlook still needs, whether asked for yet or not */
    size_t awaited_out_of_view; /* of those; 0 if the dialect does not tell them apart */
} yd_exchange;

/* For each request that a dialect sends: for cells of that level, within that place. */
static inline void yd_exchange_note(const yd_exchange *exchange, yd_key place, int level) {
    yd_request_log_note(exchange->requests, (yd_logged_request){YD_FROM_SERVER, place, level},
                        exchange->outlook.eye, exchange->outlook.ahead);
}

typedef struct yd_dialect {
    void *(*create)(yd_exchange *exchange); /* its channel has been joined */
    void (*destroy)(void *state);
    /* Takes one message of the server's. It fails only if the horizon cannot be written. */
    bool (*hear)(void *state, yd_string message, yd_error *error);
    /* Commits what was heard, and asks for more. It follows each burst of messages, and otherwise
     * comes about twenty times a second. */
    bool (*step)(void *state, yd_error *error);
} yd_dialect;

#endif
