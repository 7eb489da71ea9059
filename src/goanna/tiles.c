#include "goanna/tiles.h"

#include "base/numbers.h"
#include "base/table.h"
#include "goanna/parts.h"

enum {
    MAX_OUTSTANDING = 8,
    MAX_SILENCES = 3, /* after which a tile is not waited for */
    MAX_ASSEMBLY_BYTES = 16 << 20,
    MAX_CHART_BYTES = 256 << 20,
    FINEST_ORDERED_LEVEL = 3, /* tiles of this level and below are asked for together */
};

constexpr double TIMEOUT_S = 30;
constexpr double RETRY_S = 300; /* for a tile that is not waited for */
constexpr double KEPT_S = 60;   /* after it was last wanted */

typedef struct holding {
    yd_key place;
    yd_goanna_chart *chart;
    yd_goanna_sketch whole, quarters[4];
    uint64_t wanted_round;
    double wanted_s, asked_s;
    bool is_outstanding;
    int silences;
} holding;

typedef struct request {
    holding *asked; /* null if this is free */
    yd_goanna_assembly assembly;
} request;

struct yd_goanna_tiles {
    yd_exchange *exchange;
    yd_goanna_translator *translator;
    yd_goanna_tile edition;
    yd_table holdings;
    size_t chart_bytes;
    uint64_t round;
    request requests[MAX_OUTSTANDING];
    int silences; /* in a row */
    yd_goanna_body body;
    yd_goanna_surface surface;
};

yd_goanna_tiles *yd_goanna_tiles_create(yd_exchange *exchange, yd_goanna_translator *translator,
                                        const yd_goanna_tile *edition) {
    yd_goanna_tiles *tiles = YD_NEW(yd_goanna_tiles, 1);
    tiles->exchange = exchange;
    tiles->translator = translator;
    tiles->edition = *edition;
    tiles->round = 1;
    return tiles;
}

void yd_goanna_tiles_destroy(yd_goanna_tiles *tiles) {
    if (!tiles) {
        return;
    }
    for (size_t i = 0; i < tiles->holdings.capacity; i++) {
        const holding *held = tiles->holdings.entries[i].value;
        free(held ? held->chart : nullptr);
    }
    for (int i = 0; i < MAX_OUTSTANDING; i++) {
        yd_goanna_assembly_clear(&tiles->requests[i].assembly);
    }
    yd_table_free_values(&tiles->holdings);
    yd_goanna_body_destroy(&tiles->body);
    free(tiles->surface.forest.items);
    free(tiles);
}

double yd_goanna_flat_distance(const yd_outlook *outlook, yd_key key) {
    yd_outlook flat = *outlook;
    flat.eye[YD_Y] = yd_key_first_node(key, YD_Y);
    return yd_outlook_distance(&flat, key);
}

/* Holding */

static holding *find(const yd_goanna_tiles *tiles, yd_key place) {
    return yd_table_get(&tiles->holdings, yd_key_pack(place));
}

static holding *hold(yd_goanna_tiles *tiles, yd_key place) {
    holding *held = find(tiles, place);
    if (!held) {
        held = YD_NEW(holding, 1);
        held->place = place;
        yd_table_put(&tiles->holdings, yd_key_pack(place), held);
    }
    held->wanted_s = tiles->exchange->now_s;
    return held;
}

yd_goanna_sketch *yd_goanna_tiles_want(yd_goanna_tiles *tiles, yd_key pillar) {
    holding *held = hold(tiles, yd_goanna_place_for(pillar));
    held->wanted_round = tiles->round;
    int quarter = (pillar.at[YD_X] & 1) + 2 * (pillar.at[YD_Z] & 1);
    return pillar.level == held->place.level ? &held->whole : &held->quarters[quarter];
}

const yd_goanna_chart *yd_goanna_tiles_find(const yd_goanna_tiles *tiles, yd_key place) {
    const holding *held = find(tiles, place);
    return held ? held->chart : nullptr;
}

