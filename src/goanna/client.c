#include "goanna/client.h"

#include "goanna/grant.h"
#include "goanna/search.h"

/* These bound memory too. At the first, one layer of summaries is 200 MB on the wire. */
constexpr double MAX_SUMMARY_NODES = 4096;
constexpr double MAX_FINE_NODES = 1024;

/* While replies keep coming. A commit reduces sections at every level, and replies are small. */
constexpr double COMMIT_GAP_S = 0.25;

constexpr double USUAL_SEND_NODES = 192; /* a grant does not say how far the engine sends */
constexpr double GRANT_DUE_S = 3;
static const double hello_times_s[] = {0, 5, 30};

typedef struct client {
    yd_exchange *exchange;
    yd_goanna_grant grant;
    double start_s, commit_due_s;
    size_t hellos;
    yd_goanna_translator *translator;
    yd_goanna_near *near;
    yd_goanna_preview *preview;
    yd_goanna_search *search;
} client;

static void *create(yd_exchange *exchange) {
    client *self = YD_NEW(client, 1);
    self->exchange = exchange;
    self->start_s = exchange->now_s;
    self->translator = yd_goanna_translator_create(exchange, exchange->writer);
    self->near = yd_goanna_near_create(exchange, self->translator);
    self->preview = yd_goanna_preview_create(exchange, &self->grant);
    self->search = yd_goanna_search_create(exchange, self->translator, self->near, self->preview);
    return self;
}

static bool commit(client *self, yd_error *error) {
    self->commit_due_s = self->exchange->now_s + COMMIT_GAP_S;
    yd_goanna_preview_commit(self->preview);
    return yd_goanna_near_finish(self->near, error) &&
           yd_horizon_commit(self->exchange->writer, YD_GOANNA_AREA_LEVEL, error);
}

static void destroy(void *state) {
    client *self = state;
    yd_error ignored; /* what is lost will be fetched again */
    commit(self, &ignored);
    yd_goanna_search_destroy(self->search);
    yd_goanna_preview_destroy(self->preview);
    yd_goanna_near_destroy(self->near);
    yd_goanna_translator_destroy(self->translator);
    free(self);
}

static double granted_nodes(const yd_goanna_grant *grant) {
    return grant->rendering ? fmin(grant->rendering_nodes, MAX_SUMMARY_NODES) : 0;
}

/* A provider's range is for predicted terrain, but the reference server tests fine blocks by it. */
static yd_goanna_ranges ranges_of(const client *self) {
    const yd_goanna_grant *grant = &self->grant;
    double nodes = grant->summaries ? granted_nodes(grant) : 0;
    return (yd_goanna_ranges){
        .summaries = fmin(nodes, self->exchange->outlook.far_nodes),
        .fine = grant->fine ? fmin(nodes, fmin(grant->provider_nodes, MAX_FINE_NODES)) : 0,
    };
}

static bool hear(void *state, yd_string text, yd_error *error) {
    client *self = state;
    yd_exchange *exchange = self->exchange;
    if (yd_goanna_grant_merge(&self->grant, text)) {
        /* Levels 0 and 1 are made of fine blocks. Exact nodes outrank a summary, however old. */
        exchange->grant = (yd_grant){
            .given = true,
            .far_nodes = fmax(granted_nodes(&self->grant), yd_goanna_preview_range(self->preview)),
            .near_nodes = USUAL_SEND_NODES,
            .fresh_levels = YD_GOANNA_AREA_LEVEL};
        return true;
    }
    yd_goanna_message message;
    if (!yd_goanna_message_read(text, &message)) {
        return true;
    }
    if (message.kind == YD_GOANNA_CHANGED) {
        return yd_goanna_near_hear(self->near, &message, error) &&
               yd_goanna_search_hear(self->search, &message, ranges_of(self), error);
    }
    if (exchange->player && !yd_string_is(message.player, exchange->player)) {
        return true;
    }
    if (message.kind == YD_GOANNA_SUMMARY) {
        return yd_goanna_search_hear(self->search, &message, ranges_of(self), error);
    }
    if (message.kind == YD_GOANNA_FINE) {
        return yd_goanna_near_hear(self->near, &message, error);
    }
    yd_goanna_preview_hear(self->preview, &message);
    return true;
}

/* Most servers have no such mod, and never answer. */
static void seek_grant(client *self) {
    yd_exchange *exchange = self->exchange;
    double waited_s = exchange->now_s - self->start_s;
    if (self->hellos < YD_COUNT(hello_times_s) && waited_s >= hello_times_s[self->hellos]) {
        yd_bytes hello = {};
        yd_write_format(&hello, "hello");
        YD_PUSH(exchange->outgoing, hello);
        self->hellos++;
    }
    exchange->awaited = waited_s < GRANT_DUE_S;
}

static bool step(void *state, yd_error *error) {
    client *self = state;
    if (!self->grant.given) {
        seek_grant(self);
        return true;
    }
    yd_goanna_ranges ranges = ranges_of(self);
    self->exchange->awaited = 0;
    if (!yd_goanna_search_step(self->search, ranges, error)) {
        return false;
    }
    yd_goanna_near_step(self->near, ranges.fine);
    yd_goanna_preview_step(self->preview);
    bool may_wait = self->exchange->awaited > 0 && self->exchange->now_s < self->commit_due_s;
    return may_wait || commit(self, error);
}

const yd_dialect yd_goanna_dialect = {create, destroy, hear, step};
