#include "support/probe.h"

#include "base/files.h"
#include "base/numbers.h"
#include "luanti/markup.h"
#include "net/login.h"

#include <unistd.h>

enum { GOT_CHANNEL_SIGNAL = 0x58, MAX_SETTINGS = 12 };

constexpr double LONGEST_WAIT_S = 60;
constexpr char CHANNEL_PREFIX[] = "yonder1:";

test_server start_server_with_mod(const char *name, const char *const *settings) {
    yd_error error;
    char *mods = yd_format("%s/worldmods", scratch_path(name));
    char *link = yd_format("%s/yonder", mods);
    assert_ok(yd_make_folders(mods, &error), error);
    assert_int_equal(symlink(YD_PROJECT "/mod", link), 0);
    free(link);
    free(mods);
    const char *all[MAX_SETTINGS] = {"enable_mod_channels=true"};
    for (int i = 0; settings[i]; i++) {
        all[1 + i] = settings[i];
    }
    return start_server(name, all);
}

void probe_say_on(probe *self, const char *channel, yd_string text) {
    yd_outbox outbox = {};
    yd_bytes *message = yd_say(&outbox, YD_SAY_ON_CHANNEL);
    yd_write_string(message, yd_string_of(channel));
    yd_write_string(message, text);
    yd_link_send(self->link, &outbox);
}

