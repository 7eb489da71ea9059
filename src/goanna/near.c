#include "goanna/near.h"

#include "base/numbers.h"
#include "goanna/detail.h"
#include "goanna/errands.h"
#include "goanna/leads.h"

enum { AREA_SECTIONS = YD_OCTANTS * YD_OCTANTS };

/* A server measures to the mapblock and not to its section, and the player may have moved. */
constexpr double MARGIN_NODES = 32;

typedef struct block_errand {
    yd_errand errand;
    bool has_nodes; /* from this visit */
} block_errand;

struct yd_goanna_near {
    yd_exchange *exchange;
    yd_goanna_translator *translator;
    yd_goanna_detail *detail;
    yd_errands errands;
    yd_goanna_body body;
    yd_goanna_fine fine;
};

yd_goanna_near *yd_goanna_near_create(yd_exchange *exchange, yd_goanna_translator *translator) {
    yd_goanna_near *near = YD_NEW(yd_goanna_near, 1);
    near->exchange = exchange;
    near->translator = translator;
    near->detail = yd_goanna_detail_create(exchange->writer);
    near->errands.desc = (yd_errands_desc){
        .kind = YD_GOANNA_FINE,
        .errand_bytes = sizeof(block_errand),
        .max_outstanding = 16,
        .refresh_s = 45, /* a server sends notices for only a minute after it has answered */
        .leisure_gap_s = 0.1,
    };
    return near;
}

void yd_goanna_near_destroy(yd_goanna_near *near) {
    if (near) {
        yd_goanna_detail_destroy(near->detail);
        yd_errands_clear(&near->errands);
        yd_goanna_body_destroy(&near->body);
        free(near);
    }
}

static yd_key section_in(yd_key area, int number) { return yd_key_grandchild(area, number); }

static bool can_be_asked_for(yd_block_position block) {
    return abs(block.at[YD_X]) <= YD_GOANNA_BLOCK_REACH &&
           abs(block.at[YD_Y]) <= YD_GOANNA_BLOCK_REACH &&
           abs(block.at[YD_Z]) <= YD_GOANNA_BLOCK_REACH;
}

/* Those that an earlier visit left are not needed, and only refreshed. */
static bool enter_section(yd_goanna_near *near, yd_key key, const yd_section *area,
                          const yd_goanna_marks *inexact, yd_error *error) {
    uint32_t added = 0;
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_block_position block = yd_goanna_block_in(key, octant);
        int record = yd_goanna_record_of(block);
        if (!area || yd_goanna_is_marked(inexact, record) || !can_be_asked_for(block) ||
            !yd_goanna_record_has_detail(area, record)) {
            yd_errands_remove(&near->errands, block);
        } else if (!yd_errands_find(&near->errands, block)) {
            added |= 1U << octant;
        }
    }
    unsigned held = 0;
    bool ok = added == 0 || yd_goanna_detail_find(near->detail, key, &held, error);
    while (added) {
        int octant = yd_take_bit(&added);
        yd_block_position block = yd_goanna_block_in(key, octant);
        yd_errands_get(&near->errands, block, near->exchange->now_s)->needed =
            !(held >> octant & 1);
    }
    return ok;
}

bool yd_goanna_near_enter(yd_goanna_near *near, yd_key area, const yd_goanna_marks *inexact,
                          yd_error *error) {
    const yd_section *section = nullptr;
    bool ok = yd_horizon_get(near->exchange->writer, area, &section, error);
    for (int i = 0; ok && i < AREA_SECTIONS; i++) {
        ok = enter_section(near, section_in(area, i), section, inexact, error);
    }
    yd_section_release(section);
    return ok;
}

void yd_goanna_near_leave(yd_goanna_near *near, yd_key area) {
    for (int record = 0; record < YD_GOANNA_RECORDS; record++) {
        yd_errands_remove(&near->errands, yd_goanna_record_block(area, record));
    }
}

/* For a mapblock whose record has changed. True if what is shown of it may stay until its nodes
 * come again, which spares it a moment of being coarse. */
static bool ask_again(yd_goanna_near *near, yd_block_position block, const yd_section *section) {
    block_errand *tracked = (block_errand *)yd_errands_find(&near->errands, block);
    if (!tracked) {
        return false;
    }
    yd_errand_renew(&tracked->errand);
    tracked->has_nodes &= yd_goanna_record_has_detail(section, yd_goanna_record_of(block));
    tracked->errand.hash = tracked->has_nodes ? tracked->errand.hash : 0;
    return tracked->has_nodes;
}

bool yd_goanna_near_revise(yd_goanna_near *near, yd_key area, const yd_section *old,
                           const yd_section *section, yd_error *error) {
    bool ok = true;
    for (int i = 0; ok && i < AREA_SECTIONS; i++) {
        yd_key key = section_in(area, i);
        unsigned outdated = 0;
        for (int octant = 0; octant < YD_OCTANTS; octant++) {
            yd_block_position block = yd_goanna_block_in(key, octant);
            if (yd_goanna_record_differs(old, section, yd_goanna_record_of(block)) &&
                !ask_again(near, block, section)) {
                outdated |= 1U << octant;
            }
        }
        ok = outdated == 0 || yd_goanna_detail_drop(near->detail, key, outdated, error);
    }
    return ok;
}

static bool take_reply(yd_goanna_near *near, block_errand *tracked, const yd_goanna_message *reply,
                       yd_error *error) {
    yd_errand *errand = &tracked->errand;
    if (!yd_goanna_fine_read(&near->body, reply->body, &near->fine) ||
        !yd_errands_settle(&near->errands, errand, reply->body, near->exchange->now_s) ||
        near->fine.run_count == 0) {
        return true;
    }
    tracked->has_nodes = true;
    yd_goanna_translator_use(near->translator, &near->body.palette);
    return yd_goanna_detail_put(near->detail, reply->block, near->translator, &near->fine, error);
}

bool yd_goanna_near_hear(yd_goanna_near *near, const yd_goanna_message *message, yd_error *error) {
    yd_errand *errand = yd_errands_find(&near->errands, message->block);
    if (message->kind == YD_GOANNA_CHANGED) {
        if (errand) {
            yd_errand_renew(errand);
        }
        return true;
    }
    if (!near->exchange->player) { /* a recording, whose requests were those of another run */
        errand = yd_errands_get(&near->errands, message->block, near->exchange->now_s);
        *errand = (yd_errand){.block = errand->block, .token = message->token};
    }
    return !errand || errand->token != message->token ||
           take_reply(near, (block_errand *)errand, message, error);
}

void yd_goanna_near_step(yd_goanna_near *near, double range_nodes) {
    yd_exchange *exchange = near->exchange;
    double within_nodes = fmin(range_nodes - MARGIN_NODES, exchange->outlook.far_nodes);
    exchange->awaited += yd_errands_run(&near->errands, exchange, within_nodes);
}

bool yd_goanna_near_finish(yd_goanna_near *near, yd_error *error) {
    return yd_goanna_detail_finish(near->detail, error);
}
