/* gate_board.h: the gates that a server has told of. The fetcher posts its news here, and frames
 * read it.
 * Threads: any number at once. */
#ifndef YD_GATE_BOARD_H
#define YD_GATE_BOARD_H

#include "far/records.h"

/* News of more than these is passed over. Our mod tells of half as many gates. */
enum { YD_MAX_TOLD_GATES = 1024, YD_MAX_LINKS = 4 };

typedef struct yd_gate_board yd_gate_board;

typedef struct yd_links {
    yd_gate_site far[YD_MAX_LINKS];
    size_t count;
} yd_links;

typedef struct yd_gate_tally {
    bool is_told; /* the server tells of gates, so their rings stand in for their nodes */
    size_t kawooshes;
} yd_gate_tally;

/* A recording keeps no time, so there each gate stays as it was last told. */
yd_gate_board *yd_gate_board_create(bool is_recording);
void yd_gate_board_destroy(yd_gate_board *board);

/* Takes a record of one of the three kinds that are about gates. */
void yd_gate_board_post(yd_gate_board *board, yd_record_kind kind, const yd_records *record,
                        double now_s);

yd_links yd_gate_board_links(yd_gate_board *board);

/* As yd_roster_show. */
yd_gate_tally yd_gate_board_show(yd_gate_board *board, double now_s, yd_gates *gates);

#endif