void probe_say(probe *self, const char *format, ...) {
    char text[UINT16_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    probe_say_on(self, self->channel, yd_string_of(text));
}

void probe_chat(probe *self, const char *text) {
    yd_outbox outbox = {};
    yd_write_wide_string(yd_say(&outbox, YD_SAY_CHAT), yd_string_of(text));
    yd_link_send(self->link, &outbox);
}

static void take_hud_element(probe *self, yd_reader *fields) {
    yd_read_bytes(fields, 4 + 1 + 2 * 4); /* id, type, position */
    char *name = yd_string_copy(yd_read_string(fields));
    if (!self->channel && strncmp(name, CHANNEL_PREFIX, strlen(CHANNEL_PREFIX)) == 0) {
        self->channel = name;
    } else {
        free(name);
    }
}

static void take_chat(probe *self, yd_reader *fields) {
    yd_read_bytes(fields, 2); /* version, kind */
    free(yd_read_wide_string(fields));
    char *text = yd_read_wide_string(fields);
    yd_write_text(&self->chat, yd_string_of(text));
    yd_write_u8(&self->chat, '\n');
    self->stream_at_chat = self->stream.count;
    free(text);
}

static void take_piece(probe *self, yd_string message) {
    yd_reader reader = yd_reader_of(message);
    yd_string token = yd_read_until(&reader, '\n');
    assert_true(token.length > 0 && token.length < sizeof self->token);
    snprintf(self->token, sizeof self->token, "%.*s", YD_SHOWN(token));
    yd_write_text(&self->stream, yd_read_text(&reader, reader.left));
    if (!self->withholds) {
        probe_say(self, "got %s\n", self->token);
    }
}

static void take_channel_message(probe *self, yd_reader *fields) {
    yd_string channel = yd_read_string(fields);
    yd_string sender = yd_read_string(fields);
    yd_string text = yd_read_string(fields);
    YD_PUSH(self->heard,
            (probe_message){yd_string_copy(channel), yd_string_copy(sender), yd_string_copy(text)});
    if (sender.length == 0 && self->channel && yd_string_is(channel, self->channel)) {
        take_piece(self, text);
    }
}

/* The server waits for this before it lets a player in. The probe has no use for the media. */
static void say_ready(probe *self) {
    static const uint8_t version[] = {5, 6, 0, 0};
    yd_outbox outbox = {};
    yd_bytes *message = yd_say(&outbox, YD_SAY_READY);
    yd_bytes_append(message, version, sizeof version);
    yd_write_string(message, yd_string_of("probe"));
    yd_write_u16(message, 1); /* the version of forms */
    yd_link_send(self->link, &outbox);
}

static void take_message(probe *self, yd_reader *message) {
    switch (yd_read_u16(message)) {
    case YD_GOT_MEDIA_LIST:
        say_ready(self);
        break;
    case YD_GOT_HUD_ADDED:
        take_hud_element(self, message);
        break;
    case YD_GOT_CHAT:
        take_chat(self, message);
        break;
    case YD_GOT_ON_CHANNEL:
        take_channel_message(self, message);
        break;
    case GOT_CHANNEL_SIGNAL:
        self->signals++;
        break;
    default:
        break;
    }
}

void probe_listen(probe *self, double seconds) {
    yd_error error;
    yd_reader message;
    double until_s = yd_now_s() + seconds;
    yd_arrival arrival = YD_NOTHING_ARRIVED;
    while ((arrival = yd_link_receive(self->link, until_s, &message, &error)) ==
           YD_MESSAGE_ARRIVED) {
        take_message(self, &message);
        until_s = 0;
    }
    assert_ok(arrival == YD_NOTHING_ARRIVED, error);
}

static void keep_listening(probe *self, double since_s, const char *for_what) {
    if (yd_now_s() > since_s + LONGEST_WAIT_S) {
        fail_msg("gave up waiting for %s", for_what);
    }
    probe_listen(self, 0.02);
}

void probe_join_channel(probe *self, const char *channel) {
    yd_outbox outbox = {};
    yd_write_string(yd_say(&outbox, YD_SAY_JOIN_CHANNEL), yd_string_of(channel));
    yd_link_send(self->link, &outbox);
    int before = self->signals;
    for (double since_s = yd_now_s(); self->signals == before;) {
        keep_listening(self, since_s, channel);
    }
}

probe *probe_join(const test_server *server, const char *player) {
    probe *self = YD_NEW(probe, 1);
    yd_error error;
    self->link = yd_link_connect(&server->address, &error);
    assert_ok(self->link, error);
    yd_welcome welcome;
    yd_credentials credentials = {player, "secret", .may_register = true};
    assert_ok(yd_log_in(self->link, &credentials, &welcome, &error) == YD_LOGGED_IN, error);
    for (double since_s = yd_now_s(); !self->channel;) {
        keep_listening(self, since_s, "a channel");
    }
    probe_join_channel(self, self->channel);
    return self;
}

void probe_forget(probe *self) {
    for (size_t i = 0; i < self->heard.count; i++) {
        free(self->heard.items[i].channel);
        free(self->heard.items[i].sender);
        free(self->heard.items[i].text);
    }
    self->heard.count = self->stream.count = self->stream_read = 0;
}

void probe_leave(probe *self) {
    yd_link_close(self->link);
    probe_forget(self);
    free(self->heard.items);
    free(self->chat.items);
    free(self->stream.items);
    free(self->channel);
    yd_records_destroy(&self->records);
    free(self);
}

yd_record_kind probe_read(probe *self) {
    yd_reader rest = yd_reader_of(yd_string_of_bytes(&self->stream));
    yd_read_bytes(&rest, self->stream_read);
    yd_record_kind kind = yd_records_read(&self->records, &rest);
    assert_int_not_equal(kind, YD_BAD_RECORD);
    self->stream_read = self->stream.count - rest.left;
    return kind;
}

yd_record_kind probe_await(probe *self) {
    yd_record_kind kind = YD_NO_RECORD;
    for (double since_s = yd_now_s(); (kind = probe_read(self)) == YD_NO_RECORD;) {
        keep_listening(self, since_s, "a record");
    }
    return kind;
}

void probe_await_kind(probe *self, yd_record_kind kind) {
    while (probe_await(self) != kind) {
    }
}

void probe_await_chat(probe *self, const char *part) {
    for (double since_s = yd_now_s();;) {
        yd_string chat = yd_string_of_bytes(&self->chat);
        if (memmem(chat.text, chat.length, part, strlen(part))) {
            self->chat.count = 0;
            return;
        }
        keep_listening(self, since_s, part);
    }
}