/* Its requests were those of another run, so its tiles are taken as they come. */
static bool is_recording(const yd_goanna_tiles *tiles) { return !tiles->exchange->player; }

static bool is_missed(const yd_goanna_tiles *tiles, const holding *held) {
    return held && held->wanted_round == tiles->round && !held->chart &&
           tiles->chart_bytes < MAX_CHART_BYTES;
}

static bool is_awaited(const yd_goanna_tiles *tiles, const holding *held) {
    bool is_answering = !is_recording(tiles) && tiles->silences < 2 * MAX_OUTSTANDING;
    return is_answering && is_missed(tiles, held) && held->silences < MAX_SILENCES;
}

bool yd_goanna_tiles_await(const yd_goanna_tiles *tiles, yd_key place) {
    return is_awaited(tiles, find(tiles, place));
}

/* Hearing */

/* With null, a free one. */
static request *request_for(yd_goanna_tiles *tiles, const holding *held) {
    for (int i = 0; i < MAX_OUTSTANDING; i++) {
        if (tiles->requests[i].asked == held) {
            return &tiles->requests[i];
        }
    }
    return nullptr;
}

static void open_request(const yd_goanna_tiles *tiles, request *opened, holding *held) {
    opened->asked = held;
    held->is_outstanding = true;
    held->asked_s = tiles->exchange->now_s;
}

static void close_request(request *closed) {
    closed->asked->is_outstanding = false;
    closed->asked = nullptr;
    yd_goanna_assembly_clear(&closed->assembly);
}

static request *request_answered(yd_goanna_tiles *tiles, const yd_goanna_tile *tile) {
    if (tile->version != tiles->edition.version ||
        memcmp(tile->revision, tiles->edition.revision, sizeof tile->revision) != 0) {
        return nullptr;
    }
    yd_key place = yd_goanna_place_of(tile);
    holding *held = is_recording(tiles) ? hold(tiles, place) : find(tiles, place);
    request *spare = request_for(tiles, nullptr);
    if (is_recording(tiles) && spare && !held->is_outstanding && !held->chart &&
        tiles->chart_bytes < MAX_CHART_BYTES) {
        open_request(tiles, spare, held);
    }
    return held ? request_for(tiles, held) : nullptr;
}

/* A tile is always the same, so one that is not sound is not waited for again. */
static void take_body(yd_goanna_tiles *tiles, request *answered, const yd_goanna_tile *tile,
                      yd_string body) {
    holding *held = answered->asked;
    if (yd_goanna_surface_read(&tiles->body, tile, body, &tiles->surface)) {
        yd_goanna_translator_use(tiles->translator, &tiles->body.palette);
        held->chart = yd_goanna_chart_create(tiles->translator, held->place, &tiles->surface);
        tiles->chart_bytes += yd_goanna_chart_bytes(held->chart);
    }
    held->silences = MAX_SILENCES;
    tiles->silences = 0;
    close_request(answered);
}

static void bound_assemblies(yd_goanna_tiles *tiles) {
    yd_goanna_assembly *largest = &tiles->requests[0].assembly;
    int parts = 0;
    for (int i = 0; i < MAX_OUTSTANDING; i++) {
        yd_goanna_assembly *each = &tiles->requests[i].assembly;
        parts += each->parts_held;
        largest = each->parts_held > largest->parts_held ? each : largest;
    }
    if (parts > MAX_ASSEMBLY_BYTES / YD_GOANNA_MAX_BODY_BYTES) {
        yd_goanna_assembly_clear(largest);
    }
}

