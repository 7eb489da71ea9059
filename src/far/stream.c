/* Each step walks down from the coarsest families of the grant, as far as the outlook splits them,
 * or that from a far gate does, and asks for the most urgent of those that are not known to be
 * current. */
#include "far/stream.h"

#include "base/numbers.h"
#include "far/foresight.h"
#include "far/lines.h"
#include "terrain/key_sets.h"

enum {
    /* Wants are answered in order, so this is also how late a turn of the head can be heard. */
    MAX_UNANSWERED = 64,
    MAX_TOKEN_BYTES = 16,
};

constexpr double PATIENCE_S = 20; /* with a server that says nothing at all */
constexpr double LONGEST_PREPARING_S = 120;
constexpr double PREPARING_REST_S = 3; /* meanwhile the coarse families change twice a second */

typedef struct family {
    bool asked, answered, current;
    uint8_t worth_splitting; /* a bit for each child */
    double refused_until_s, rests_until_s;
} family;

typedef struct stream {
    yd_exchange *exchange;
    yd_records records;
    bool broken, complained;
    yd_bytes speech;   /* for the next message */
    yd_bytes token;    /* of the last message, until it is acknowledged */
    yd_table families; /* by their parent's packed key */
    int unanswered;
    double heard_s;
    double prepared_due_s;
    yd_wishes wishes;
    yd_table due; /* the parents that are needed, and have not yet been answered at all */
    yd_foresight foresight;
} stream;

static void *create(yd_exchange *exchange) {
    stream *self = YD_NEW(stream, 1);
    self->exchange = self->foresight.exchange = exchange;
    self->heard_s = exchange->now_s;
    self->prepared_due_s = exchange->now_s + LONGEST_PREPARING_S;
    yd_write_format(&self->speech, "hello\n");
    return self;
}

static void destroy(void *state) {
    stream *self = state;
    yd_records_destroy(&self->records);
    yd_table_free_values(&self->families);
    free(self->speech.items);
    free(self->token.items);
    free(self->wishes.items);
    yd_table_clear(&self->due);
    yd_foresight_destroy(&self->foresight);
    free(self);
}

/* Families */

static family *family_of(stream *self, yd_key parent) {
    return YD_TABLE_VALUE(&self->families, yd_key_pack(parent), family);
}

static family *take_answer(stream *self, yd_key parent) {
    family *answered = family_of(self, parent);
    self->unanswered -= answered->asked;
    answered->asked = false;
    answered->answered = true;
    return answered;
}

static void doubt_all(stream *self) {
    for (size_t i = 0; i < self->families.capacity; i++) {
        family *known = self->families.entries[i].value;
        if (known) {
            known->current = false;
        }
    }
}

static void start_afresh(stream *self) {
    yd_table_free_values(&self->families);
    self->unanswered = 0;
    yd_foresight_start_afresh(&self->foresight);
}

/* Hearing */

static bool is_worth_splitting(const yd_section *section) {
    for (int i = 0; section && section->summary.children && i < section->palette_size; i++) {
        if (yd_cell_known(&section->palette[i]) && !yd_cell_is_filler(&section->palette[i])) {
            return true;
        }
    }
    return false;
}

/* Leaves the section null if it is damaged, which then keeps what was held. */
static bool take_child(stream *self, int octant, const yd_section **section, yd_error *error) {
    yd_horizon_writer *writer = self->exchange->writer;
    yd_key key = yd_key_child(self->records.parent, octant);
    yd_bytes *child = &self->records.children[octant];
    /* Another client may have stored it, so it is put like any other. */
    if (self->records.kept >> octant & 1 && !yd_horizon_get_bytes(writer, key, child, error)) {
        return false;
    }
    yd_string bytes = yd_string_of_bytes(child);
    *section = bytes.length ? yd_horizon_decode(writer, bytes, key.level) : nullptr;
    if (bytes.length && !*section) {
        if (!self->complained) {
            yd_log("the server sent far terrain that is damaged; leaving that out");
        }
        self->complained = true;
        return true;
    }
    return yd_horizon_put_bytes(writer, key, bytes, error);
}

