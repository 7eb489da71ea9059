#include "net/link.h"

#include "base/numbers.h"
#include "net/denial.h"
#include "net/transport.h"

#include <errno.h>
#include <netdb.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

constexpr double CONNECT_S = 10;
constexpr double SILENCE_S = 30;  /* as long as Luanti waits */
constexpr double REFUSAL_S = 3;   /* once the system has said that nothing is listening */
constexpr double LAST_WORD_S = 1; /* a goodbye can overtake the message that explains it */
constexpr double FAREWELL_S = 0.5;
constexpr double TICK_S = 0.02;

enum { SOCKET_BUFFER_BYTES = 4 << 20 };

struct yd_link {
    int socket;
    yd_transport *transport; /* null in a replay */
    yd_recording *replay, *recording;
    uint64_t bytes_received;
    double tick_due_s, dismissed_s;
    bool refused; /* since we last heard from the server */
    bool failed, name_busy;
};

/* Datagrams */

static void send_datagram(void *context, const uint8_t *datagram, size_t size) {
    yd_link *link = context;
    /* Any other failure is as if the datagram were lost on the way. */
    link->refused |= send(link->socket, datagram, size, 0) < 0 && errno == ECONNREFUSED;
}

/* Takes in one datagram, or waits a little for one. */
static bool pump(yd_link *link, double until_s, yd_error *error) {
    double now_s = yd_now_s();
    if (now_s >= link->tick_due_s) {
        link->tick_due_s = now_s + TICK_S;
        yd_transport_tick(link->transport, now_s);
    }
    uint8_t datagram[YD_MAX_DATAGRAM_BYTES + 1];
    ssize_t size = recv(link->socket, datagram, sizeof datagram, 0);
    if (size < 0) {
        link->refused |= errno == ECONNREFUSED;
        double wait_s = fmax(fmin(until_s, link->tick_due_s) - now_s, 0);
        struct timespec wait = {0, (long)(1e9 * wait_s)};
        ppoll(&(struct pollfd){link->socket, POLLIN, 0}, 1, &wait, nullptr);
        return true;
    }
    link->refused = false;
    link->bytes_received += (uint64_t)size;
    return yd_transport_receive(link->transport, yd_reader_over(datagram, (size_t)size), now_s,
                                error);
}

/* Connecting */

static void hang_up(yd_link *link) {
    yd_transport_destroy(link->transport);
    link->transport = nullptr;
    if (link->socket >= 0) {
        close(link->socket);
    }
    link->socket = -1;
}

/* Returns 0, or an errno value. Each try has a new socket, because a current server does not
 * repeat its first answer, and takes a second request from the same port for an echo. */
