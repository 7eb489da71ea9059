#include "serve/forecaster.h"

#include "base/crew.h"
#include "base/files.h"
#include "base/numbers.h"
#include "base/tree.h"
#include "base/writer.h"
#include "serve/reply_crew.h"
#include "serve/site_files.h"
#include "sources/prediction.h"

#include <inttypes.h>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    REPLIES_VERSION = 1, /* raise this with any change to what a reply holds */
    PATIENCE_MS = 100,   /* for a file system that tells of no changes, and for stopping */
};

constexpr size_t PREDICTOR_BYTES = 64 * YD_MIB;
constexpr uint64_t REPLIES_BYTES = 256 * YD_MIB;
constexpr double REVIEW_PERIOD_S = 0.25;

/* All that goes with one revision. All zeroes is none. */
typedef struct offer {
    yd_serve_rules rules;
    yd_names *names;
    yd_prediction *prediction;
    yd_reply_files *files;
    yd_reply_crew *crew;
} offer;

struct yd_forecaster {
    char *world_folder;
    const yd_site *site;
    int threads;
    yd_crew watcher;

    offer present;
    uint64_t stamp; /* of the files that it was made from */
    double reviews_s;
    yd_error complaint; /* the last, so that it is not repeated */
};

/* The offer */

static void withdraw(offer *old) {
    yd_reply_crew_stop(old->crew);
    yd_reply_files_close(old->files);
    yd_prediction_close(old->prediction);
    yd_names_destroy(old->names);
    yd_serve_rules_destroy(&old->rules);
    *old = (offer){};
}

static bool start_crew(yd_forecaster *self, yd_bytes *notice, yd_error *error) {
    offer *next = &self->present;
    yd_predictor *predictor = yd_prediction_predictor(next->prediction);
    const uint64_t parts[] = {REPLIES_VERSION, yd_predictor_revision(predictor), next->rules.hash};
    uint64_t revision = XXH3_64bits(parts, sizeof parts);
    next->files = yd_reply_files_open(self->site->replies, revision, REPLIES_BYTES);
    yd_reply_crew_desc desc = {
        .kit = {.predictor = predictor, .names = next->names, .rules = &next->rules},
        .files = next->files,
        .threads = self->threads,
    };
    next->crew = yd_reply_crew_start(&desc, error);
    yd_write_format(notice, "%s %016" PRIx64 "\n", next->rules.predict_stamp, revision);
    self->complaint.message[0] = '\0';
    return next->crew != nullptr;
}

static void decline(yd_forecaster *self, const yd_error *cause, yd_bytes *notice) {
    if (strcmp(self->complaint.message, cause->message) != 0) {
        yd_log("%s; sending only what has been generated", cause->message);
    }
    self->complaint = *cause;
    yd_write_format(notice, "%s - %.*s\n", self->present.rules.predict_stamp,
                    (int)strcspn(cause->message, "\n"), cause->message);
}

/* Leaves the notice empty until the mod has asked for a prediction, and has written its recipe. */
static bool make_offer(yd_forecaster *self, yd_bytes *notice, yd_error *error) {
    offer *next = &self->present;
    yd_error cause; /* trouble with the rules is for the thread that follows the map to report */
    if (!yd_serve_rules_load(self->site->rules, &next->rules, &cause) ||
        !next->rules.predict_stamp || !yd_folder_holds(self->world_folder, YD_SERVED_RECIPE)) {
        return true;
    }
    next->names = yd_names_create();
    next->prediction =
        yd_prediction_open_served(self->world_folder, next->names, PREDICTOR_BYTES, &cause);
    if (!next->prediction) {
        decline(self, &cause, notice);
        return true;
    }
    return start_crew(self, notice, error);
}

static uint64_t stamp_of_sources(const yd_forecaster *self) {
    static const char *const names[] = {
        "yonder/rules",
        YD_SERVED_RECIPE,
        "yonder_bake/manifest.json",
        "yonder_bake/tiles",
        "terrain_diffusion/manifest.json",
        "terrain_diffusion/tiles",
    };
    uint64_t stamp = 0;
    for (size_t i = 0; i < YD_COUNT(names); i++) {
        char *path = yd_format("%s/%s", self->world_folder, names[i]);
        stamp = yd_scatter(stamp + yd_stamp_of_file(path) + 1);
        free(path);
    }
    return stamp;
}

static bool review(yd_forecaster *self, yd_error *error) {
    if (yd_now_s() < self->reviews_s) {
        return true;
    }
    self->reviews_s = yd_now_s() + REVIEW_PERIOD_S;
    uint64_t stamp = stamp_of_sources(self);
    if (stamp == self->stamp) {
        return true;
    }
    self->stamp = stamp;
    withdraw(&self->present);
    yd_bytes notice = {};
    bool changed = false;
    bool ok = make_offer(self, &notice, error) &&
              yd_update_file(self->site->prediction, &notice, &changed, error);
    free(notice.items);
    return ok;
}

/* Requests */

static bool take_requests(const yd_forecaster *self, yd_error *error) {
    yd_reply_crew *crew = self->present.crew;
    if (!crew) {
        return true;
    }
    yd_paths paths = yd_list_folder(self->site->requests);
    for (size_t i = 0; i < paths.count; i++) {
        yd_request_list list;
        yd_request_list_take(paths.items[i], &list);
        yd_reply_crew_ask(crew, &list);
    }
    yd_paths_destroy(&paths);
    return yd_reply_crew_check(crew, error);
}

/* With no watch, this only sleeps. */
static void await_requests(int watch) {
    if (poll(&(struct pollfd){.fd = watch, .events = POLLIN}, 1, PATIENCE_MS) > 0) {
        char events[4096];
        while (read(watch, events, sizeof events) > 0) {
        }
    }
}

static void *run(void *argument) {
    yd_forecaster *self = argument;
    int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    while (!self->watcher.stopping && !self->watcher.failed) {
        inotify_add_watch(watch, self->site->requests, IN_MOVED_TO); /* it may be a new folder */
        yd_error error;
        if (!review(self, &error) || !take_requests(self, &error)) {
            yd_crew_fail(&self->watcher, &error);
        }
        await_requests(watch);
    }
    if (watch >= 0) {
        close(watch);
    }
    return nullptr;
}

/* Its owner */

yd_forecaster *yd_forecaster_start(const char *world_folder, const yd_site *site, int threads,
                                   yd_error *error) {
    yd_forecaster *self = YD_NEW(yd_forecaster, 1);
    self->world_folder = yd_format("%s", world_folder);
    self->site = site;
    self->threads = threads;
    yd_crew_init(&self->watcher);
    if (!yd_crew_start(&self->watcher, 1, run, self, error)) {
        yd_crew_destroy(&self->watcher);
        free(self->world_folder);
        free(self);
        return nullptr;
    }
    return self;
}

void yd_forecaster_stop(yd_forecaster *forecaster) {
    if (forecaster) {
        yd_crew_destroy(&forecaster->watcher);
        unlink(forecaster->site->prediction);
        withdraw(&forecaster->present);
        free(forecaster->world_folder);
        free(forecaster);
    }
}

bool yd_forecaster_check(const yd_forecaster *forecaster, yd_error *error) {
    return yd_crew_check(&forecaster->watcher, error);
}
