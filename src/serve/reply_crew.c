#include "serve/reply_crew.h"

#include "base/crew.h"

typedef struct hand {
    yd_reply_crew *crew;
    bool is_busy; /* these two are guarded by the lock */
    yd_request request;
} hand;

struct yd_reply_crew {
    yd_reply_crew_desc desc;
    hand *hands;

    yd_crew threads; /* its lock guards the rest */
    yd_request_queue queue;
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
    yd_crew_lock(&crew->threads);
    self->is_busy = false;
    while (!self->is_busy && !crew->threads.stopping) {
        if (yd_request_queue_next(&crew->queue, &self->request)) {
            self->is_busy = !is_being_made(crew, &self->request);
        } else {
            yd_crew_wait(&crew->threads);
        }
    }
    yd_crew_unlock(&crew->threads);
    return self->is_busy;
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
            yd_crew_fail(&self->crew->threads, &error);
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
    yd_crew_init(&crew->threads);
    for (int i = 0; i < desc->threads; i++) {
        crew->hands[i].crew = crew;
        if (!yd_crew_start(&crew->threads, 1, work, &crew->hands[i], error)) {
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
    yd_crew_destroy(&crew->threads);
    free(crew->queue.lists.items);
    free(crew->hands);
    free(crew);
}

void yd_reply_crew_ask(yd_reply_crew *crew, const yd_request_list *list) {
    yd_crew_lock(&crew->threads);
    yd_request_queue_put(&crew->queue, list);
    yd_crew_wake(&crew->threads);
    yd_crew_unlock(&crew->threads);
}

bool yd_reply_crew_check(yd_reply_crew *crew, yd_error *error) {
    return yd_crew_check(&crew->threads, error);
}