void yd_goanna_tiles_hear(yd_goanna_tiles *tiles, const yd_goanna_message *message) {
    request *answered = request_answered(tiles, &message->tile);
    if (!answered) {
        return;
    }
    yd_bytes joined = {};
    if (message->kind == YD_GOANNA_SURFACE) {
        take_body(tiles, answered, &message->tile, message->body);
    } else if (yd_goanna_assembly_add(&answered->assembly, message, &joined)) {
        take_body(tiles, answered, &message->tile, yd_string_of_bytes(&joined));
    }
    bound_assemblies(tiles);
    free(joined.items);
}

/* Asking */

static bool is_due(const yd_goanna_tiles *tiles, const holding *held) {
    return is_missed(tiles, held) && !held->is_outstanding &&
           (held->silences < MAX_SILENCES || tiles->exchange->now_s > held->asked_s + RETRY_S);
}

/* Step 128 comes first, then 64, and then the rest. Each of the three goes from near to far. */
static holding *most_urgent(const yd_goanna_tiles *tiles, int finest_level) {
    holding *best = nullptr;
    int best_rank = 0;
    double best_nodes = 0;
    for (size_t i = 0; i < tiles->holdings.capacity; i++) {
        holding *held = tiles->holdings.entries[i].value;
        if (!is_due(tiles, held) || held->place.level < finest_level) {
            continue;
        }
        int rank = yd_max(held->place.level, FINEST_ORDERED_LEVEL);
        double nodes = yd_goanna_flat_distance(&tiles->exchange->outlook, held->place);
        if (rank > best_rank || (rank == best_rank && nodes < best_nodes)) {
            best = held;
            best_rank = rank;
            best_nodes = nodes;
        }
    }
    return best;
}

static void ask(yd_goanna_tiles *tiles, request *spare, holding *held) {
    open_request(tiles, spare, held);
    yd_goanna_message message = {YD_GOANNA_SURFACE, .tile = tiles->edition};
    message.tile.step = yd_goanna_step_of(held->place);
    message.tile.x = held->place.at[YD_X];
    message.tile.z = held->place.at[YD_Z];
    yd_bytes text = {};
    yd_goanna_request_write(&message, &text);
    YD_PUSH(tiles->exchange->outgoing, text);
    yd_key at_eye = held->place; /* a tile is of every height */
    at_eye.at[YD_Y] =
        (int)floor((tiles->exchange->outlook.eye[YD_Y] + 0.5) / yd_key_width_nodes(at_eye));
    yd_exchange_note(tiles->exchange, at_eye, at_eye.level + 1);
}

static void renew_requests(yd_goanna_tiles *tiles, int finest_level) {
    for (int i = 0; i < MAX_OUTSTANDING; i++) {
        request *each = &tiles->requests[i];
        if (each->asked && tiles->exchange->now_s > each->asked->asked_s + TIMEOUT_S) {
            each->asked->silences++;
            tiles->silences++;
            close_request(each);
        }
        holding *next =
            each->asked || is_recording(tiles) ? nullptr : most_urgent(tiles, finest_level);
        if (next) {
            ask(tiles, each, next);
        }
    }
}

static void forget(yd_goanna_tiles *tiles, yd_key place) {
    holding *held = find(tiles, place);
    yd_table_remove(&tiles->holdings, yd_key_pack(place));
    tiles->chart_bytes -= yd_goanna_chart_bytes(held->chart);
    free(held->chart);
    free(held);
}

void yd_goanna_tiles_end_round(yd_goanna_tiles *tiles, int finest_level) {
    renew_requests(tiles, finest_level);
    yd_keys unwanted = {};
    for (size_t i = 0; i < tiles->holdings.capacity; i++) {
        const holding *held = tiles->holdings.entries[i].value;
        tiles->exchange->awaited += is_awaited(tiles, held);
        if (held && !held->is_outstanding && tiles->exchange->now_s > held->wanted_s + KEPT_S) {
            YD_PUSH(unwanted, held->place);
        }
    }
    for (size_t i = 0; i < unwanted.count; i++) {
        forget(tiles, unwanted.items[i]);
    }
    free(unwanted.items);
    tiles->round++;
}
