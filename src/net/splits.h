/* splits.h: puts together messages that came in pieces. Part of the transport. */
#ifndef YD_SPLITS_H
#define YD_SPLITS_H

#include "base/table.h"
#include "base/writer.h"

enum { YD_MAX_MESSAGE_MIB = 32 };

/* All zeroes is empty. */
typedef struct yd_splits {
    yd_table partial;
    size_t bytes;
} yd_splits;

typedef struct yd_piece {
    int channel;
    bool reliable;
    uint16_t message, count, index;
    yd_string data;
} yd_piece;

/* If that was the message's last piece, appends it to `whole` as a long string. */
[[nodiscard]] bool yd_splits_add(yd_splits *splits, const yd_piece *piece, double now_s,
                                 yd_bytes *whole, yd_error *error);

/* Gives up on unreliable messages whose other pieces are long overdue. */
void yd_splits_expire(yd_splits *splits, double now_s);

void yd_splits_destroy(yd_splits *splits);

#endif
