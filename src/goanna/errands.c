#include "goanna/errands.h"

enum { MAX_SILENCES = 3 };

constexpr double TIMEOUT_S = 10;
constexpr double SUSPICION_S = 1e6; /* as if it had waited this long */

/* The most urgent so far, in order. */
typedef struct shortlist {
    int count, room;
    yd_errand *errands[YD_MAX_OUTSTANDING_ERRANDS];
    double urgencies[YD_MAX_OUTSTANDING_ERRANDS];
} shortlist;

void yd_errands_clear(yd_errands *errands) { yd_table_free_values(&errands->by_block); }

yd_errand *yd_errands_find(const yd_errands *errands, yd_block_position block) {
    return yd_table_get(&errands->by_block, yd_block_table_key(block));
}

yd_errand *yd_errands_get(yd_errands *errands, yd_block_position block, double now_s) {
    yd_errand *errand = yd_errands_find(errands, block);
    if (!errand) {
        errand = yd_must(calloc(1, errands->desc.errand_bytes));
        *errand = (yd_errand){.block = block, .asked_s = now_s - errands->desc.refresh_s};
        yd_table_put(&errands->by_block, yd_block_table_key(block), errand);
    }
    return errand;
}

void yd_errands_remove(yd_errands *errands, yd_block_position block) {
    free(yd_errands_find(errands, block));
    yd_table_remove(&errands->by_block, yd_block_table_key(block));
}

/* A server drops a second request while the first is waiting, and answers with the first's token.
 * So one that is disowned keeps its place until that answer comes. */
void yd_errand_renew(yd_errand *errand) {
    errand->needed = true;
    errand->disowned = errand->token != 0;
}

bool yd_errands_settle(yd_errands *errands, yd_errand *errand, yd_string body, double now_s) {
    bool disowned = errand->disowned;
    errands->silences = errand->silences = 0;
    errand->token = 0;
    errand->disowned = false;
    errand->needed = disowned;
    if (!errand->suspect) {
        errand->due_s = now_s + errands->desc.refresh_s;
    }
    uint64_t hash = yd_key_of_text(body);
    if (disowned || hash == errand->hash) {
        return false;
    }
    errand->hash = hash;
    return true;
}

static void give_up(yd_errands *errands, yd_errand *errand, double now_s) {
    errands->silences++;
    errand->token = 0;
    errand->disowned = false;
    errand->needed &= ++errand->silences < MAX_SILENCES;
    errand->due_s = now_s + errands->desc.refresh_s;
}

static void consider(shortlist *list, yd_errand *errand, double urgency) {
    int place = list->count < list->room ? list->count++ : list->room;
    for (; place > 0 && list->urgencies[place - 1] < urgency; place--) {
        if (place < list->room) {
            list->errands[place] = list->errands[place - 1];
            list->urgencies[place] = list->urgencies[place - 1];
        }
    }
    if (place < list->room) {
        list->errands[place] = errand;
        list->urgencies[place] = urgency;
    }
}

/* What has waited long enough wins in the end, however far off it is. */
static double urgency_at_leisure(const yd_errand *errand, double urgency, double now_s) {
    return urgency * urgency * (errand->suspect ? SUSPICION_S : now_s - errand->asked_s);
}

static void ask(yd_errands *errands, yd_errand *errand, yd_exchange *exchange) {
    errand->token = ++errands->last_token;
    errand->asked_s = exchange->now_s;
    errand->suspect = false;
    yd_goanna_message request = {errands->desc.kind, .block = errand->block,
                                 .token = errand->token};
    yd_bytes text = {};
    yd_goanna_request_write(&request, &text);
    YD_PUSH(exchange->outgoing, text);
    int level = errands->desc.level;
    yd_exchange_note(exchange, yd_goanna_key_of(errand->block, level), level);
}

typedef struct review {
    int outstanding;
    size_t awaited;
    shortlist needed, leisurely;
} review;

static void review_errand(yd_errands *errands, yd_errand *errand, const yd_exchange *exchange,
                          double range_nodes, review *found) {
    double now_s = exchange->now_s;
    if (errand->token && now_s > errand->asked_s + TIMEOUT_S) {
        give_up(errands, errand, now_s);
    }
    found->outstanding += errand->token != 0;
    bool is_due = errand->needed || (found->leisurely.room > 0 && now_s >= errand->due_s);
    yd_key key = yd_goanna_key_of(errand->block, errands->desc.level);
    if (!is_due || yd_outlook_distance(&exchange->outlook, key) >= range_nodes) {
        return;
    }
    found->awaited += errand->needed;
    if (errand->token == 0) {
        double urgency = yd_outlook_urgency(&exchange->outlook, key);
        if (errand->needed) {
            consider(&found->needed, errand, urgency);
        } else {
            consider(&found->leisurely, errand, urgency_at_leisure(errand, urgency, now_s));
        }
    }
}

size_t yd_errands_run(yd_errands *errands, yd_exchange *exchange, double range_nodes) {
    const yd_errands_desc *desc = &errands->desc;
    bool has_leisure = exchange->now_s >= errands->next_leisure_s;
    review found = {.needed.room = desc->max_outstanding, .leisurely.room = has_leisure};
    for (size_t i = 0; i < errands->by_block.capacity; i++) {
        yd_errand *errand = errands->by_block.entries[i].value;
        if (errand) {
            review_errand(errands, errand, exchange, range_nodes, &found);
        }
    }
    const shortlist *chosen = found.awaited > 0 ? &found.needed : &found.leisurely;
    for (int i = 0; i < chosen->count && found.outstanding + i < desc->max_outstanding; i++) {
        ask(errands, chosen->errands[i], exchange);
    }
    if (has_leisure) {
        errands->next_leisure_s = exchange->now_s + desc->leisure_gap_s;
    }
    return errands->silences < 2 * desc->max_outstanding ? found.awaited : 0;
}
