#include "base/memo.h"

#include "base/memory.h"
#include "base/table.h"

#include <pthread.h>
#include <sys/queue.h>

typedef struct entry {
    yd_memento memento; /* first, so that a pointer to it is one to the entry */
    TAILQ_ENTRY(entry) by_use;
    uint64_t key;
    size_t counted_bytes;
    int borrowers;
    bool is_listed, is_made;
} entry;

struct yd_memo {
    size_t budget_bytes;
    pthread_mutex_t mutex; /* guards the rest, and each entry but for its memento */
    pthread_cond_t changed;
    yd_table by_key;
    TAILQ_HEAD(, entry) by_use; /* the longest unused first */
    size_t bytes;
};

yd_memo *yd_memo_create(size_t budget_bytes) {
    yd_memo *memo = YD_NEW(yd_memo, 1);
    memo->budget_bytes = budget_bytes;
    pthread_mutex_init(&memo->mutex, nullptr);
    pthread_cond_init(&memo->changed, nullptr);
    TAILQ_INIT(&memo->by_use);
    return memo;
}

/* One that is not made yet has its maker for a borrower. */
static void free_if_unused(entry *unused) {
    if (!unused->is_listed && unused->borrowers == 0) {
        unused->memento.destroy(unused->memento.value);
        free(unused);
    }
}

static void unlist(yd_memo *memo, entry *listed) {
    TAILQ_REMOVE(&memo->by_use, listed, by_use);
    yd_table_remove(&memo->by_key, listed->key);
    memo->bytes -= listed->counted_bytes;
    listed->is_listed = false;
}

static void drop(yd_memo *memo, entry *listed) {
    unlist(memo, listed);
    free_if_unused(listed);
}

/* One that is still being made is passed over, since it takes up nothing and others may wait. */
static void keep_to_budget(yd_memo *memo) {
    entry *oldest = TAILQ_FIRST(&memo->by_use);
    while (oldest && memo->bytes > memo->budget_bytes) {
        entry *next = TAILQ_NEXT(oldest, by_use);
        if (oldest->is_made) {
            drop(memo, oldest);
        }
        oldest = next;
    }
}

void yd_memo_forget(yd_memo *memo, uint64_t key) {
    pthread_mutex_lock(&memo->mutex);
    entry *found = yd_table_get(&memo->by_key, key);
    if (found) {
        drop(memo, found);
    }
    pthread_mutex_unlock(&memo->mutex);
}

void yd_memo_forget_all(yd_memo *memo) {
    pthread_mutex_lock(&memo->mutex);
    for (entry *oldest = TAILQ_FIRST(&memo->by_use), *next; oldest; oldest = next) {
        next = TAILQ_NEXT(oldest, by_use);
        drop(memo, oldest);
    }
    pthread_mutex_unlock(&memo->mutex);
}

void yd_memo_destroy(yd_memo *memo) {
    if (memo) {
        yd_memo_forget_all(memo);
        yd_table_clear(&memo->by_key);
        pthread_cond_destroy(&memo->changed);
        pthread_mutex_destroy(&memo->mutex);
        free(memo);
    }
}

/* Gives an entry that is made, or else a new one for the caller to make. */
static entry *find_or_add(yd_memo *memo, uint64_t key) {
    entry *found = yd_table_get(&memo->by_key, key);
    while (found && !found->is_made) {
        pthread_cond_wait(&memo->changed, &memo->mutex);
        found = yd_table_get(&memo->by_key, key);
    }
    if (found) {
        TAILQ_REMOVE(&memo->by_use, found, by_use);
    } else {
        found = YD_NEW(entry, 1);
        *found = (entry){.key = key, .is_listed = true};
        yd_table_put(&memo->by_key, key, found);
    }
    TAILQ_INSERT_TAIL(&memo->by_use, found, by_use);
    found->borrowers++;
    return found;
}

static void count_in(yd_memo *memo, entry *made) {
    made->is_made = true;
    if (made->is_listed) {
        made->counted_bytes = made->memento.bytes + sizeof *made + 2 * sizeof(yd_table_entry);
        memo->bytes += made->counted_bytes;
        keep_to_budget(memo);
    }
}

/* No one but its maker has borrowed it. */
static void abandon(yd_memo *memo, entry *unmade) {
    if (unmade->is_listed) {
        unlist(memo, unmade);
    }
    free(unmade);
}

const yd_memento *yd_memo_borrow(yd_memo *memo, uint64_t key, yd_maker *make, void *context) {
    pthread_mutex_lock(&memo->mutex);
    entry *found = find_or_add(memo, key);
    bool is_made = found->is_made;
    pthread_mutex_unlock(&memo->mutex);
    if (is_made) {
        return &found->memento;
    }
    is_made = make(context, &found->memento);
    pthread_mutex_lock(&memo->mutex);
    if (is_made) {
        count_in(memo, found);
    } else {
        abandon(memo, found);
    }
    pthread_cond_broadcast(&memo->changed);
    pthread_mutex_unlock(&memo->mutex);
    return is_made ? &found->memento : nullptr;
}

void yd_memo_give_back(yd_memo *memo, const yd_memento *memento) {
    entry *borrowed = (entry *)memento;
    pthread_mutex_lock(&memo->mutex);
    borrowed->borrowers--;
    free_if_unused(borrowed);
    pthread_mutex_unlock(&memo->mutex);
}
