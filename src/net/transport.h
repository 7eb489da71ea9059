/* transport.h: Luanti's three channels over UDP, with no socket and no clock of its own.
 *
 *     datagram   u32 0x4F457403, u16 sender, u8 channel, packet
 *     packet     u8 0, control     u8 0 acknowledge u16 | 1 your number u16 | 2 ping | 3 goodbye
 *                u8 1, message
 *                u8 2, u16 message number, u16 count, u16 index, a piece of a message
 *                u8 3, u16 sequence, a packet of another kind, which is resent until acknowledged
 *
 * Sequences are for each channel and direction. They start at 65500, and so wrap almost at once.
 * Threads: one at a time. */
#ifndef YD_TRANSPORT_H
#define YD_TRANSPORT_H

#include "net/splits.h"

enum { YD_CHANNELS = 3, YD_MAX_DATAGRAM_BYTES = 1500 };

typedef struct yd_transport yd_transport;

typedef struct yd_transport_desc {
    void (*send)(void *context, const uint8_t *datagram, size_t size);
    void *context;
} yd_transport_desc;

/* Asks the server for a number. Nothing else may be sent until that has come. */
yd_transport *yd_transport_create(const yd_transport_desc *desc, double now_s);

/* Says goodbye. */
void yd_transport_destroy(yd_transport *transport);

void yd_transport_send(yd_transport *transport, int channel, bool reliable, yd_string message,
                       double now_s);

/* Fails if the datagram is Luanti's, and malformed or past a limit. */
[[nodiscard]] bool yd_transport_receive(yd_transport *transport, yd_reader datagram, double now_s,
                                        yd_error *error);

/* The next whole message, which is good until the next datagram is received. */
bool yd_transport_take(yd_transport *transport, yd_reader *message);

/* Resends and pings. To be called many times a second. */
void yd_transport_tick(yd_transport *transport, double now_s);

typedef struct yd_transport_state {
    bool numbered;         /* the server has answered */
    bool dismissed;        /* it has said goodbye */
    size_t unacknowledged; /* reliable packets that it has not acknowledged */
    double heard_s;        /* when it last sent anything */
} yd_transport_state;

yd_transport_state yd_transport_state_of(const yd_transport *transport);

#endif