static int try_address(yd_link *link, const struct addrinfo *place, double patience_s) {
    link->socket = socket(place->ai_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (link->socket < 0 || connect(link->socket, place->ai_addr, place->ai_addrlen) != 0) {
        return errno;
    }
    int room = SOCKET_BUFFER_BYTES;
    setsockopt(link->socket, SOL_SOCKET, SO_RCVBUF, &room, sizeof room);
    link->refused = false;
    link->transport = yd_transport_create(&(yd_transport_desc){send_datagram, link}, yd_now_s());
    yd_error ignored;
    for (double until_s = yd_now_s() + patience_s; yd_now_s() < until_s && !link->refused;) {
        if (!pump(link, until_s, &ignored)) {
            return EPROTO;
        }
        if (yd_transport_state_of(link->transport).numbered) {
            return 0;
        }
    }
    return link->refused ? ECONNREFUSED : ETIMEDOUT;
}

/* Returns 0, or the most hopeful of the causes. */
static int try_addresses(yd_link *link, const struct addrinfo *places, double patience_s) {
    int cause = 0;
    for (const struct addrinfo *place = places; place; place = place->ai_next) {
        int result = try_address(link, place, patience_s);
        if (result == 0) {
            return 0;
        }
        hang_up(link);
        cause =
            cause == ETIMEDOUT || (cause == ECONNREFUSED && result != ETIMEDOUT) ? cause : result;
    }
    return cause;
}

static bool reach(yd_link *link, const struct addrinfo *places, yd_error *error) {
    double start_s = yd_now_s();
    int cause = 0;
    for (int round = 1; (cause = try_addresses(link, places, fmin(0.5 * round, 2))); round++) {
        if (yd_now_s() - start_s > (cause == ETIMEDOUT ? CONNECT_S : REFUSAL_S)) {
            break;
        }
        usleep(100000); /* it may be just starting */
    }
    const char *advice = "check the address and the port, and that the server is running";
    if (cause == ETIMEDOUT) {
        return yd_fail(error, "no answer in %.0f seconds; %s", CONNECT_S, advice);
    }
    return cause == 0 ||
           yd_fail(error, "no answer: %s; %s",
                   cause == ECONNREFUSED ? "nothing is listening there" : strerror(cause), advice);
}

static yd_link *create_link(void) {
    yd_link *link = YD_NEW(yd_link, 1);
    link->socket = -1;
    link->dismissed_s = INFINITY;
    return link;
}

yd_link *yd_link_connect(const yd_address *address, yd_error *error) {
    char port[8];
    snprintf(port, sizeof port, "%d", address->port);
    struct addrinfo hints = {.ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *places = nullptr;
    int status = getaddrinfo(address->host, port, &hints, &places);
    if (status != 0) {
        yd_error_set(error, "cannot find the host: %s; check its name", gai_strerror(status));
        return nullptr;
    }
    yd_link *link = create_link();
    if (!reach(link, places, error)) {
        free(link);
        link = nullptr;
    }
    freeaddrinfo(places);
    return link;
}

yd_link *yd_link_replay(const char *path, yd_error *error) {
    yd_recording *replay = yd_recording_open(path, error);
    yd_link *link = replay ? create_link() : nullptr;
    if (link) {
        link->replay = replay;
    }
    return link;
}

void yd_link_close(yd_link *link) {
    if (!link) {
        return;
    }
    double until_s = yd_now_s() + FAREWELL_S;
    yd_error ignored;
    while (link->transport && !link->failed &&
           yd_transport_state_of(link->transport).unacknowledged > 0 && yd_now_s() < until_s &&
           pump(link, until_s, &ignored)) {
    }
    hang_up(link);
    yd_recording_close(link->replay);
    free(link);
}

void yd_link_record(yd_link *link, yd_recording *recording) { link->recording = recording; }

bool yd_link_is_replay(const yd_link *link) { return link->replay != nullptr; }

bool yd_link_found_name_busy(const yd_link *link) { return link->name_busy; }

uint64_t yd_link_bytes_received(const yd_link *link) { return link->bytes_received; }

/* Messages */

static int channel_of(int opcode) {
    switch (opcode) {
    case YD_SAY_HELLO:
    case YD_SAY_LANGUAGE:
    case YD_SAY_MEDIA_WANTED:
    case YD_SAY_READY:
    case YD_SAY_NEW_ACCOUNT:
    case YD_SAY_PUBLIC_KEY:
    case YD_SAY_PROOF:
        return 1;
    case YD_SAY_BLOCKS_RECEIVED:
    case YD_SAY_BLOCKS_DROPPED:
    case YD_SAY_MEDIA_RECEIVED:
        return 2;
    default:
        return 0;
    }
}

/* Luanti's own client sends its position unreliably. We do not: the anticheat charges for the way
 * back and forth between positions that arrive out of order. */
void yd_link_send(yd_link *link, yd_outbox *outbox) {
    for (size_t i = 0; link->transport && i < outbox->count; i++) {
        yd_string message = yd_string_of_bytes(&outbox->items[i]);
        yd_reader start = yd_reader_of(message);
        int opcode = yd_read_u16(&start);
        yd_transport_send(link->transport, channel_of(opcode), opcode != YD_SAY_HELLO, message,
                          yd_now_s());
    }
    yd_outbox_destroy(outbox);
}

static bool check_server(yd_link *link, yd_error *error) {
    yd_transport_state state = yd_transport_state_of(link->transport);
    double now_s = yd_now_s();
    if (state.dismissed) {
        link->dismissed_s = fmin(link->dismissed_s, now_s);
        return now_s < link->dismissed_s + LAST_WORD_S ||
               yd_fail(error, "the server closed the connection, and did not say why");
    }
    if (link->refused && now_s > state.heard_s + REFUSAL_S) {
        return yd_fail(error, "the server has stopped: nothing is listening there any more");
    }
    return now_s < state.heard_s + SILENCE_S ||
           yd_fail(error, "the server has been silent for %.0f seconds; check the connection",
                   SILENCE_S);
}

static yd_arrival next_from_socket(yd_link *link, double until_s, yd_reader *message,
                                   yd_error *error) {
    for (bool first = true; !yd_transport_take(link->transport, message); first = false) {
        if (!first && yd_now_s() >= until_s) {
            return YD_NOTHING_ARRIVED;
        }
        if (!pump(link, until_s, error) || !check_server(link, error)) {
            return YD_LINK_FAILED;
        }
    }
    return YD_MESSAGE_ARRIVED;
}

static yd_arrival next_from_replay(yd_link *link, yd_reader *message, yd_error *error) {
    if (!yd_recording_read(link->replay, message, error)) {
        return YD_LINK_FAILED;
    }
    link->bytes_received += message->left;
    return message->next ? YD_MESSAGE_ARRIVED : YD_REPLAY_ENDED;
}

yd_arrival yd_link_receive(yd_link *link, double until_s, yd_reader *message, yd_error *error) {
    yd_arrival arrival = link->replay ? next_from_replay(link, message, error)
                                      : next_from_socket(link, until_s, message, error);
    if (arrival == YD_MESSAGE_ARRIVED) {
        yd_reader fields = *message;
        if (yd_read_u16(&fields) == YD_GOT_DENIAL) {
            yd_explain_denial(fields, error);
            link->name_busy = yd_read_u8(&fields) == YD_DENIED_AS_NAME_IS_BUSY;
            arrival = YD_LINK_FAILED;
        }
        if (link->recording && !link->name_busy) { /* which may be tried again */
            yd_recording_write(link->recording, *message);
        }
    }
    link->failed |= arrival == YD_LINK_FAILED;
    return arrival;
}
