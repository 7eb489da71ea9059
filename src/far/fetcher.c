#include "far/fetcher.h"

#include "base/crew.h"
#include "base/numbers.h"

enum {
    MAX_WAITING_BYTES = 4 << 20,
    STRIDE_NODES = 24,     /* how far the player moves before precedence follows */
    LEAST_NEAR_NODES = 48, /* that, and more than a player can reach */
};

constexpr double STEP_S = 0.05;

struct yd_fetcher {
    yd_fetcher_desc desc;
    char *channel;

    yd_crew crew;     /* its lock guards the rest */
    yd_bytes waiting; /* messages, each after its u16 length */
    yd_outlook outlook;
    yd_outbox outbox;
    yd_far_state state;
};

static yd_bytes *say_on_channel(const yd_fetcher *fetcher, yd_outbox *outbox,
                                yd_client_opcode opcode) {
    yd_bytes *message = yd_say(outbox, opcode);
    yd_write_string(message, yd_string_of(fetcher->channel));
    return message;
}

/* The thread */

static void update_precedence(yd_horizon *horizon, const yd_exchange *exchange) {
    const yd_grant *grant = &exchange->grant;
    const double *eye = exchange->outlook.eye;
    yd_precedence precedence = yd_horizon_precedence(horizon);
    const int *was = precedence.player;
    if (yd_distance(eye, (double[]){was[0], was[1], was[2]}) > STRIDE_NODES) {
        for (int axis = 0; axis < 3; axis++) {
            precedence.player[axis] = (int)lround(eye[axis]);
        }
    }
    precedence.fresh_levels = grant->fresh_levels;
    double sent_nodes = fmin(grant->near_nodes, exchange->outlook.block_nodes);
    precedence.near_nodes = (int)fmax(sent_nodes - STRIDE_NODES, LEAST_NEAR_NODES);
    precedence.withdrawn = grant->given && grant->far_nodes == 0;
    yd_horizon_set_precedence(horizon, precedence);
}

/* Swaps the empty `messages` for those that are waiting. False when there will be no more. */
static bool take(yd_fetcher *fetcher, yd_bytes *messages, yd_exchange *exchange) {
    double until_s = yd_now_s() + STEP_S;
    yd_crew_lock(&fetcher->crew);
    while (fetcher->waiting.count == 0 && !fetcher->crew.stopping &&
           yd_crew_wait_until(&fetcher->crew, until_s)) {
    }
    yd_bytes taken = fetcher->waiting;
    fetcher->waiting = *messages;
    *messages = taken;
    exchange->outlook = fetcher->outlook;
    exchange->now_s = yd_now_s();
    bool stopping = fetcher->crew.stopping;
    yd_crew_wake(&fetcher->crew);
    yd_crew_unlock(&fetcher->crew);
    return !stopping || messages->count > 0;
}

static void report(yd_fetcher *fetcher, yd_exchange *exchange) {
    yd_crew_lock(&fetcher->crew);
    for (size_t i = 0; i < exchange->outgoing.count; i++) {
        yd_bytes *text = &exchange->outgoing.items[i];
        yd_write_string(say_on_channel(fetcher, &fetcher->outbox, YD_SAY_ON_CHANNEL),
                        yd_string_of_bytes(text));
        free(text->items);
    }
    exchange->outgoing.count = 0;
    fetcher->state.grant = exchange->grant;
    fetcher->state.awaited = exchange->awaited;
    fetcher->state.awaited_out_of_view = exchange->awaited_out_of_view;
    yd_crew_unlock(&fetcher->crew);
}

static bool work_through(const yd_dialect *dialect, void *state, yd_bytes *messages,
                         yd_error *error) {
    bool ok = true;
    for (yd_reader rest = yd_reader_of(yd_string_of_bytes(messages));
         ok && yd_reader_has_more(&rest);) {
        ok = dialect->hear(state, yd_read_string(&rest), error);
    }
    messages->count = 0;
    return ok && dialect->step(state, error);
}

