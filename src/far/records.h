/* records.h: takes apart the stream that our mod sends. See "On the wire" in docs/protocol.md. */
#ifndef YD_RECORDS_H
#define YD_RECORDS_H

#include "base/reader.h"
#include "gate/gate.h"
#include "terrain/key.h"

/* A section of 32,768 cells that all differ takes about half of this. */
enum { YD_MAX_LINE_BYTES = 2 << 20, YD_MAX_GRANTED_NODES = 1 << 17 };

typedef enum yd_record_kind {
    YD_NO_RECORD, /* not yet */
    YD_BAD_RECORD,
    YD_GRANT_RECORD,
    YD_FAMILY_RECORD,
    YD_REFUSED_RECORD,
    YD_PREDICTED_RECORD,
    YD_UNPREDICTED_RECORD,
    YD_CHANGED_RECORD,
    YD_DOUBT_RECORD,
    YD_GATES_RECORD,
    YD_GATE_RECORD,
    YD_NO_GATE_RECORD,
} yd_record_kind;

/* All zeroes is the start of a stream. After the first three, its fields are those of the last
 * record. */
typedef struct yd_records {
    yd_bytes line;       /* as much of one as has come */
    unsigned due;        /* a bit for each child whose line is still to come */
    yd_record_kind kind; /* of the record that those belong to */

    int far_nodes, near_nodes;
    bool followed, preparing;
    uint64_t revision; /* stands for the grant's, and is 0 if it has none */
    yd_key parent;
    unsigned kept;                 /* a bit for each child that the client holds */
    yd_bytes children[YD_OCTANTS]; /* of the others; empty for none */
    yd_gate gate;                  /* of one that has gone, only the base */
    uint64_t connection;           /* as in yd_roster_put */
} yd_records;

void yd_records_destroy(yd_records *records);

/* Reads on until a record is whole or the piece is used up. After a bad one, stop. */
yd_record_kind yd_records_read(yd_records *records, yd_reader *piece);

#endif
