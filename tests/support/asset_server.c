#include "support/asset_server.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/writer.h"
#include "region/uuid.h"

#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

enum { GLANCE_MS = 2, GIVE_UP_S = 120, WORD_BYTES = 32 };

struct asset_server {
    char *folder, *url, *log_path;
    int listener;
    pthread_t acceptor;
    YD_ARRAY(pthread_t) talks;
    atomic_bool is_stopping;
};

typedef struct talk {
    asset_server *server;
    int socket;
    char kind[WORD_BYTES], name[2 * WORD_BYTES], id[YD_UUID_CHARS + 1];
    char manner[WORD_BYTES];
} talk;

/* Appends FOLDER/`start``end`, if there is such a file. */
static bool read_from(const asset_server *server, const char *start, const char *end,
                      yd_bytes *bytes) {
    yd_error ignored;
    char *path = yd_format("%s/%s%s", server->folder, start, end);
    bool ok = yd_read_file(path, 64, bytes, &ignored);
    free(path);
    return ok;
}

static void read_order(talk *self) {
    yd_bytes order = {};
    bool is_ordered = read_from(self->server, "order-", self->name, &order) ||
                      read_from(self->server, "order-", self->kind, &order) ||
                      read_from(self->server, "order-", "all", &order);
    yd_string manner = is_ordered ? yd_string_of_bytes(&order) : yd_string_of("serve");
    snprintf(self->manner, sizeof self->manner, "%.*s", YD_SHOWN(manner));
    free(order.items);
}

static bool is_told_to(const talk *self, const char *manner) {
    return strcmp(self->manner, manner) == 0;
}

/* Lets a moment pass. False once either end has gone. */
static bool linger(const talk *self) {
    struct pollfd client = {.fd = self->socket, .events = POLLRDHUP};
    return poll(&client, 1, GLANCE_MS) == 0 && !self->server->is_stopping;
}

static bool wait_while(talk *self, const char *manner) {
    while (is_told_to(self, manner)) {
        if (!linger(self)) {
            return false;
        }
        read_order(self);
    }
    return true;
}

static bool send_text(const talk *self, yd_string text) {
    return send(self->socket, text.text, text.length, MSG_NOSIGNAL) == (ssize_t)text.length;
}

static void send_head(const talk *self, int status, const char *headers) {
    char *head = yd_format("HTTP/1.1 %d Reply\r\nConnection: close\r\n%s\r\n", status, headers);
    send_text(self, yd_string_of(head));
    free(head);
}

static bool read_asset(const talk *self, yd_bytes *file) {
    bool any_kind = strcmp(self->kind, "data") == 0;
    return ((any_kind || strcmp(self->kind, "texture") == 0) &&
            read_from(self->server, self->id, "_texture.jp2", file)) ||
           ((any_kind || strcmp(self->kind, "material") == 0) &&
            read_from(self->server, self->id, "_prmat.dat", file));
}

static void send_asset(talk *self) {
    yd_bytes file = {};
    if (is_told_to(self, "refuse") || !read_asset(self, &file)) {
        send_head(self, 404, "");
        send_text(self, yd_string_of("There is no such asset."));
        return;
    }
    char *length = yd_format("Content-Length: %zu\r\n", file.count);
    send_head(self, 200, length);
    yd_reader body = yd_reader_of(yd_string_of_bytes(&file));
    send_text(self, yd_read_text(&body, body.left / 2));
    if (wait_while(self, "half") && !is_told_to(self, "cut")) {
        send_text(self, yd_read_text(&body, body.left));
    }
    free(length);
    free(file.items);
}

static void send_for_ever(const talk *self) {
    static const char ZEROES[1 << 16];
    bool drips = is_told_to(self, "drip");
    send_head(self, 200, "");
    while (send_text(self, (yd_string){ZEROES, drips ? 1 : sizeof ZEROES})) {
        if (self->server->is_stopping || (drips && !linger(self))) {
            return;
        }
    }
}

static void reply(talk *self) {
    if (is_told_to(self, "fail")) {
        send_head(self, 503, "");
    } else if (is_told_to(self, "redirect")) {
        char *place = yd_format("Location: /moved/?%s_id=%s\r\n", self->kind, self->id);
        send_head(self, 302, place);
        free(place);
    } else if (is_told_to(self, "garbage") || is_told_to(self, "page")) {
        send_head(self, 200, is_told_to(self, "page") ? "Content-Type: text/html\r\n" : "");
        send_text(self, yd_string_of("<p>This is not what was asked for.</p>"));
    } else if (is_told_to(self, "endless") || is_told_to(self, "drip")) {
        send_for_ever(self);
    } else {
        send_asset(self);
    }
}

