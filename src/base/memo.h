/* memo.h: remembers values that are slow to make, within a budget, and forgets those that were
 * used longest ago. While one thread makes a value, others that want it wait.
 * Threads: any number at once. */
#ifndef YD_MEMO_H
#define YD_MEMO_H

#include <stddef.h>
#include <stdint.h>

typedef struct yd_memo yd_memo;

/* A value, which may be null, and lives at least until this is given back. */
typedef struct yd_memento {
    void *value;
    size_t bytes;
    void (*destroy)(void *value);
} yd_memento;

/* Fills in the memento, or returns false. It may borrow others, but not in a circle. */
typedef bool yd_maker(void *context, yd_memento *made);

yd_memo *yd_memo_create(size_t budget_bytes);
void yd_memo_destroy(yd_memo *memo); /* once all has been given back */

/* `key` is not 0. Null if it had to be made, and that failed. */
const yd_memento *yd_memo_borrow(yd_memo *memo, uint64_t key, yd_maker *make, void *context);
void yd_memo_give_back(yd_memo *memo, const yd_memento *memento);

/* Whoever asks after this has it made afresh, even if another is making it now. */
void yd_memo_forget(yd_memo *memo, uint64_t key);
void yd_memo_forget_all(yd_memo *memo);

#endif
