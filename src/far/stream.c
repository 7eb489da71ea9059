/* Each step walks down from the coarsest families of the grant, as far as the outlook splits them,
 * and asks for the most urgent of those that are not known to be current. */
#include "far/stream.h"

#include "base/numbers.h"
#include "base/table.h"
#include "far/lines.h"
#include "far/records.h"

enum {
    /* Wants are answered in order, so this is also how late a turn of the head can be heard. */
    MAX_UNANSWERED = 64,
    MAX_TOKEN_BYTES = 16,
    MAX_FAMILIES = 1 << 20,
};

constexpr double PATIENCE_S = 20; /* with a server that says nothing at all */
constexpr double REFUSAL_S = 2;   /* the server hears of the player's moves a little late */

typedef struct family {
    bool asked, current;
    uint8_t worth_splitting; /* a bit for each child */
    double refused_until_s;
} family;

typedef struct candidate {
    yd_key parent;
    double urgency;
} candidate;

typedef struct stream {
    yd_exchange *exchange;
    yd_records records;
    bool broken, complained;
    yd_bytes speech;   /* for the next message */
    yd_bytes token;    /* of the last message, until it is acknowledged */
    yd_table families; /* by their parent's packed key */
    int unanswered;
    double heard_s;
    YD_ARRAY(candidate) candidates;
} stream;

static void *create(yd_exchange *exchange) {
    stream *self = YD_NEW(stream, 1);
    self->exchange = exchange;
    self->heard_s = exchange->now_s;
    yd_write_format(&self->speech, "hello\n");
    return self;
}

static void destroy(void *state) {
    stream *self = state;
    yd_records_destroy(&self->records);
    yd_table_free_values(&self->families);
    free(self->speech.items);
    free(self->token.items);
    free(self->candidates.items);
    free(self);
}

/* Families */

static family *family_of(stream *self, yd_key parent) {
    family *found = yd_table_get(&self->families, yd_key_pack(parent));
    if (!found) {
        found = YD_NEW(family, 1);
        yd_table_put(&self->families, yd_key_pack(parent), found);
    }
    return found;
}

static family *take_answer(stream *self, yd_key parent) {
    family *answered = family_of(self, parent);
    self->unanswered -= answered->asked;
    answered->asked = false;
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
}

/* Of the coarsest parents that the grant allows. */
static int coarsest_level(const stream *self) {
    int level = YD_TOP_LEVEL;
    while (level > 1 && 2 * (YD_SECTION_WIDTH << level) > self->exchange->grant.far_nodes) {
        level--;
    }
    return level;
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
    *answered = (family){.current = true};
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
    return yd_horizon_commit(self->exchange->writer, coarsest_level(self) - 1, error);
}

static bool take_grant(stream *self, yd_error *error) {
    const yd_records *record = &self->records;
    bool ok = commit(self, error); /* what came under the last one */
    self->exchange->grant = (yd_grant){.given = true,
                                       .far_nodes = record->far_nodes,
                                       .near_nodes = record->near_nodes,
                                       .is_quick = record->far_nodes > 0,
                                       .fresh_levels = record->followed ? YD_BLOCK_LEVEL + 1 : 0};
    doubt_all(self);
    return ok;
}

static bool take_record(stream *self, yd_record_kind kind, yd_error *error) {
    yd_key parent = self->records.parent;
    switch (kind) {
    case YD_FAMILY_RECORD:
        return take_family(self, error);
    case YD_GRANT_RECORD:
        return take_grant(self, error);
    case YD_REFUSED_RECORD:
        take_answer(self, parent)->refused_until_s = self->exchange->now_s + REFUSAL_S;
        break;
    case YD_CHANGED_RECORD:
        family_of(self, parent)->current = false;
        break;
    case YD_DOUBT_RECORD:
        doubt_all(self);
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
    const yd_outlook *outlook = &exchange->outlook;
    double range = fmin(outlook->far_nodes, exchange->grant.far_nodes);
    if (parent.level >= coarsest ? yd_outlook_distance(outlook, parent) >= range
                                 : !yd_outlook_splits(outlook, parent, range)) {
        return;
    }
    family whole = {.current = true, .worth_splitting = 0xFF};
    const family *known = parent.level > coarsest ? &whole : family_of(self, parent);
    if (!known->current && known->refused_until_s <= exchange->now_s) {
        exchange->awaited += known->refused_until_s == 0;
        if (!known->asked) {
            YD_PUSH(self->candidates, (candidate){parent, yd_outlook_urgency(outlook, parent)});
        }
    }
    for (uint32_t left = parent.level > 1 ? known->worth_splitting : 0; left;) {
        survey(self, yd_key_child(parent, yd_take_bit(&left)), coarsest);
    }
}

static int most_urgent_first(const void *left, const void *right) {
    double a = ((const candidate *)left)->urgency;
    double b = ((const candidate *)right)->urgency;
    return (a < b) - (a > b);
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
    family_of(self, parent)->asked = true;
    if (self->unanswered++ == 0) {
        self->heard_s = self->exchange->now_s;
    }
    return ok;
}

static bool has_given_up(const stream *self) {
    return self->exchange->now_s > self->heard_s + PATIENCE_S;
}

static bool ask_for_more(stream *self, yd_error *error) {
    if ((self->unanswered > 0 && has_given_up(self)) || self->families.count > MAX_FAMILIES) {
        start_afresh(self);
    }
    self->candidates.count = 0;
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        survey(self, yd_key_root(octant), coarsest_level(self));
    }
    YD_RESERVE(self->candidates, 1);
    qsort(self->candidates.items, self->candidates.count, sizeof(candidate), most_urgent_first);
    bool ok = true;
    for (size_t i = 0; ok && i < self->candidates.count && self->unanswered < MAX_UNANSWERED; i++) {
        ok = ask(self, self->candidates.items[i].parent, error);
    }
    return ok;
}

static bool step(void *state, yd_error *error) {
    stream *self = state;
    yd_exchange *exchange = self->exchange;
    exchange->awaited = !exchange->grant.given && !self->broken && !has_given_up(self);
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
