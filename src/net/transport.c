#include "net/transport.h"

#include "base/numbers.h"

constexpr uint32_t MAGIC = 0x4F457403;

enum { CONTROL, WHOLE, PIECE, RELIABLE };
enum { ACKNOWLEDGE, YOUR_NUMBER, PING, GOODBYE };

enum {
    FIRST_SEQUENCE = 65500,
    HALF_OF_SEQUENCES = 0x8000, /* those this far ahead of the next are taken to be behind it */
    WINDOW = 64,
    MAX_UNACKNOWLEDGED = 1 << 16,  /* a large game's media are asked for in a thousand or so */
    PIECE_BYTES = 512 - 7 - 3 - 7, /* a server reads datagrams of 512, with all three headers */
};

constexpr double PING_INTERVAL_S = 5;
constexpr double SOONEST_RESEND_S = 0.1;
constexpr double LATEST_RESEND_S = 2;

typedef struct outgoing {
    yd_bytes packet; /* empty once acknowledged */
    double sent_s;
    int tries;
} outgoing;

typedef struct channel {
    uint16_t next_incoming;
    yd_table early; /* of yd_bytes, by sequence + 1 */
    uint16_t first_outgoing, next_split;
    YD_ARRAY(outgoing) queue; /* from first_outgoing on */
} channel;

struct yd_transport {
    yd_transport_desc desc;
    yd_transport_state state;
    uint16_t number;
    double round_trip_s, ping_due_s, expiry_due_s;
    channel channels[YD_CHANNELS];
    yd_splits splits;
    yd_bytes arrived; /* whole messages, as long strings */
    size_t taken;     /* bytes of those */
    yd_bytes datagram;
};

/* Sending */

static void transmit(yd_transport *transport, int number, const void *packet, size_t size) {
    yd_bytes *datagram = &transport->datagram;
    datagram->count = 0;
    yd_write_u32(datagram, MAGIC);
    yd_write_u16(datagram, transport->number);
    yd_write_u8(datagram, (size_t)number);
    yd_bytes_append(datagram, packet, size);
    transport->desc.send(transport->desc.context, datagram->items, datagram->count);
}

static void transmit_due(yd_transport *transport, int number, double now_s) {
    channel *lane = &transport->channels[number];
    for (size_t i = 0; i < lane->queue.count && i < WINDOW; i++) {
        outgoing *waiting = &lane->queue.items[i];
        double patience_s = fmax(2 * transport->round_trip_s, SOONEST_RESEND_S) * waiting->tries;
        if (waiting->packet.count && now_s >= waiting->sent_s + fmin(patience_s, LATEST_RESEND_S)) {
            transmit(transport, number, waiting->packet.items, waiting->packet.count);
            waiting->sent_s = now_s;
            waiting->tries++;
        }
    }
}

/* Empties `packet`. */
static void send_packet(yd_transport *transport, int number, bool reliable, yd_bytes *packet) {
    channel *lane = &transport->channels[number];
    if (reliable) {
        outgoing added = {.sent_s = -INFINITY};
        yd_write_u8(&added.packet, RELIABLE);
        yd_write_u16(&added.packet, lane->first_outgoing + lane->queue.count);
        yd_write_text(&added.packet, yd_string_of_bytes(packet));
        YD_PUSH(lane->queue, added);
        transport->state.unacknowledged++;
    } else {
        transmit(transport, number, packet->items, packet->count);
    }
    free(packet->items);
    *packet = (yd_bytes){};
}

void yd_transport_send(yd_transport *transport, int channel_number, bool reliable,
                       yd_string message, double now_s) {
    size_t count = (message.length + PIECE_BYTES - 1) / PIECE_BYTES;
    assert(count > 0 && count <= UINT16_MAX);
    uint16_t split = count > 1 ? transport->channels[channel_number].next_split++ : 0;
    yd_reader rest = yd_reader_of(message);
    for (size_t index = 0; index < count; index++) {
        yd_bytes packet = {};
        yd_write_u8(&packet, count > 1 ? PIECE : WHOLE);
        if (count > 1) {
            yd_write_u16(&packet, split);
            yd_write_u16(&packet, count);
            yd_write_u16(&packet, index);
        }
        yd_write_text(&packet, yd_read_text(&rest, index + 1 < count ? PIECE_BYTES : rest.left));
        send_packet(transport, channel_number, reliable, &packet);
    }
    transmit_due(transport, channel_number, now_s);
}

