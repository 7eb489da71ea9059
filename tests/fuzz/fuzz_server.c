/* What a server says: datagrams, the login, and each message, live or from a recording. */
#include "fuzz/fuzz.h"

#include "net/denial.h"
#include "net/login.h"
#include "net/srp.h"
#include "net/transport.h"
#include "play/sounds.h"
#include "support/recorded.h"

static void add_datagram(void *, const uint8_t *datagram, size_t size) {
    add_part((yd_string){(const char *)datagram, size});
}

/* Both ends speak alike, so these are what a client sends. */
static void sow_datagrams(void) {
    static const char long_message[1500];
    for (int reliable = 0; reliable < 2; reliable++) {
        yd_transport *transport =
            yd_transport_create(&(yd_transport_desc){add_datagram, nullptr}, 0);
        yd_transport_send(transport, 1, reliable, yd_string_of("hello"), 0);
        yd_transport_send(transport, 2, reliable, (yd_string){long_message, sizeof long_message},
                          0);
        yd_transport_tick(transport, 10);
        yd_transport_destroy(transport);
        end_seed();
    }
}

static void send_nowhere(void *, const uint8_t *, size_t) {}

static void parse_datagrams(yd_string input) {
    yd_transport *transport = yd_transport_create(&(yd_transport_desc){send_nowhere, nullptr}, 0);
    yd_transport_send(transport, 1, true, yd_string_of("hello"), 0);
    yd_reader parts = yd_reader_of(input);
    bool ok = true;
    for (int now_s = 0; ok && yd_reader_has_more(&parts); now_s += 5) {
        ok = yd_transport_receive(transport, yd_reader_of(next_part(&parts)), now_s, &ignored);
        for (yd_reader message; ok && yd_transport_take(transport, &message);) {
            touch(yd_read_text(&message, message.left));
        }
        yd_transport_tick(transport, now_s);
    }
    yd_transport_destroy(transport);
}

static void sow_recording(void) {
    yd_bytes start = load_file(RECORDING);
    start.count = 300;
    seed_bytes(start);
}

static void parse_recording(yd_string input) {
    yd_link *link = yd_link_replay(as_file("visit.rec", input), &ignored);
    if (link) {
        yd_log_in(link, &(yd_credentials){"tester", "", false}, &(yd_welcome){}, &ignored);
        yd_link_close(link);
    }
}

/* A recording leaves these out. */
static void sow_login(void) {
    add_text("\1");
    add_text("salt");
    seed_text("key");
}

static void parse_login(yd_string input) {
    yd_reader parts = yd_reader_of(input);
    yd_explain_denial(yd_reader_of(next_part(&parts)), &ignored);
    yd_string salt = next_part(&parts);
    yd_bytes proof = {};
    (void)yd_srp_write_proof(&(yd_srp_user){"tester", "secret", {1}}, salt, next_part(&parts),
                             &proof);
    free(proof.items);
}

static void add_protocol(void) { add_text((char[]){RECORDED_PROTOCOL - YD_OLDEST_PROTOCOL, 0}); }

/* Each message, and each kind that the recording lacks. */
static void sow_messages(void) {
    const recorded_messages *messages = messages_of_recording();
    for (size_t i = 0; i < messages->count; i++) {
        add_protocol();
        add_packed(messages->items[i]);
        end_seed();
    }
    for (int opcode = 0; opcode <= YD_GOT_MINIMAP_MODES; opcode++) {
        char message[64] = {[1] = (char)opcode};
        add_protocol();
        seed((yd_string){message, sizeof message});
    }
}

/* Has heard the recording, but for most of its mapblocks, which take long. */
static yd_game *game_under_way(void) {
    enum { MOST_BLOCKS = 2 };
    const recorded_messages *messages = messages_of_recording();
    yd_game *game =
        yd_game_create(&(yd_game_desc){.player = "tester", .protocol = RECORDED_PROTOCOL});
    for (size_t i = 0, blocks = 0; i < messages->count; i++) {
        if (opcode_of(messages->items[i]) != YD_GOT_BLOCK || blocks++ < MOST_BLOCKS) {
            assert_ok(yd_game_receive(game, yd_reader_of(messages->items[i]), &ignored), ignored);
        }
    }
    return game;
}

/* The first part picks the protocol and the keys that are held. */
static void parse_messages(yd_string input) {
    enum { PROTOCOLS = YD_NEWEST_PROTOCOL - YD_OLDEST_PROTOCOL + 1, MOST_MESSAGES = 16 };
    yd_reader parts = yd_reader_of(input);
    yd_reader choices = yd_reader_of(next_part(&parts));
    yd_game *game = game_under_way();
    game->hud.protocol = game->desc.protocol =
        YD_OLDEST_PROTOCOL + yd_read_u8(&choices) % PROTOCOLS;
    game->intent.held = yd_read_u16(&choices) % (2 * YD_KEY_PLACE);
    yd_dialog_close(&game->dialog);
    yd_sounds *sounds = yd_sounds_create(false);
    bool ok = true;
    for (int i = 0; ok && i < MOST_MESSAGES && yd_reader_has_more(&parts); i++) {
        yd_reader message = yd_reader_of(next_part(&parts));
        ok = yd_sounds_hear(sounds, message, game->media, 0) ||
             yd_game_receive(game, message, &ignored);
        if (ok) {
            yd_game_step(game, 0.03);
        }
    }
    yd_sounds_destroy(sounds);
    yd_game_destroy(game);
}

/* The file is empty, and is named by the SHA-1 of that. */
static void sow_media(void) {
    static const char offer[] = "\0\x14\xDA\x39\xA3\xEE\x5E\x6B\x4B\x0D\x32\x55\xBF\xEF\x95\x60\x18"
                                "\x90\xAF\xD8\x07\x09\0\5a.png\1\0\0\0\7";
    static const char old_list[] = "\0\1\0\5a.png\0\0332jmj7l5rSw0yVb/vlWAYkK/YBwk";
    static const char files[] = "\0\1\0\0\0\0\0\1\0\5a.png\0\0\0\0";
    add_part((yd_string){old_list, sizeof old_list - 1});
    add_part((yd_string){offer, sizeof offer - 1});
    seed((yd_string){files, sizeof files - 1});
}

static void parse_media(yd_string input) {
    for (int protocol = YD_PROTOCOL_WITH_ZSTD - 1; protocol <= YD_PROTOCOL_WITH_ZSTD; protocol++) {
        yd_media *media = yd_media_create(nullptr, true, protocol);
        yd_outbox outbox = {};
        yd_bytes content = {};
        yd_reader parts = yd_reader_of(input);
        yd_media_read_list(media, (yd_reader[]){yd_reader_of(next_part(&parts))}, &outbox);
        yd_media_read_offer(media, (yd_reader[]){yd_reader_of(next_part(&parts))}, &outbox);
        yd_media_read_files(media, (yd_reader[]){yd_reader_of(next_part(&parts))}, &outbox);
        yd_media_load(media, yd_string_of("a.png"), &content);
        yd_media_stamp(media);
        free(content.items);
        yd_outbox_destroy(&outbox);
        yd_media_destroy(media);
    }
}

const fuzz_parser fuzz_parsers[] = {
    {"datagrams", sow_datagrams, parse_datagrams},
    {"recording", sow_recording, parse_recording},
    {"login", sow_login, parse_login},
    {"messages", sow_messages, parse_messages},
    {"media", sow_media, parse_media},
    {},
};
