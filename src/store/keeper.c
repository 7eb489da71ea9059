#include "store/keeper.h"

#include "base/crew.h"

enum { MAX_WAITING_BYTES = 4 << 20 };

struct yd_keeper {
    yd_store *store;
    yd_bytes vocabulary;

    yd_crew crew; /* its lock guards the rest */
    yd_block_batch waiting;
};

/* Swaps the empty `batch` for the one that is waiting. False when there will be no more. */
static bool take(yd_keeper *keeper, yd_block_batch *batch) {
    yd_crew_lock(&keeper->crew);
    while (keeper->waiting.bytes.count == 0 && !keeper->crew.stopping) {
        yd_crew_wait(&keeper->crew);
    }
    yd_block_batch taken = keeper->waiting;
    keeper->waiting = *batch;
    *batch = taken;
    yd_crew_wake(&keeper->crew);
    yd_crew_unlock(&keeper->crew);
    return batch->bytes.count > 0;
}

static void *keep(void *argument) {
    yd_keeper *keeper = argument;
    yd_thread_wake_gently();
    yd_block_batch batch = {};
    yd_error error = {};
    uint64_t vocabulary = 0;
    bool ok = yd_store_put_vocabulary(keeper->store, yd_string_of_bytes(&keeper->vocabulary),
                                      &vocabulary, &error);
    for (; ok && take(keeper, &batch); batch.bytes.count = 0) {
        ok = yd_store_put(keeper->store, vocabulary, &batch, &error);
    }
    free(batch.bytes.items);
    if (!ok) {
        yd_crew_fail(&keeper->crew, &error);
    }
    return nullptr;
}

static void release(yd_keeper *keeper) {
    yd_crew_destroy(&keeper->crew);
    free(keeper->waiting.bytes.items);
    free(keeper->vocabulary.items);
    free(keeper);
}

yd_keeper *yd_keeper_create(yd_store *store, const yd_nodes *nodes, yd_error *error) {
    yd_keeper *keeper = YD_NEW(yd_keeper, 1);
    keeper->store = store;
    yd_vocabulary_write(nodes, &keeper->vocabulary);
    yd_crew_init(&keeper->crew);
    if (!yd_crew_start(&keeper->crew, 1, keep, keeper, error)) {
        release(keeper);
        return nullptr;
    }
    return keeper;
}

bool yd_keeper_add(yd_keeper *keeper, yd_block_batch *batch, yd_error *error) {
    yd_crew_lock(&keeper->crew);
    while (keeper->waiting.bytes.count > MAX_WAITING_BYTES && !keeper->crew.failed) {
        yd_crew_wait(&keeper->crew);
    }
    bool ok = yd_crew_check(&keeper->crew, error);
    if (ok && batch->bytes.count > 0) {
        yd_write_text(&keeper->waiting.bytes, yd_string_of_bytes(&batch->bytes));
        yd_crew_wake(&keeper->crew);
    }
    yd_crew_unlock(&keeper->crew);
    batch->bytes.count = 0;
    return ok;
}

bool yd_keeper_finish(yd_keeper *keeper, yd_error *error) {
    if (!keeper) {
        return true;
    }
    yd_crew_stop(&keeper->crew);
    bool ok = yd_crew_check(&keeper->crew, error);
    release(keeper);
    return ok;
}