void yd_transport_tick(yd_transport *transport, double now_s) {
    if (now_s >= transport->ping_due_s) {
        transport->ping_due_s = now_s + PING_INTERVAL_S;
        yd_bytes ping = {};
        yd_write_u8(&ping, CONTROL);
        yd_write_u8(&ping, PING);
        send_packet(transport, 0, true, &ping);
    }
    if (now_s >= transport->expiry_due_s) {
        transport->expiry_due_s = now_s + 1;
        yd_splits_expire(&transport->splits, now_s);
    }
    for (int number = 0; number < YD_CHANNELS; number++) {
        transmit_due(transport, number, now_s);
    }
}

/* Receiving */

static void take_acknowledgement(yd_transport *transport, channel *lane, uint16_t sequence,
                                 double now_s) {
    size_t place = (uint16_t)(sequence - lane->first_outgoing);
    outgoing *sent = place < lane->queue.count ? &lane->queue.items[place] : nullptr;
    if (!sent || sent->tries == 0 || sent->packet.count == 0) {
        return;
    }
    if (sent->tries == 1) { /* of any other, we cannot tell which try this answers */
        transport->round_trip_s += (now_s - sent->sent_s - transport->round_trip_s) / 8;
    }
    free(sent->packet.items);
    sent->packet = (yd_bytes){};
    transport->state.unacknowledged--;

    size_t done = 0;
    while (done < lane->queue.count && lane->queue.items[done].packet.count == 0) {
        done++;
    }
    lane->queue.count -= done;
    lane->first_outgoing = (uint16_t)(lane->first_outgoing + done);
    memmove(lane->queue.items, lane->queue.items + done, lane->queue.count * sizeof(outgoing));
}

static void take_control(yd_transport *transport, int number, yd_reader *packet, double now_s) {
    int kind = yd_read_u8(packet);
    if (kind == ACKNOWLEDGE) {
        take_acknowledgement(transport, &transport->channels[number], yd_read_u16(packet), now_s);
    } else if (kind == YOUR_NUMBER && !transport->state.numbered) {
        transport->number = yd_read_u16(packet);
        transport->state.numbered = true;
    }
    transport->state.dismissed |= kind == GOODBYE;
}

static bool take_packet(yd_transport *transport, int number, bool reliable, yd_reader packet,
                        double now_s, yd_error *error) {
    int kind = yd_read_u8(&packet);
    if (kind == CONTROL) {
        take_control(transport, number, &packet, now_s);
    } else if (kind == WHOLE) {
        yd_write_long_string(&transport->arrived, yd_read_text(&packet, packet.left));
    } else if (kind == PIECE) {
        yd_piece piece = {.channel = number, .reliable = reliable};
        piece.message = yd_read_u16(&packet);
        piece.count = yd_read_u16(&packet);
        piece.index = yd_read_u16(&packet);
        piece.data = yd_read_text(&packet, packet.left);
        if (!packet.failed) {
            return yd_splits_add(&transport->splits, &piece, now_s, &transport->arrived, error);
        }
    }
    return (kind < RELIABLE && !packet.failed) ||
           yd_fail(error, "the server sent a malformed packet");
}

static void free_early(yd_bytes *packet) {
    free(packet ? packet->items : nullptr);
    free(packet);
}

/* Takes the packet that was next, and then any that were waiting for it. */
static bool take_in_order(yd_transport *transport, int number, yd_reader packet, double now_s,
                          yd_error *error) {
    channel *lane = &transport->channels[number];
    bool ok = take_packet(transport, number, true, packet, now_s, error);
    for (yd_bytes *early; (early = yd_table_get(&lane->early, ++lane->next_incoming + 1U));) {
        yd_table_remove(&lane->early, lane->next_incoming + 1U);
        packet = yd_reader_of(yd_string_of_bytes(early));
        ok = ok && take_packet(transport, number, true, packet, now_s, error);
        free_early(early);
    }
    return ok;
}

