/* Within a revision a family never changes, so one that the forecast holds is not asked for again,
 * even on another visit. */
#include "far/foresight.h"

#include "base/numbers.h"
#include "base/writer.h"
#include "terrain/cover.h"

enum {
    MAX_UNANSWERED = 96,
    LEAST_ASKED = 16, /* each message costs the mod a file */
    COSTLY_LEVEL = 3, /* the children of this and finer parents have every tree */
};

typedef struct family {
    bool asked, answered;
    bool judged;      /* the next is up to date with the real parent */
    uint8_t children; /* a bit for each that is worth having */
    double refused_until_s;
} family;

void yd_foresight_destroy(yd_foresight *self) {
    yd_table_free_values(&self->families);
    free(self->wishes.items);
}

void yd_foresight_start_afresh(yd_foresight *self) {
    yd_table_free_values(&self->families);
    self->unanswered = 0;
}

static family *family_of(yd_foresight *self, yd_key parent) {
    return YD_TABLE_VALUE(&self->families, yd_key_pack(parent), family);
}

/* Null while there is no prediction. */
static yd_horizon_writer *writer_of(const yd_foresight *self) {
    return self->exchange->forecast ? yd_forecast_writer(self->exchange->forecast) : nullptr;
}

/* What has been asked for will still be answered, in whatever revision is current then. */
static void keep_forecast_current(yd_foresight *self) {
    yd_forecast *forecast = self->exchange->forecast;
    if (!forecast || !yd_forecast_revise(forecast, self->revision)) {
        return;
    }
    for (size_t i = 0; i < self->families.capacity; i++) {
        family *known = self->families.entries[i].value;
        if (known) {
            *known = (family){.asked = known->asked};
        }
    }
}

/* The levels above the server's are made here, so another range makes another forecast. */
void yd_foresight_revise(yd_foresight *self, uint64_t revision) {
    uint64_t level = (uint64_t)yd_coarsest_level(&self->exchange->grant);
    self->revision = revision ? yd_scatter(revision + level) | 1 : 0;
    keep_forecast_current(self);
}

/* Hearing */

static family *take_answer(yd_foresight *self, yd_key parent) {
    family *answered = family_of(self, parent);
    self->unanswered -= answered->asked;
    answered->asked = false;
    return answered;
}

static void put_child(yd_foresight *self, yd_key key, yd_string bytes) {
    yd_horizon_writer *writer = writer_of(self);
    const yd_section *section = yd_horizon_decode(writer, bytes, key.level);
    yd_error error;
    if (section && !yd_horizon_put_bytes(writer, key, bytes, &error)) {
        yd_forecast_spoil(self->exchange->forecast, &error);
    }
    if (!section && !self->complained) {
        yd_log("the server sent a prediction that is damaged; leaving that out");
        self->complained = true;
    }
    yd_section_release(section);
}

void yd_foresight_take(yd_foresight *self, const yd_records *predicted) {
    take_answer(self, predicted->parent)->answered = true;
    for (int octant = 0; writer_of(self) && octant < YD_OCTANTS; octant++) {
        const yd_bytes *child = &predicted->children[octant];
        if (child->count > 0) {
            put_child(self, yd_key_child(predicted->parent, octant), yd_string_of_bytes(child));
        }
    }
}

void yd_foresight_take_refusal(yd_foresight *self, yd_key parent) {
    take_answer(self, parent)->refused_until_s = self->exchange->now_s + YD_REFUSAL_S;
}

void yd_foresight_take_real(yd_foresight *self, yd_key parent) {
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        family *below = yd_table_get(&self->families, yd_key_pack(yd_key_child(parent, octant)));
        if (below) {
            below->judged = false;
        }
    }
}

/* Asking */

static bool judge(yd_foresight *self, yd_key parent, family *known, yd_error *error) {
    const yd_section *predicted = nullptr;
    const yd_section *real = nullptr;
    yd_error trouble;
    if (!yd_horizon_get(writer_of(self), parent, &predicted, &trouble)) {
        yd_forecast_spoil(self->exchange->forecast, &trouble);
    }
    uint8_t children = predicted ? predicted->summary.children : 0;
    bool ok = !children || yd_horizon_get(self->exchange->writer, parent, &real, error);
    known->children = children && !yd_real_covers(real, predicted, parent.level) ? children : 0;
    known->judged = true;
    yd_section_release(real);
    yd_section_release(predicted);
    return ok;
}

static bool holds_any_child(const yd_foresight *self, yd_key parent) {
    return yd_horizon_has_any_child(yd_horizon_of_writer(writer_of(self)), parent);
}

static void wish_for(yd_foresight *self, yd_key parent, const family *known) {
    yd_exchange *exchange = self->exchange;
    if (known->refused_until_s == 0) {
        yd_family_await(exchange, parent);
    }
    /* Until the server has been through its map, any place may yet turn out to be generated. */
    bool is_premature = exchange->grant.is_preparing && parent.level <= COSTLY_LEVEL;
    if (!known->asked && !is_premature && known->refused_until_s <= exchange->now_s) {
        yd_wishes_add(&self->wishes, exchange, parent);
    }
}

static bool survey(yd_foresight *self, yd_key parent, const yd_table *real_due, yd_error *error) {
    if (!yd_family_is_needed(self->exchange, parent) ||
        yd_table_has(real_due, yd_key_pack(parent))) {
        return true;
    }
    int coarsest = yd_coarsest_level(&self->exchange->grant);
    family *known = family_of(self, parent);
    if (parent.level < coarsest && !known->judged && !judge(self, parent, known, error)) {
        return false;
    }
    uint32_t children = parent.level < coarsest ? known->children : 0xFF;
    if (children && parent.level <= coarsest && !known->answered) {
        known->answered = holds_any_child(self, parent);
        if (!known->answered) {
            wish_for(self, parent, known);
            return true;
        }
    }
    bool ok = true;
    while (ok && children && parent.level > 1) {
        ok = survey(self, yd_key_child(parent, yd_take_bit(&children)), real_due, error);
    }
    return ok;
}

static void ask_for_wishes(yd_foresight *self, yd_bytes *speech) {
    if (self->unanswered > MAX_UNANSWERED - LEAST_ASKED) {
        return;
    }
    yd_wishes_sort(&self->wishes);
    for (size_t i = 0; i < self->wishes.count && self->unanswered < MAX_UNANSWERED; i++) {
        yd_key parent = self->wishes.items[i].parent;
        yd_write_format(speech, "predict %d %d %d %d\n", parent.level, parent.at[YD_X],
                        parent.at[YD_Y], parent.at[YD_Z]);
        yd_exchange_note(self->exchange, parent, parent.level - 1);
        family_of(self, parent)->asked = true;
        self->unanswered++;
    }
}

bool yd_foresight_step(yd_foresight *self, const yd_table *real_due, yd_bytes *speech,
                       yd_error *error) {
    if (self->families.count > YD_MAX_FAMILIES) {
        yd_foresight_start_afresh(self);
    }
    if (!writer_of(self)) {
        return true;
    }
    yd_error trouble;
    int top_level = yd_coarsest_level(&self->exchange->grant) - 1;
    if (!yd_horizon_commit(writer_of(self), top_level, &trouble)) {
        yd_forecast_spoil(self->exchange->forecast, &trouble);
    }
    keep_forecast_current(self);
    self->wishes.count = 0;
    bool ok = true;
    for (int octant = 0; ok && octant < YD_OCTANTS; octant++) {
        ok = survey(self, yd_key_root(octant), real_due, error);
    }
    ask_for_wishes(self, speech);
    return ok;
}
