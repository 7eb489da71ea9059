/* Two transports that face each other across a bad network. Time is simulated. */
#include "support/testing.h"

#include "base/writer.h"
#include "net/splits.h"
#include "net/transport.h"

typedef YD_ARRAY(yd_bytes) wire;

static void put_on_wire(void *context, const uint8_t *datagram, size_t size) {
    wire *datagrams = context;
    for (int copies = (int[]){0, 2, 1}[chance(10) < 2 ? chance(2) : 2]; copies > 0; copies--) {
        YD_PUSH(*datagrams, (yd_bytes){});
        yd_bytes_append(&datagrams->items[datagrams->count - 1], datagram, size);
    }
}

/* In any order, and leaves a few for later. */
static void deliver(wire *datagrams, size_t left_over, yd_transport *to, double now_s) {
    while (datagrams->count > left_over) {
        yd_bytes *picked = &datagrams->items[chance((int)datagrams->count)];
        yd_bytes datagram = *picked;
        *picked = datagrams->items[--datagrams->count];
        yd_error error;
        assert_ok(!to || yd_transport_receive(to, yd_reader_of(yd_string_of_bytes(&datagram)),
                                              now_s, &error),
                  error);
        free(datagram.items);
    }
}

/* Each starts with its number, and one in a hundred needs several datagrams. */
static yd_bytes message_numbered(uint32_t number) {
    yd_bytes message = {};
    yd_write_u32(&message, number);
    for (size_t size = number % 100 ? 0 : number % 3001; size > 0; size--) {
        yd_write_u8(&message, size + number);
    }
    return message;
}

static uint32_t take_in_order(yd_transport *transport, uint32_t next) {
    for (yd_reader got; yd_transport_take(transport, &got);) {
        if (got.left > 2) { /* not the one that opens a connection */
            yd_bytes expected = message_numbered(next++);
            assert_int_equal(got.left, expected.count);
            assert_memory_equal(got.next, expected.items, got.left);
            free(expected.items);
        }
    }
    return next;
}

TEST(messages_arrive_once_and_in_order_as_the_sequence_wraps_twice) {
    enum { MESSAGES = 70000 };
    seed_chance(6);
    wire there = {};
    wire back = {};
    yd_transport *sender = yd_transport_create(&(yd_transport_desc){put_on_wire, &there}, 0);
    yd_transport *receiver = yd_transport_create(&(yd_transport_desc){put_on_wire, &back}, 0);
    uint32_t sent = 0;
    uint32_t received = 0;
    for (int tick = 0; received < MESSAGES; tick++) {
        double now_s = 0.02 * tick;
        assert_true(now_s < 3600);
        for (; sent < MESSAGES && yd_transport_state_of(sender).unacknowledged < 100; sent++) {
            yd_bytes message = message_numbered(sent);
            yd_transport_send(sender, 2, true, yd_string_of_bytes(&message), now_s);
            free(message.items);
        }
        yd_transport_tick(sender, now_s);
        yd_transport_tick(receiver, now_s);
        deliver(&there, (size_t)chance(3), receiver, now_s);
        deliver(&back, (size_t)chance(3), sender, now_s);
        received = take_in_order(receiver, received);
    }
    yd_transport_destroy(sender);
    yd_transport_destroy(receiver);
    deliver(&there, 0, nullptr, 0);
    deliver(&back, 0, nullptr, 0);
    free(there.items);
    free(back.items);
}

static void send_nowhere(void *, const uint8_t *, size_t) {}

TEST(malformed_datagrams_are_refused) {
#define DATAGRAM(text) {"\x4F\x45\x74\x03\0\1" text, sizeof(text) + 5}
    static const yd_string datagrams[] = {
        DATAGRAM("\3\1hi"),               /* on a fourth channel */
        DATAGRAM("\0\7"),                 /* of no kind */
        DATAGRAM("\0\3\xFF"),             /* with half a sequence number */
        DATAGRAM("\0\3\xFF\xDC\3\0\0\1"), /* reliable twice over */
        DATAGRAM("\0\2\0\0\0\2\0\2hi"),   /* the third piece of two */
    };
    for (size_t i = 0; i < YD_COUNT(datagrams); i++) {
        yd_transport *transport =
            yd_transport_create(&(yd_transport_desc){send_nowhere, nullptr}, 0);
        yd_error error;
        assert_false(yd_transport_receive(transport, yd_reader_of(datagrams[i]), 0, &error));
        yd_transport_destroy(transport);
    }
}

TEST(an_oversized_message_is_refused_before_it_is_whole) {
    static const char data[1400];
    yd_splits splits = {};
    yd_bytes whole = {};
    yd_error error;
    yd_piece piece = {.reliable = true, .count = UINT16_MAX, .data = {data, sizeof data}};
    while (yd_splits_add(&splits, &piece, 0, &whole, &error)) {
        piece.index++;
    }
    assert_mentions(error.message, "larger than the limit");
    assert_int_equal(piece.index, YD_MAX_MESSAGE_MIB * YD_MIB / sizeof data);
    yd_splits_destroy(&splits);
}

TEST(a_server_that_talks_but_acknowledges_nothing_is_left) {
    static const yd_string datagram = DATAGRAM("\0\1hi");
    yd_transport *transport = yd_transport_create(&(yd_transport_desc){send_nowhere, nullptr}, 0);
    yd_error error;
    int answers = 0;
    for (; answers < 1 << 17 && yd_transport_receive(transport, yd_reader_of(datagram), 0, &error);
         answers++) {
        yd_transport_send(transport, 1, true, yd_string_of("answer"), 0);
    }
    assert_int_equal(answers, (1 << 16) + 1);
    assert_mentions(error.message, "unacknowledged");
    yd_transport_destroy(transport);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_arrive_once_and_in_order_as_the_sequence_wraps_twice),
        cmocka_unit_test(malformed_datagrams_are_refused),
        cmocka_unit_test(an_oversized_message_is_refused_before_it_is_whole),
        cmocka_unit_test(a_server_that_talks_but_acknowledges_nothing_is_left),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