static void *fetch(void *argument) {
    yd_fetcher *fetcher = argument;
    const yd_fetcher_desc *desc = &fetcher->desc;
    yd_thread_wake_gently();
    yd_exchange exchange = desc->exchange;
    exchange.writer = yd_horizon_writer_create(desc->horizon);
    exchange.now_s = yd_now_s();
    void *state = desc->dialect->create(&exchange);
    yd_bytes messages = {};
    yd_error error = {};
    bool ok = true;
    do {
        ok = work_through(desc->dialect, state, &messages, &error);
        update_precedence(desc->horizon, &exchange);
        report(fetcher, &exchange);
    } while (ok && take(fetcher, &messages, &exchange));
    if (!ok) {
        yd_crew_fail(&fetcher->crew, &error);
    }
    desc->dialect->destroy(state);
    yd_horizon_writer_destroy(exchange.writer);
    free(exchange.outgoing.items);
    free(messages.items);
    return nullptr;
}

/* Its owner */

static void release(yd_fetcher *fetcher) {
    yd_crew_destroy(&fetcher->crew);
    yd_outbox_destroy(&fetcher->outbox);
    free(fetcher->waiting.items);
    free(fetcher->channel);
    free(fetcher);
}

yd_fetcher *yd_fetcher_create(const yd_fetcher_desc *desc, yd_outbox *outbox, yd_error *error) {
    yd_fetcher *fetcher = YD_NEW(yd_fetcher, 1);
    fetcher->desc = *desc;
    fetcher->channel = yd_format("%s", desc->channel);
    fetcher->outlook = desc->exchange.outlook;
    fetcher->state.awaited = 1;
    yd_crew_init(&fetcher->crew);
    say_on_channel(fetcher, outbox, YD_SAY_JOIN_CHANNEL);
    if (!yd_crew_start(&fetcher->crew, 1, fetch, fetcher, error)) {
        release(fetcher);
        return nullptr;
    }
    return fetcher;
}

bool yd_fetcher_finish(yd_fetcher *fetcher, yd_outbox *outbox, yd_error *error) {
    if (!fetcher) {
        return true;
    }
    yd_crew_stop(&fetcher->crew);
    if (outbox) {
        say_on_channel(fetcher, outbox, YD_SAY_LEAVE_CHANNEL);
    }
    bool ok = yd_crew_check(&fetcher->crew, error);
    release(fetcher);
    return ok;
}

/* Only the server's messages have no sender. Any other player could forge the rest. */
void yd_fetcher_hear(yd_fetcher *fetcher, yd_reader fields) {
    yd_string channel = yd_read_string(&fields);
    yd_string sender = yd_read_string(&fields);
    yd_string text = yd_read_string(&fields);
    if (fields.failed || sender.length > 0 || !yd_string_is(channel, fetcher->channel)) {
        return;
    }
    yd_crew_lock(&fetcher->crew);
    while (fetcher->waiting.count > MAX_WAITING_BYTES && !fetcher->crew.failed) {
        yd_crew_wait(&fetcher->crew);
    }
    yd_write_string(&fetcher->waiting, text);
    fetcher->state.bytes_received += text.length;
    yd_crew_wake(&fetcher->crew);
    yd_crew_unlock(&fetcher->crew);
}

bool yd_fetcher_trade(yd_fetcher *fetcher, const yd_outlook *outlook, yd_outbox *outbox,
                      yd_far_state *state, yd_error *error) {
    yd_crew_lock(&fetcher->crew);
    fetcher->outlook = *outlook;
    for (size_t i = 0; i < fetcher->outbox.count; i++) {
        YD_PUSH(*outbox, fetcher->outbox.items[i]);
    }
    fetcher->outbox.count = 0;
    *state = fetcher->state;
    bool ok = yd_crew_check(&fetcher->crew, error);
    yd_crew_unlock(&fetcher->crew);
    return ok;
}
