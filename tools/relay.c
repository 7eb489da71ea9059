/* Stands between clients and a server on loopback, as a bad network would. In each direction it
 * drops a tenth of the datagrams, repeats a tenth, and holds a tenth back behind later ones.
 *
 *     relay SERVER_PORT
 *
 * Prints its own port, and runs until it is killed. */
#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_CLIENTS = 256, HOLD_MS = 30 };

typedef struct datagram {
    ssize_t size; /* 0 if there is none */
    int socket;
    struct sockaddr_in to;
    char bytes[2048];
} datagram;

/* The first faces the clients. Each of the others faces the server, for one client. */
static struct pollfd sockets[MAX_CLIENTS + 1];
static struct sockaddr_in clients[MAX_CLIENTS + 1];
static nfds_t socket_count;
static datagram held[2]; /* by direction */

static struct sockaddr_in loopback(long port) {
    return (struct sockaddr_in){AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}, {0}};
}

static void add_socket(struct sockaddr_in client) {
    struct sockaddr_in any = loopback(0);
    int added = socket(AF_INET, SOCK_DGRAM, 0);
    if (added < 0 || socket_count > MAX_CLIENTS ||
        bind(added, (struct sockaddr *)&any, sizeof any) != 0) {
        perror("relay: cannot make a socket");
        exit(1);
    }
    clients[socket_count] = client;
    sockets[socket_count++] = (struct pollfd){added, POLLIN, 0};
}

static int socket_for(struct sockaddr_in client) {
    nfds_t i = 1;
    while (i < socket_count && clients[i].sin_port != client.sin_port) {
        i++;
    }
    if (i == socket_count) {
        add_socket(client);
    }
    return sockets[i].fd;
}

static void deliver(const datagram *sent) {
    if (sent->size > 0) {
        sendto(sent->socket, sent->bytes, (size_t)sent->size, 0, (const struct sockaddr *)&sent->to,
               sizeof sent->to);
    }
}

static void release(datagram *waiting) {
    deliver(waiting);
    waiting->size = 0;
}

static void pass_on(nfds_t source, struct sockaddr_in server) {
    enum { DROP, REPEAT, HOLD };
    constexpr int FATES = 10;
    datagram got = {};
    struct sockaddr_in from = {};
    socklen_t length = sizeof from;
    got.size = recvfrom(sockets[source].fd, got.bytes, sizeof got.bytes, 0,
                        (struct sockaddr *)&from, &length);
    got.socket = source == 0 ? socket_for(from) : sockets[0].fd;
    got.to = source == 0 ? server : clients[source];
    datagram *waiting = &held[source == 0];
    long fate = lrand48() % FATES;
    if (fate == HOLD) {
        release(waiting);
        *waiting = got;
    } else if (fate != DROP) {
        deliver(&got);
        release(waiting);
    }
    if (fate == REPEAT) {
        deliver(&got);
    }
}

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("usage: relay SERVER_PORT\n", stderr);
        return 2;
    }
    struct sockaddr_in server = loopback(strtol(arguments[1], nullptr, 10));
    struct sockaddr_in own = {};
    socklen_t length = sizeof own;
    add_socket(own);
    getsockname(sockets[0].fd, (struct sockaddr *)&own, &length);
    printf("%d\n", ntohs(own.sin_port));
    fflush(stdout);
    for (;;) {
        if (poll(sockets, socket_count, HOLD_MS) == 0) {
            release(&held[0]);
            release(&held[1]);
        }
        for (nfds_t i = 0; i < socket_count; i++) {
            if (sockets[i].revents) {
                pass_on(i, server);
            }
        }
    }
}
