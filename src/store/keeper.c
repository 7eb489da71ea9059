#include "store/keeper.h"

#include "base/jobs.h"

enum { MAX_WAITING_BYTES = 4 << 20 };

struct yd_keeper {
    yd_store *store;
    yd_bytes vocabulary;
    pthread_t thread;

    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t changed;
    yd_block_batch waiting;
    bool stopping, failed;
    yd_error error;
};

/* Swaps the empty `batch` for the one that is waiting. False when there will be no more. */
static bool take(yd_keeper *keeper, yd_block_batch *batch) {
    pthread_mutex_lock(&keeper->mutex);
    while (keeper->waiting.bytes.count == 0 && !keeper->stopping) {
        pthread_cond_wait(&keeper->changed, &keeper->mutex);
    }
    yd_block_batch taken = keeper->waiting;
    keeper->waiting = *batch;
    *batch = taken;
    pthread_cond_broadcast(&keeper->changed);
    pthread_mutex_unlock(&keeper->mutex);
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
    pthread_mutex_lock(&keeper->mutex);
    keeper->failed = !ok;
    keeper->error = error;
    pthread_cond_broadcast(&keeper->changed);
    pthread_mutex_unlock(&keeper->mutex);
    return nullptr;
}

static void release(yd_keeper *keeper) {
    pthread_mutex_destroy(&keeper->mutex);
    pthread_cond_destroy(&keeper->changed);
    free(keeper->waiting.bytes.items);
    free(keeper->vocabulary.items);
    free(keeper);
}

yd_keeper *yd_keeper_create(yd_store *store, const yd_nodes *nodes, yd_error *error) {
    yd_keeper *keeper = YD_NEW(yd_keeper, 1);
    keeper->store = store;
    yd_vocabulary_write(nodes, &keeper->vocabulary);
    pthread_mutex_init(&keeper->mutex, nullptr);
    pthread_cond_init(&keeper->changed, nullptr);
    if (!yd_thread_start(&keeper->thread, keep, keeper, error)) {
        release(keeper);
        return nullptr;
    }
    return keeper;
}

static bool check(const yd_keeper *keeper, yd_error *error) {
    if (keeper->failed) {
        *error = keeper->error;
    }
    return !keeper->failed;
}

bool yd_keeper_add(yd_keeper *keeper, yd_block_batch *batch, yd_error *error) {
    pthread_mutex_lock(&keeper->mutex);
    while (keeper->waiting.bytes.count > MAX_WAITING_BYTES && !keeper->failed) {
        pthread_cond_wait(&keeper->changed, &keeper->mutex);
    }
    bool ok = check(keeper, error);
    if (ok && batch->bytes.count > 0) {
        yd_write_text(&keeper->waiting.bytes, yd_string_of_bytes(&batch->bytes));
        pthread_cond_broadcast(&keeper->changed);
    }
    pthread_mutex_unlock(&keeper->mutex);
    batch->bytes.count = 0;
    return ok;
}

bool yd_keeper_finish(yd_keeper *keeper, yd_error *error) {
    if (!keeper) {
        return true;
    }
    pthread_mutex_lock(&keeper->mutex);
    keeper->stopping = true;
    pthread_cond_broadcast(&keeper->changed);
    pthread_mutex_unlock(&keeper->mutex);
    pthread_join(keeper->thread, nullptr);
    bool ok = check(keeper, error);
    release(keeper);
    return ok;
}
