#include "support/goanna_visit.h"

#include "goanna/client.h"
#include "sources/guess.h"
#include "support/goanna_lines.h"

#define GRANT                                                                                      \
    "far_provider_distance=%d\nfar_rendering=true\nfar_rendering_distance=256\n"                   \
    "surface_revision=" TRIANGLES_REVISION "\nsurface_tiles=%d"

yd_exchange exchange;
yd_goanna_tile asked[MAX_ASKED];
int asked_count;
tile_list history;

static yd_error error;
static yd_horizon *horizon;
static void *client;
static yd_layer_access reading;
static yd_draft *draft;
static yd_goanna_surface surface;

static yd_class guess(void *, yd_string name) { return yd_guess_class(name); }

void hear_text(yd_string text) { assert_ok(yd_goanna_dialect.hear(client, text, &error), error); }

static void take_request(yd_string text) {
    yd_reader rest = yd_reader_of(text);
    if (!yd_string_is(yd_read_until(&rest, '?'), "surface")) {
        return;
    }
    char *reply = yd_format("surface ada%.*s -", (int)rest.left, rest.next);
    yd_goanna_message request;
    assert_true(yd_goanna_message_read(yd_string_of(reply), &request));
    assert_in_range(asked_count, 0, MAX_ASKED - 1);
    asked[asked_count++] = request.tile;
    YD_PUSH(history, request.tile);
    free(reply);
}

int step_client(double seconds) {
    exchange.now_s += seconds;
    exchange.requests = yd_request_log_open(nullptr, &error);
    assert_ok(yd_goanna_dialect.step(client, &error), error);
    uint64_t logged = yd_request_log_tally(exchange.requests, YD_FROM_SERVER).count;
    yd_request_log_close(exchange.requests);
    exchange.requests = nullptr;
    asked_count = 0;
    for (size_t i = 0; i < exchange.outgoing.count; i++) {
        yd_string text = yd_string_of_bytes(&exchange.outgoing.items[i]);
        logged -= !yd_string_is(text, "hello");
        take_request(text);
        free(exchange.outgoing.items[i].items);
    }
    assert_int_equal(logged, 0);
    exchange.outgoing.count = 0;
    return asked_count;
}

void send_part(yd_goanna_tile tile, yd_string slice, int part, int count) {
    yd_goanna_message message = {count ? YD_GOANNA_SURFACE_PART : YD_GOANNA_SURFACE,
                                 .player = yd_string_of("ada"),
                                 .tile = tile,
                                 .part = part,
                                 .part_count = count,
                                 .body = slice};
    yd_bytes text = {};
    write_goanna_line(&message, &text);
    hear_text(yd_string_of_bytes(&text));
    free(text.items);
}

yd_string body_of(yd_goanna_tile tile, tile_maker *make) {
    static yd_bytes body;
    body.count = 0;
    make(&tile, &surface);
    triangles_write(&tile, &surface, &body);
    return yd_string_of_bytes(&body);
}

void send_tile(yd_goanna_tile tile, tile_maker *make) {
    send_part(tile, body_of(tile, make), 0, 0);
}

void serve_tiles(tile_maker *make) {
    for (int steps = 0; step_client(0.001) > 0 || exchange.awaited > 0; steps++) {
        assert_in_range(steps, 0, 500);
        for (int i = 0; i < asked_count; i++) {
            send_tile(asked[i], make);
        }
    }
}

static void leave(void) {
    if (client) {
        yd_goanna_dialect.destroy(client);
        yd_horizon_writer_destroy(exchange.writer);
        yd_horizon_close(horizon);
        yd_forecast_destroy(exchange.forecast);
        free(exchange.outgoing.items);
    }
}

void grant_tiles(int provider_nodes, int version) {
    char *text = yd_format(GRANT, provider_nodes, version);
    hear_text(yd_string_of(text));
    free(text);
}

void join_server(int x, int z, double far_nodes, double split_nodes) {
    leave();
    if (!draft) {
        reading = yd_layer_access_create(yd_names_create());
        draft = yd_draft_create();
    }
    horizon = yd_horizon_open(nullptr, &error);
    assert_ok(horizon, error);
    exchange = (yd_exchange){
        .player = "ada",
        .writer = yd_horizon_writer_create(horizon),
        .forecast = yd_forecast_create(nullptr),
        .outlook = {{x, 20, z}, {0, 0, 1}, 90, far_nodes, .split_nodes = split_nodes},
        .now_s = 1000,
        .class_of = guess,
    };
    client = yd_goanna_dialect.create(&exchange);
    history.count = 0;
    grant_tiles(4096, 2);
}

/* Looking */

const yd_section *read_section(yd_key key) {
    yd_provider provider = yd_forecast_provider(exchange.forecast);
    const yd_section *section = nullptr;
    yd_section_query query = {key, false, &reading, draft};
    assert_ok(provider.read(provider.context, &query, &section, &error), error);
    return section;
}

sight look_at(int x, int y, int z, int level) {
    const yd_section *section = read_section(yd_key_of_node((int[]){x, y, z}, level));
    int at = yd_cell_around((int[]){x, y, z}, level);
    sight seen = {};
    if (section) {
        seen = (sight){*yd_section_cell(section, at), *yd_section_lights(section, at)};
    }
    yd_section_release(section);
    return seen;
}

const char *material_name(yd_material material) {
    return material ? yd_names_text(reading.names, yd_material_name(material)).text : "none";
}

const char *node_at(int x, int y, int z) {
    yd_cell cell = look_at(x, y, z, 0).cell;
    return yd_cell_known(&cell) ? material_name(yd_material_of_node(&cell)) : "unknown";
}

/* The highest ground that a view would come to on its way down to that level, as the view goes only
 * to the children that a section names. */
static int ground_within(yd_key key, int x, int z, int level) {
    const yd_section *section = read_section(key);
    int found = NOTHING;
    unsigned children = section ? section->summary.children : 0;
    if (children && key.level > level) {
        int shift = key.level + 4;
        int lower = (x >> shift & 1) | (z >> shift & 1) << 2;
        for (int octant = lower | 2; octant >= lower && found == NOTHING; octant -= 2) {
            found = children >> octant & 1 ? ground_within(yd_key_child(key, octant), x, z, level)
                                           : NOTHING;
        }
    } else {
        for (int y = 0; section && y < YD_SECTION_WIDTH; y++) {
            int at = yd_cell_at(x >> key.level & 31, y, z >> key.level & 31);
            int top = yd_section_cell(section, at)->ground_top;
            found = top ? yd_key_first_node(key, YD_Y) + (y << key.level) + top - 1 : found;
        }
    }
    yd_section_release(section);
    return found;
}

int ground_at(int x, int z, int level) {
    int found = ground_within(yd_key_of_node((int[]){x, 0, z}, YD_TOP_LEVEL), x, z, level);
    yd_key below = yd_key_of_node((int[]){x, -1, z}, YD_TOP_LEVEL);
    return found == NOTHING ? ground_within(below, x, z, level) : found;
}