/* What is no longer asked about would go stale unnoticed, so it is removed. */
static bool take_family(stream *self, yd_error *error) {
    family *answered = take_answer(self, self->records.parent);
    *answered = (family){.answered = true,
                         .current = true,
                         .rests_until_s = self->exchange->now_s + PREPARING_REST_S};
    yd_foresight_take_real(&self->foresight, self->records.parent);
    bool ok = true;
    for (int octant = 0; ok && octant < YD_OCTANTS; octant++) {
        const yd_section *section = nullptr;
        ok = take_child(self, octant, &section, error);
        if (is_worth_splitting(section)) {
            answered->worth_splitting |= (uint8_t)(1 << octant);
        } else if (section) {
            yd_key key = yd_key_child(self->records.parent, octant);
            ok = ok && yd_horizon_remove_below(self->exchange->writer, key, error);
        }
        yd_section_release(section);
    }
    return ok;
}

static bool commit(const stream *self, yd_error *error) {
    int top_level = yd_coarsest_level(&self->exchange->grant) - 1;
    return yd_horizon_commit(self->exchange->writer, top_level, error);
}

static bool take_grant(stream *self, yd_error *error) {
    const yd_records *record = &self->records;
    bool ok = commit(self, error); /* what came under the last one */
    self->exchange->grant = (yd_grant){.given = true,
                                       .far_nodes = record->far_nodes,
                                       .near_nodes = record->near_nodes,
                                       .is_quick = record->far_nodes > 0,
                                       .fresh_levels = record->followed ? YD_BLOCK_LEVEL + 1 : 0};
    self->exchange->grant.is_preparing =
        record->preparing && self->exchange->now_s <= self->prepared_due_s;
    doubt_all(self);
    yd_foresight_revise(&self->foresight, record->revision);
    return ok;
}

static void take_gate_news(stream *self, yd_record_kind kind) {
    yd_exchange *exchange = self->exchange;
    if (exchange->gates) {
        yd_gate_board_post(exchange->gates, kind, &self->records, exchange->now_s);
    }
}

static bool take_record(stream *self, yd_record_kind kind, yd_error *error) {
    yd_key parent = self->records.parent;
    switch (kind) {
    case YD_FAMILY_RECORD:
        return take_family(self, error);
    case YD_GRANT_RECORD:
        return take_grant(self, error);
    case YD_REFUSED_RECORD:
        take_answer(self, parent)->refused_until_s = self->exchange->now_s + YD_REFUSAL_S;
        break;
    case YD_PREDICTED_RECORD:
        yd_foresight_take(&self->foresight, &self->records);
        break;
    case YD_UNPREDICTED_RECORD:
        yd_foresight_take_refusal(&self->foresight, parent);
        break;
    case YD_CHANGED_RECORD:
        family_of(self, parent)->current = false;
        break;
    case YD_DOUBT_RECORD:
        doubt_all(self);
        break;
    case YD_GATES_RECORD:
    case YD_GATE_RECORD:
    case YD_NO_GATE_RECORD:
        take_gate_news(self, kind);
        break;
    case YD_BAD_RECORD:
        yd_log("the server's far terrain is malformed or past a limit; going on without more");
        self->broken = true;
        break;
    default:
        break;
    }
    return true;
}

static bool hear(void *state, yd_string message, yd_error *error) {
    stream *self = state;
    yd_reader piece = yd_reader_of(message);
    yd_string token = yd_read_until(&piece, '\n');
    self->token.count = 0;
    yd_write_text(&self->token, token.length <= MAX_TOKEN_BYTES ? token : yd_string_of(""));
    self->heard_s = self->exchange->now_s;
    bool ok = true;
    while (ok && !self->broken && yd_reader_has_more(&piece)) {
        ok = take_record(self, yd_records_read(&self->records, &piece), error);
    }
    return ok;
}

/* Asking */

