#include "far/gate_board.h"

#include "gate/roster.h"

#include <pthread.h>

struct yd_gate_board {
    bool is_recording;
    pthread_mutex_t mutex; /* guards the rest */
    bool is_told;
    yd_roster roster;
    double posted_s;
    yd_gates scratch;
};

yd_gate_board *yd_gate_board_create(bool is_recording) {
    yd_gate_board *board = YD_NEW(yd_gate_board, 1);
    board->is_recording = is_recording;
    pthread_mutex_init(&board->mutex, nullptr);
    return board;
}

void yd_gate_board_destroy(yd_gate_board *board) {
    if (board) {
        yd_roster_destroy(&board->roster);
        pthread_mutex_destroy(&board->mutex);
        free(board->scratch.items);
        free(board);
    }
}

static double clock_of(const yd_gate_board *board, double now_s) {
    return board->is_recording ? 0 : now_s;
}

static void put(yd_gate_board *board, const yd_records *record) {
    yd_roster *roster = &board->roster;
    if (board->is_recording) {
        yd_roster_remove(roster, record->gate.site.base);
    }
    yd_roster_put(roster, &record->gate, record->connection, board->posted_s);
    if (roster->entries.count > YD_MAX_TOLD_GATES) {
        yd_roster_remove(roster, record->gate.site.base);
    }
}

void yd_gate_board_post(yd_gate_board *board, yd_record_kind kind, const yd_records *record,
                        double now_s) {
    pthread_mutex_lock(&board->mutex);
    board->is_told = true;
    board->posted_s = clock_of(board, now_s);
    if (kind == YD_GATE_RECORD) {
        put(board, record);
    } else if (kind == YD_NO_GATE_RECORD) {
        yd_roster_remove(&board->roster, record->gate.site.base);
    }
    pthread_mutex_unlock(&board->mutex);
}

yd_links yd_gate_board_links(yd_gate_board *board) {
    yd_links links = {};
    pthread_mutex_lock(&board->mutex);
    yd_roster_show(&board->roster, board->posted_s, &board->scratch);
    for (size_t i = 0; i < board->scratch.count && links.count < YD_MAX_LINKS; i++) {
        if (board->scratch.items[i].linked) {
            links.far[links.count++] = board->scratch.items[i].far;
        }
    }
    pthread_mutex_unlock(&board->mutex);
    return links;
}

yd_gate_tally yd_gate_board_show(yd_gate_board *board, double now_s, yd_gates *gates) {
    pthread_mutex_lock(&board->mutex);
    yd_roster_show(&board->roster, clock_of(board, now_s), gates);
    yd_gate_tally tally = {board->is_told, board->roster.kawooshes};
    pthread_mutex_unlock(&board->mutex);
    return tally;
}