/* One for any other address is called "stray-0". */
static void read_request(talk *self) {
    char head[2048] = {};
    size_t length = 0;
    for (ssize_t got = 1; got > 0 && !strstr(head, "\r\n\r\n"); length += (size_t)got) {
        got = recv(self->socket, head + length, sizeof head - 1 - length, 0);
    }
    int end = 0;
    if (sscanf(head, "GET /assets/%36[^/]/data %n", self->id, &end) == 1 && end > 0) {
        snprintf(self->kind, sizeof self->kind, "data");
    } else if (sscanf(head, "GET /cap/?%15[a-z]_id=%36s", self->kind, self->id) != 2) {
        snprintf(self->kind, sizeof self->kind, "stray");
    }
    yd_uuid id = {};
    yd_uuid_parse(yd_string_of(self->id), &id);
    snprintf(self->name, sizeof self->name, "%s-%x", self->kind,
             (unsigned)(id.bytes[14] << 8 | id.bytes[15]));
}

static void *hold_talk(void *argument) {
    talk *self = argument;
    read_request(self);
    read_order(self);
    FILE *log = yd_must(fopen(self->server->log_path, "ae"));
    fprintf(log, "%s\n", self->name);
    fclose(log);
    if (wait_while(self, "hold")) {
        reply(self);
    }
    close(self->socket);
    free(self);
    return nullptr;
}

static void *accept_talks(void *argument) {
    asset_server *server = argument;
    for (int client; (client = accept4(server->listener, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
        talk *next = YD_NEW(talk, 1);
        *next = (talk){.server = server, .socket = client};
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, nullptr, hold_talk, next), 0);
        YD_PUSH(server->talks, thread);
    }
    return nullptr;
}

asset_server *start_asset_server(const char *folder) {
    yd_error error;
    asset_server *server = YD_NEW(asset_server, 1);
    server->folder = yd_format("%s", folder);
    server->log_path = yd_format("%s/requests", folder);
    assert_ok(yd_make_folders(folder, &error), error);
    save_file(server->log_path, "", 0);

    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    server->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (server->listener < 0 || bind(server->listener, (struct sockaddr *)&address, size) != 0 ||
        listen(server->listener, SOMAXCONN) != 0 ||
        getsockname(server->listener, (struct sockaddr *)&address, &size) != 0) {
        fail_with("cannot listen on loopback");
    }
    server->url = yd_format("http://127.0.0.1:%d", ntohs(address.sin_port));
    assert_int_equal(pthread_create(&server->acceptor, nullptr, accept_talks, server), 0);
    return server;
}

void stop_asset_server(asset_server *server) {
    server->is_stopping = true;
    shutdown(server->listener, SHUT_RDWR);
    pthread_join(server->acceptor, nullptr);
    for (size_t i = 0; i < server->talks.count; i++) {
        pthread_join(server->talks.items[i], nullptr);
    }
    close(server->listener);
    free(server->talks.items);
    free(server->folder);
    free(server->url);
    free(server->log_path);
    free(server);
}

const char *asset_server_url(const asset_server *server) { return server->url; }

void order_replies(const asset_server *server, const char *which, const char *manner) {
    char *path = yd_format("%s/order-%s", server->folder, which);
    save_file(path, manner, strlen(manner));
    free(path);
}

int count_requests(const asset_server *server, const char *which) {
    yd_bytes log = load_file(server->log_path);
    yd_reader lines = yd_reader_of(yd_string_of_bytes(&log));
    int count = 0;
    while (yd_reader_has_more(&lines)) {
        yd_string name = yd_read_until(&lines, '\n');
        yd_reader parts = yd_reader_of(name);
        count += strcmp(which, "all") == 0 || yd_string_is(name, which) ||
                 yd_string_is(yd_read_until(&parts, '-'), which);
    }
    free(log.items);
    return count;
}

void await_requests(const asset_server *server, const char *which, int count) {
    double deadline_s = yd_now_s() + GIVE_UP_S;
    while (count_requests(server, which) < count) {
        assert_true(yd_now_s() < deadline_s);
        poll(nullptr, 0, GLANCE_MS);
    }
}