static void survey(stream *self, yd_key parent, int coarsest) {
    yd_exchange *exchange = self->exchange;
    if (!yd_family_is_needed(exchange, parent)) {
        return;
    }
    family whole = {.answered = true, .current = true, .worth_splitting = 0xFF};
    const family *known = parent.level > coarsest ? &whole : family_of(self, parent);
    if (!known->current && known->refused_until_s <= exchange->now_s) {
        if (known->refused_until_s == 0) {
            yd_family_await(exchange, parent);
        }
        bool rests = exchange->grant.is_preparing && exchange->now_s < known->rests_until_s;
        if (!known->asked && !rests) {
            yd_wishes_add(&self->wishes, exchange, parent);
        }
    }
    if (!known->answered) {
        yd_keys_put(&self->due, parent);
    }
    for (uint32_t left = parent.level > 1 ? known->worth_splitting : 0; left;) {
        survey(self, yd_key_child(parent, yd_take_bit(&left)), coarsest);
    }
}

static bool ask(stream *self, yd_key parent, yd_error *error) {
    yd_bytes hashes = {};
    yd_bytes held = {};
    bool ok = true;
    bool holds_any = false;
    for (int octant = 0; ok && octant < YD_OCTANTS; octant++) {
        ok = yd_horizon_get_bytes(self->exchange->writer, yd_key_child(parent, octant), &held,
                                  error);
        holds_any |= held.count > 0;
        yd_write_u8(&hashes, ' ');
        yd_hash_write(&hashes, yd_string_of_bytes(&held));
    }
    hashes.count = holds_any ? hashes.count : 0;
    yd_write_format(&self->speech, "want %d %d %d %d%.*s\n", parent.level, parent.at[YD_X],
                    parent.at[YD_Y], parent.at[YD_Z], YD_SHOWN(yd_string_of_bytes(&hashes)));
    free(hashes.items);
    free(held.items);
    yd_exchange_note(self->exchange, parent, parent.level - 1);
    family_of(self, parent)->asked = true;
    self->unanswered++;
    return ok;
}

static bool has_given_up(const stream *self) {
    return self->exchange->now_s > self->heard_s + PATIENCE_S;
}

static bool ask_for_more(stream *self, yd_error *error) {
    bool is_waiting = self->unanswered + self->foresight.unanswered > 0;
    if ((is_waiting && has_given_up(self)) || self->families.count > YD_MAX_FAMILIES) {
        start_afresh(self);
        is_waiting = false;
    }
    if (self->exchange->gates) {
        self->exchange->links = yd_gate_board_links(self->exchange->gates);
    }
    self->wishes.count = 0;
    yd_table_clear(&self->due);
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        survey(self, yd_key_root(octant), yd_coarsest_level(&self->exchange->grant));
    }
    yd_wishes_sort(&self->wishes);
    bool ok = true;
    for (size_t i = 0; ok && i < self->wishes.count && self->unanswered < MAX_UNANSWERED; i++) {
        ok = ask(self, self->wishes.items[i].parent, error);
    }
    ok = ok && yd_foresight_step(&self->foresight, &self->due, &self->speech, error);
    if (!is_waiting && self->exchange->grant.given) {
        self->heard_s = self->exchange->now_s;
    }
    return ok;
}

static bool awaits_grant(const stream *self) {
    yd_grant *grant = &self->exchange->grant;
    if (grant->is_preparing && self->exchange->now_s > self->prepared_due_s) {
        yd_log("the server is still preparing its far terrain; going on with what it has");
        grant->is_preparing = false;
    }
    return grant->given ? grant->is_preparing : !has_given_up(self);
}

static bool step(void *state, yd_error *error) {
    stream *self = state;
    yd_exchange *exchange = self->exchange;
    exchange->awaited = !self->broken && awaits_grant(self);
    exchange->awaited_out_of_view = 0;
    if (self->token.count > 0) {
        yd_write_format(&self->speech, "got %.*s\n", YD_SHOWN(yd_string_of_bytes(&self->token)));
        self->token.count = 0;
    }
    bool ok = (self->broken || ask_for_more(self, error)) && commit(self, error);
    if (self->speech.count > 0) {
        YD_PUSH(exchange->outgoing, self->speech);
        self->speech = (yd_bytes){};
    }
    return ok;
}

const yd_dialect yd_stream_dialect = {create, destroy, hear, step};
