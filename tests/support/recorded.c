#include "support/recorded.h"

#include "net/recording.h"

const recorded_messages *messages_of_recording(void) {
    static recorded_messages messages;
    if (messages.count > 0) {
        return &messages;
    }
    yd_error error;
    yd_recording *recording = yd_recording_open(RECORDING, &error);
    assert_ok(recording, error);
    for (yd_reader message; yd_recording_read(recording, &message, &error) && message.next;) {
        char *copy = memcpy(YD_NEW(char, message.left), message.next, message.left);
        YD_PUSH(messages, (yd_string){copy, message.left});
    }
    yd_recording_close(recording);
    return &messages;
}

int opcode_of(yd_string message) {
    yd_reader start = yd_reader_of(message);
    return yd_read_u16(&start);
}

yd_game *replay_game(size_t count) {
    const recorded_messages *messages = messages_of_recording();
    yd_game *game =
        yd_game_create(&(yd_game_desc){.player = "tester", .protocol = RECORDED_PROTOCOL});
    for (size_t i = 0; i < count && i < messages->count; i++) {
        yd_error error;
        assert_ok(yd_game_receive(game, yd_reader_of(messages->items[i]), &error), error);
    }
    yd_game_step(game, 0);
    return game;
}

yd_node node_named(const yd_game *game, const char *name) {
    yd_node node = {};
    assert_true(yd_nodes_find(game->nodes, yd_string_of(name), &node.id));
    return node;
}
