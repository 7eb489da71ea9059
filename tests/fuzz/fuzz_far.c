/* Both far protocols, as far as the horizon that they fill. */
#include "fuzz/fuzz.h"

#include "far/lines.h"
#include "far/stream.h"
#include "goanna/client.h"
#include "goanna/fine.h"
#include "goanna/grant.h"
#include "goanna/summary.h"
#include "goanna/surface.h"
#include "sources/guess.h"
#include "support/sections.h"
#include "terrain/codec.h"

#include <nettle/base64.h>

static yd_class guess(void *, yd_string name) { return yd_guess_class(name); }

/* Turns a part into the server's message. It may take one of the client's, to answer it. */
typedef yd_string wording(yd_string part, yd_messages *asked);

static void converse(const yd_dialect *dialect, wording *word, yd_string input) {
    enum { MOST_MESSAGES = 12 };
    yd_horizon *horizon = yd_horizon_open(nullptr, &ignored);
    yd_exchange exchange = {
        .player = "ada",
        .writer = yd_horizon_writer_create(horizon),
        .forecast = yd_forecast_create(nullptr),
        .gates = yd_gate_board_create(false),
        .outlook = {{8, 8, 8}, {0, 0, 1}, .fov = 90, .far_nodes = 300, .split_nodes = 100},
        .class_of = guess,
    };
    void *client = dialect->create(&exchange);
    yd_reader parts = yd_reader_of(input);
    for (int i = 0; i < MOST_MESSAGES && yd_reader_has_more(&parts); i++, exchange.now_s += 0.3) {
        yd_string message = word(next_part(&parts), &exchange.outgoing);
        assert_ok(dialect->hear(client, message, &ignored) && dialect->step(client, &ignored),
                  ignored);
    }
    yd_gates gates = {};
    yd_gate_board_show(exchange.gates, exchange.now_s, &gates);
    free(gates.items);
    dialect->destroy(client);
    for (size_t i = 0; i < exchange.outgoing.count; i++) {
        free(exchange.outgoing.items[i].items);
    }
    free(exchange.outgoing.items);
    yd_gate_board_destroy(exchange.gates);
    yd_forecast_destroy(exchange.forecast);
    yd_horizon_writer_destroy(exchange.writer);
    yd_horizon_close(horizon);
}

/* Ours */

static test_node flat_land(int, int y, int, uint8_t *light) {
    *light = y < 8 ? 0 : 15;
    return y < 8 ? STONE : AIR;
}

static void seed_record(const char *record) {
    add_text("1\ngrant 512 64 1 0123456789abcdef\ngates\n");
    yd_bytes message = {};
    yd_write_format(&message, "2\n%s", record);
    seed_bytes(message);
}

static void sow_stream(void) {
    static const char *const heads[] = {"family 1 0 0 0", "family 3 0 0 0", "predicted 3 0 0 0"};
    yd_names *names = create_test_names();
    yd_codec *codec = yd_codec_create(names);
    for (size_t i = 0; i < YD_COUNT(heads); i++) {
        const yd_section *section = section_of(flat_land, (yd_key){.level = i ? 2 : 0});
        yd_bytes bytes = {};
        yd_bytes record = {};
        yd_codec_encode(codec, section, &bytes);
        yd_write_format(&record, "2\n%s +=------\n", heads[i]);
        yd_line_write(&record, yd_string_of_bytes(&bytes));
        add_text("1\ngrant 512 64 1 0123456789abcdef\n");
        seed_bytes(record);
        free(bytes.items);
        yd_section_release(section);
    }
    yd_codec_destroy(codec);
    yd_names_destroy(names);
    seed_record("gate 1 2 3 0 7 ABCDEFG 9000 40 50 60 1\nnogate 1 2 3\n");
    seed_record("refused 3 0 0 0\nunpredicted 3 0 0 0\nchanged 1 0 0 0\ndoubt\n");
}

static yd_string as_it_is(yd_string part, yd_messages *) { return part; }

static void parse_stream(yd_string input) { converse(&yd_stream_dialect, as_it_is, input); }

/* Goanna's */

static yd_goanna_body body;
static yd_goanna_summary summary;
static yd_goanna_fine fine;
static yd_goanna_surface surface;

static void sow_lines(void) { for_literals("test_goanna_messages.c", " ", seed_text); }

