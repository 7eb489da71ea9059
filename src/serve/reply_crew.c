#include "serve/reply_crew.h"

#include "base/jobs.h"

typedef struct hand {
    yd_reply_crew *crew;
    pthread_t thread;
    bool is_busy; /* these two are guarded by the crew's mutex */
    yd_request request;
} hand;

struct yd_reply_crew {
    yd_reply_crew_desc desc;
    hand *hands;
    int started;

    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t asked;
    yd_request_queue queue;
    bool stopping, failed;
    yd_error error;
};

static bool is_being_made(const yd_reply_crew *crew, const yd_request *request) {
    for (int i = 0; i < crew->desc.threads; i++) {
        const hand *other = &crew->hands[i];
        if (other->is_busy && memcmp(&other->request, request, sizeof *request) == 0) {
            return true;
        }
    }
    return false;
}

/* False when it is time to stop. */
static bool take_request(hand *self) {
    yd_reply_crew *crew = self->crew;
    pthread_mutex_lock(&crew->mutex);
    self->is_busy = false;
    while (!self->is_busy && !crew->stopping) {
        if (yd_request_queue_next(&crew->queue, &self->request)) {
            self->is_busy = !is_being_made(crew, &self->request);
        } else {
            pthread_cond_wait(&crew->asked, &crew->mutex);
        }
    }
    pthread_mutex_unlock(&crew->mutex);
    return self->is_busy;
}

static void note_failure(yd_reply_crew *crew, const yd_error *error) {
    pthread_mutex_lock(&crew->mutex);
    crew->failed = true;
    crew->error = *error;
    pthread_mutex_unlock(&crew->mutex);
}

static void *work(void *argument) {
    hand *self = argument;
    const yd_reply_crew_desc *desc = &self->crew->desc;
    yd_reply_kit kit = desc->kit;
    kit.codec = yd_codec_create(kit.names);
    kit.draft = yd_draft_create();
    yd_bytes file = {};
    while (take_request(self)) {
        if (yd_reply_files_renew(desc->files, &self->request)) {
            continue;
        }
        yd_error error;
        yd_reply_make(&kit, &self->request, &file);
        if (!yd_reply_files_put(desc->files, &self->request, &file, &error)) {
            note_failure(self->crew, &error);
        }
    }
    free(file.items);
    yd_draft_destroy(kit.draft);
    yd_codec_destroy(kit.codec);
    return nullptr;
}

yd_reply_crew *yd_reply_crew_start(const yd_reply_crew_desc *desc, yd_error *error) {
    yd_reply_crew *crew = YD_NEW(yd_reply_crew, 1);
    crew->desc = *desc;
    crew->hands = YD_NEW(hand, (size_t)desc->threads);
    pthread_mutex_init(&crew->mutex, nullptr);
    pthread_cond_init(&crew->asked, nullptr);
    for (; crew->started < desc->threads; crew->started++) {
        hand *next = &crew->hands[crew->started];
        next->crew = crew;
        if (!yd_thread_start(&next->thread, work, next, error)) {
            yd_reply_crew_stop(crew);
            return nullptr;
        }
    }
    return crew;
}

void yd_reply_crew_stop(yd_reply_crew *crew) {
    if (!crew) {
        return;
    }
    pthread_mutex_lock(&crew->mutex);
    crew->stopping = true;
    pthread_cond_broadcast(&crew->asked);
    pthread_mutex_unlock(&crew->mutex);
    for (int i = 0; i < crew->started; i++) {
        pthread_join(crew->hands[i].thread, nullptr);
    }
    pthread_cond_destroy(&crew->asked);
    pthread_mutex_destroy(&crew->mutex);
    free(crew->queue.lists.items);
    free(crew->hands);
    free(crew);
}

void yd_reply_crew_ask(yd_reply_crew *crew, const yd_request_list *list) {
    pthread_mutex_lock(&crew->mutex);
    yd_request_queue_put(&crew->queue, list);
    pthread_cond_broadcast(&crew->asked);
    pthread_mutex_unlock(&crew->mutex);
}

bool yd_reply_crew_check(yd_reply_crew *crew, yd_error *error) {
    pthread_mutex_lock(&crew->mutex);
    bool failed = crew->failed;
    if (failed) {
        *error = crew->error;
    }
    pthread_mutex_unlock(&crew->mutex);
    return !failed;
}
