#include "play/moves.h"

#include "base/writer.h"

constexpr double HELD_S = 0.015;

bool yd_moves_hold(yd_moves *moves, yd_reader message, double now_s) {
    yd_reader start = message;
    int opcode = yd_read_u16(&start);
    if (opcode != YD_GOT_MOVE && opcode != YD_GOT_RELATIVE_MOVE && opcode != YD_GOT_PUSH) {
        return false;
    }
    moves->first_s = moves->messages.count > 0 ? moves->first_s : now_s;
    yd_write_long_string(&moves->messages, yd_read_text(&message, message.left));
    return true;
}

bool yd_moves_make(yd_moves *moves, yd_game *game, double now_s, yd_error *error) {
    if (now_s < moves->first_s + HELD_S) {
        return true;
    }
    bool ok = true;
    for (yd_reader rest = yd_reader_of(yd_string_of_bytes(&moves->messages));
         ok && yd_reader_has_more(&rest);) {
        ok = yd_game_receive(game, yd_reader_of(yd_read_long_string(&rest)), error);
    }
    moves->messages.count = 0;
    return ok;
}