static void parse_line(yd_string input) {
    yd_goanna_message message;
    if (yd_goanna_grant_merge(&(yd_goanna_grant){}, input) ||
        !yd_goanna_message_read(input, &message)) {
        return;
    }
    if (message.kind == YD_GOANNA_SUMMARY) {
        (void)yd_goanna_summary_read(&body, message.body, &summary);
    } else if (message.kind == YD_GOANNA_FINE) {
        (void)yd_goanna_fine_read(&body, message.body, &fine);
    } else if (message.kind == YD_GOANNA_SURFACE) {
        (void)yd_goanna_surface_read(&body, &message.tile, message.body, &surface);
    }
}

/* A reply counts only if it was asked for. So a part of the form VERB?NAMES|STREAM, where the last
 * is a plain stream, answers the oldest request with that verb. */
static yd_string as_reply(yd_string part, yd_messages *asked) {
    yd_reader rest = yd_reader_of(part);
    yd_string verb = yd_read_until(&rest, '?');
    for (size_t i = 0; i < asked->count; i++) {
        yd_reader request = yd_reader_of(yd_string_of_bytes(&asked->items[i]));
        if (!yd_strings_equal(yd_read_until(&request, '?'), verb)) {
            continue;
        }
        yd_string names = yd_read_until(&rest, '|');
        yd_string payload = yd_read_text(&(yd_reader){rest.next, rest.left, false}, rest.left);
        if (yd_string_is(verb, "farsum") &&
            yd_unpack(&body.packer, YD_ZLIB, &rest, &body.payload)) {
            payload = yd_string_of_bytes(&body.payload); /* a summary is not packed */
        }
        yd_bytes text = {};
        yd_write_format(&text, "%.*s ada%.*s %.*s|", YD_SHOWN(verb), (int)request.left,
                        request.next, YD_SHOWN(names));
        char *digits = (char *)yd_bytes_extend(&text, BASE64_ENCODE_RAW_LENGTH(payload.length));
        base64_encode_raw(digits, payload.length, (const uint8_t *)payload.text);
        text.count -= (3 - payload.length % 3) % 3;
        const char *reply = as_text(yd_string_of_bytes(&text));
        free(text.items);
        free(asked->items[i].items);
        YD_REMOVE(*asked, i);
        return yd_string_of(reply);
    }
    return part;
}

/* Of the body that was last written. */
static void add_reply(const char *verb) {
    yd_bytes part = {};
    yd_write_format(&part, "%s?default:stone,default:water_source,default:leaves|", verb);
    yd_pack_zlib(&body.packer, yd_string_of_bytes(&body.payload), 1, &part);
    add_bytes(part);
}

#define GRANT "far_rendering=true\nfar_rendering_distance=256\n"

static void sow_replies(void) {
    yd_bytes text = {};
    for (int i = 0; i < 3; i++) {
        YD_PUSH(body.palette, yd_string_of("name"));
    }
    for (int shell = 0; shell <= YD_GOANNA_SHELL; shell += YD_GOANNA_SHELL) {
        add_text(GRANT "far_summaries=true\nfar_fine=1\nfar_provider_distance=256");
        summary.records[0] = summary.records[5] =
            (yd_goanna_record){.flags = (uint8_t)(YD_GOANNA_HAS_DATA | YD_GOANNA_COMPLETE | shell),
                               .liquid = 2,
                               .solids = {1, 3},
                               .liquid_tops[2] = 3};
        yd_goanna_summary_write(&body, &summary, &text);
        add_reply("farsum");
        fine = (yd_goanna_fine){2, {{96, 1, 0, 0}, {4000, 2, 15, 0}}};
        yd_goanna_fine_write(&body, &fine, &text);
        add_reply("farfine");
        seed_text("farfine_changed 0 0 0");
    }
    add_text(GRANT "far_provider_distance=256\nsurface_tiles=2\n"
                   "surface_revision=0123456789012345678901234567890123456789");
    surface.samples[0] = (yd_goanna_sample){.ground_y = 3, .water_y = 5, 1, 1, 2};
    YD_PUSH(surface.forest,
            (yd_goanna_box){.bottom = 8, .top = 12, .name = 3, .size = 4, .coverage = 255});
    yd_goanna_surface_write(&body, &(yd_goanna_tile){.version = 2, .step = 4}, &surface, &text);
    for (int i = 0; i < 6; i++) {
        add_reply("surface");
    }
    end_seed();
    free(text.items);
}

static void parse_replies(yd_string input) { converse(&yd_goanna_dialect, as_reply, input); }

const fuzz_parser fuzz_parsers[] = {
    {"stream", sow_stream, parse_stream},
    {"goanna-line", sow_lines, parse_line},
    {"goanna-replies", sow_replies, parse_replies},
    {},
};
