#include "net/splits.h"

constexpr double PATIENCE_S = 5;

typedef struct partial {
    bool reliable;
    double started_s;
    int count, missing;
    size_t data_bytes;
    yd_bytes *pieces[]; /* null until each arrives */
} partial;

static size_t overhead_of(int count) {
    return sizeof(partial) + (size_t)count * (sizeof(yd_bytes *) + sizeof(yd_bytes));
}

static void forget(yd_splits *splits, uint64_t key) {
    partial *message = yd_table_get(&splits->partial, key);
    for (int i = 0; i < message->count; i++) {
        free(message->pieces[i] ? message->pieces[i]->items : nullptr);
        free(message->pieces[i]);
    }
    splits->bytes -= overhead_of(message->count) + message->data_bytes;
    yd_table_remove(&splits->partial, key);
    free(message);
}

static partial *begin(yd_splits *splits, uint64_t key, const yd_piece *piece, double now_s) {
    partial *message = yd_must(calloc(1, sizeof *message + piece->count * sizeof(yd_bytes *)));
    message->reliable = piece->reliable;
    message->started_s = now_s;
    message->count = message->missing = piece->count;
    splits->bytes += overhead_of(piece->count);
    yd_table_put(&splits->partial, key, message);
    return message;
}

bool yd_splits_add(yd_splits *splits, const yd_piece *piece, double now_s, yd_bytes *whole,
                   yd_error *error) {
    uint64_t key =
        (uint64_t)(piece->channel + 1) << 17 | (uint64_t)piece->reliable << 16 | piece->message;
    partial *message = yd_table_get(&splits->partial, key);
    if (piece->index >= piece->count || (message && message->count != piece->count)) {
        return yd_fail(error, "the server sent a message in pieces that do not fit together");
    }
    message = message ? message : begin(splits, key, piece, now_s);
    if (!message->pieces[piece->index]) {
        message->pieces[piece->index] = YD_NEW(yd_bytes, 1);
        yd_write_text(message->pieces[piece->index], piece->data);
        message->missing--;
        message->data_bytes += piece->data.length;
        splits->bytes += piece->data.length;
    }
    if (message->data_bytes > YD_MAX_MESSAGE_MIB * YD_MIB ||
        splits->bytes > 2 * YD_MIB * YD_MAX_MESSAGE_MIB) {
        return yd_fail(error, "the server sent a message larger than the limit of %d MiB",
                       YD_MAX_MESSAGE_MIB);
    }
    if (message->missing == 0) {
        yd_write_u32(whole, message->data_bytes);
        for (int i = 0; i < message->count; i++) {
            yd_write_text(whole, yd_string_of_bytes(message->pieces[i]));
        }
        forget(splits, key);
    }
    return true;
}

static void forget_older(yd_splits *splits, double started_s, bool reliable_too) {
    for (size_t i = 0; i < splits->partial.capacity;) {
        const partial *message = splits->partial.entries[i].value;
        if (message && message->started_s < started_s && (reliable_too || !message->reliable)) {
            forget(splits, splits->partial.entries[i].key); /* another may take its place */
        } else {
            i++;
        }
    }
}

void yd_splits_expire(yd_splits *splits, double now_s) {
    forget_older(splits, now_s - PATIENCE_S, false);
}

void yd_splits_destroy(yd_splits *splits) {
    forget_older(splits, INFINITY, true);
    yd_table_clear(&splits->partial);
}