static bool take_reliable(yd_transport *transport, int number, yd_reader packet, double now_s,
                          yd_error *error) {
    channel *lane = &transport->channels[number];
    yd_read_u8(&packet);
    uint16_t sequence = yd_read_u16(&packet);
    uint16_t ahead = (uint16_t)(sequence - lane->next_incoming);
    if (ahead == 0) {
        if (!take_in_order(transport, number, packet, now_s, error)) {
            return false;
        }
    } else if (ahead < HALF_OF_SEQUENCES && !yd_table_get(&lane->early, sequence + 1U)) {
        yd_bytes *copy = YD_NEW(yd_bytes, 1);
        yd_bytes_append(copy, packet.next, packet.left);
        yd_table_put(&lane->early, sequence + 1U, copy);
    }
    /* A repeat is acknowledged too, since it means that the first answer was lost. */
    uint8_t answer[] = {CONTROL, ACKNOWLEDGE, (uint8_t)(sequence >> 8), (uint8_t)sequence};
    transmit(transport, number, answer, sizeof answer);
    return true;
}

bool yd_transport_receive(yd_transport *transport, yd_reader datagram, double now_s,
                          yd_error *error) {
    if (transport->taken == transport->arrived.count) {
        transport->taken = transport->arrived.count = 0;
    }
    bool oversized = datagram.left > YD_MAX_DATAGRAM_BYTES;
    if (yd_read_u32(&datagram) != MAGIC) {
        return true;
    }
    yd_read_u16(&datagram);
    int number = yd_read_u8(&datagram);
    bool reliable = yd_reader_has_more(&datagram) && datagram.next[0] == RELIABLE;
    if (oversized || number >= YD_CHANNELS || (reliable && datagram.left < 4)) {
        return yd_fail(error, "the server sent a malformed datagram");
    }
    for (int i = 0; i < YD_CHANNELS; i++) {
        if (transport->channels[i].queue.count > MAX_UNACKNOWLEDGED) {
            return yd_fail(error,
                           "the server has left more than the limit of %d packets unacknowledged",
                           MAX_UNACKNOWLEDGED);
        }
    }
    transport->state.heard_s = now_s;
    return reliable ? take_reliable(transport, number, datagram, now_s, error)
                    : take_packet(transport, number, false, datagram, now_s, error);
}

bool yd_transport_take(yd_transport *transport, yd_reader *message) {
    if (transport->taken == transport->arrived.count) {
        return false;
    }
    yd_reader rest = yd_reader_over(transport->arrived.items + transport->taken,
                                    transport->arrived.count - transport->taken);
    *message = yd_reader_of(yd_read_long_string(&rest));
    transport->taken = transport->arrived.count - rest.left;
    return true;
}

/* The transport */

yd_transport_state yd_transport_state_of(const yd_transport *transport) { return transport->state; }

yd_transport *yd_transport_create(const yd_transport_desc *desc, double now_s) {
    yd_transport *transport = YD_NEW(yd_transport, 1);
    transport->desc = *desc;
    transport->state.heard_s = now_s;
    transport->round_trip_s = SOONEST_RESEND_S;
    transport->ping_due_s = now_s + PING_INTERVAL_S;
    for (int number = 0; number < YD_CHANNELS; number++) {
        channel *lane = &transport->channels[number];
        lane->next_incoming = lane->first_outgoing = lane->next_split = FIRST_SEQUENCE;
    }
    yd_transport_send(transport, 0, true, (yd_string){"\0", 2}, now_s); /* any message will do */
    return transport;
}

void yd_transport_destroy(yd_transport *transport) {
    if (!transport) {
        return;
    }
    /* Nothing answers a goodbye. If it is lost, the name stays taken for half a minute. */
    static const uint8_t goodbye[] = {CONTROL, GOODBYE};
    for (int repeat = 0; transport->state.numbered && repeat < 4; repeat++) {
        transmit(transport, 0, goodbye, sizeof goodbye);
    }
    for (int number = 0; number < YD_CHANNELS; number++) {
        channel *lane = &transport->channels[number];
        for (size_t i = 0; i < lane->early.capacity; i++) {
            free_early(lane->early.entries[i].value);
        }
        for (size_t i = 0; i < lane->queue.count; i++) {
            free(lane->queue.items[i].packet.items);
        }
        yd_table_clear(&lane->early);
        free(lane->queue.items);
    }
    yd_splits_destroy(&transport->splits);
    free(transport->arrived.items);
    free(transport->datagram.items);
    free(transport);
}
