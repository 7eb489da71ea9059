/* Each turn of the loop does a little of each kind of work, the most urgent first:
 *
 *     edits    that the mod has handed over: all of them, up to the top level
 *     saves    blocks that the server has written to the map
 *     sweep    every cluster: at full speed in a new edition, and otherwise slowly
 */
#include "base/files.h"
#include "base/numbers.h"
#include "serve/forecaster.h"
#include "serve/heartbeat.h"
#include "serve/service_parts.h"
#include "serve/site_files.h"

#include <time.h>
#include <unistd.h>

enum { CLUSTERS_A_THREAD = 3, SLOW_BATCH = 4 }; /* an edit may have to wait for a batch */

constexpr double POLL_PERIOD_S = 0.03;
constexpr double FIRST_PAUSE_S = 0.25;
constexpr double LONGEST_PAUSE_S = 60;
constexpr double SETTLE_PERIOD_S = 0.5;
constexpr double SPARE_HOLD_S = 2;  /* for an edit, beyond two of the server's saves */
constexpr double SLOW_SHARE = 0.02; /* of one core */

typedef struct follower {
    yd_service *service;
    uint64_t rules_stamp;
    yd_error complaint; /* the last, so that it is not repeated */
    double retries_s, pause_s;
    bool is_preparing; /* as the mod was last told */

    /* Of the present edition */
    yd_map_reader *reader;
    yd_map_bookmark mark;
    bool lost_map;
    yd_table saved; /* clusters that wait for `queue` to empty, so that none waits for ever */
    yd_keys queue;
    bool hurries;     /* the present sweep goes at full speed */
    bool wants_haste; /* so must another, since the map could not say what had changed */
    uint64_t swept_stamp;
    double sweeps_s; /* when a slow sweep takes its next step */
    double swept_cpu_s;
} follower;

static void complain(follower *state, const yd_error *error, const char *consequence) {
    if (strcmp(state->complaint.message, error->message) != 0) {
        yd_log("%s; %s", error->message, consequence);
    }
    state->complaint = *error;
}

static void end_edition(follower *state) {
    yd_service_end(state->service);
    yd_map_reader_close(state->reader);
    yd_table_clear(&state->saved);
    state->reader = nullptr;
    state->queue.count = 0;
    state->lost_map = state->wants_haste = false;
}

/* Rules */

/* If the file goes, or makes no sense, the last rules stand. */
static void watch_rules(follower *state) {
    yd_service *service = state->service;
    uint64_t stamp = yd_stamp_of_file(service->site->rules);
    if (stamp == 0 || stamp == state->rules_stamp) {
        return;
    }
    state->rules_stamp = stamp;
    yd_serve_rules rules;
    yd_error error;
    if (!yd_serve_rules_load(service->site->rules, &rules, &error)) {
        complain(state, &error, "keeping to the rules as they were");
    } else if (rules.hash == service->rules.hash && rules.goanna == service->rules.goanna) {
        service->rules.saves_s = rules.saves_s;
    } else {
        end_edition(state);
        yd_serve_rules_destroy(&service->rules);
        service->rules = rules;
        return;
    }
    yd_serve_rules_destroy(&rules);
}

/* The map */

/* The edition must know the map as it is after the mark, or a save could fall between them. */
static bool open_map(follower *state, yd_error *error) {
    yd_service *service = state->service;
    state->reader = yd_map_reader_open(service->map);
    state->lost_map = !yd_service_inspect_map(service, error) ||
                      !yd_map_mark(state->reader, &state->mark, error) ||
                      !yd_service_inspect_map(service, error);
    return !state->lost_map;
}

static bool begin_edition(follower *state, yd_error *error) {
    state->hurries = true;
    bool ok = open_map(state, error) && yd_service_begin(state->service, error);
    state->swept_stamp = state->service->map_stamp;
    return ok;
}

static bool take_edits(follower *state, yd_error *error) {
    double hold_s = 2 * state->service->rules.saves_s + SPARE_HOLD_S;
    return yd_service_take_edits(state->service, hold_s, &state->lost_map, error);
}

static void note_saved(void *context, yd_block_position position, const void *, size_t) {
    yd_note_clusters_around(position, context);
}

static size_t fast_batch(const yd_service *service) {
    return (size_t)service->threads * CLUSTERS_A_THREAD;
}

static bool take_saves(follower *state, yd_error *error) {
    state->lost_map =
        !yd_map_list_since(state->reader, &state->mark, note_saved, &state->saved, error);
    if (state->lost_map) {
        return false;
    }
    state->wants_haste |= state->mark.lost;
    if (state->queue.count == 0 && state->saved.count > 0) {
        yd_keys_take_sorted(&state->saved, &state->queue);
    }
    yd_table batch = {};
    while (batch.count < fast_batch(state->service) && state->queue.count > 0) {
        yd_keys_put(&batch, state->queue.items[--state->queue.count]);
    }
    return yd_edition_update(state->service->edition, &batch, false, error);
}

/* Sweeps */

static double cpu_s(void) { return (double)clock() / CLOCKS_PER_SEC; }

static bool start_sweep_if_needed(follower *state, yd_error *error) {
    yd_service *service = state->service;
    bool is_due = state->mark.stamp != state->swept_stamp && yd_now_s() >= state->sweeps_s;
    if (!is_due && !state->wants_haste) {
        return true;
    }
    state->hurries = state->wants_haste;
    state->wants_haste = false;
    state->swept_stamp = state->mark.stamp;
    state->swept_cpu_s = cpu_s();
    service->sweep = yd_sweep_start(service->edition, false, error);
    return service->sweep != nullptr;
}

/* It rests in proportion to what each step has cost, and the first bears the census too. */
static bool sweep_slowly(follower *state, yd_error *error) {
    yd_service *service = state->service;
    if (yd_now_s() < state->sweeps_s) {
        return true;
    }
    double began_s = yd_sweep_how_far(service->sweep).done == 0 ? state->swept_cpu_s : cpu_s();
    bool ok = yd_service_sweep(service, SLOW_BATCH, error);
    state->sweeps_s = yd_now_s() + (cpu_s() - began_s) / SLOW_SHARE;
    return ok;
}

static bool sweep(follower *state, yd_error *error) {
    yd_service *service = state->service;
    if (!service->sweep) {
        return start_sweep_if_needed(state, error);
    }
    if (yd_sweep_is_counting(service->sweep)) {
        return true;
    }
    state->hurries |= state->wants_haste;
    return state->hurries ? yd_service_sweep(service, fast_batch(service), error)
                          : sweep_slowly(state, error);
}

/* The loop */

static bool is_busy(const follower *state) {
    const yd_sweep *present = state->service->sweep;
    return state->queue.count > 0 || state->saved.count > 0 ||
           (present && state->hurries && !yd_sweep_is_counting(present));
}

static bool work(follower *state, yd_error *error) {
    yd_service *service = state->service;
    if (!service->edition && !begin_edition(state, error)) {
        return false;
    }
    return take_edits(state, error) && take_saves(state, error) &&
           (!is_busy(state) || take_edits(state, error)) && sweep(state, error) &&
           (is_busy(state) ? yd_service_settle(service, SETTLE_PERIOD_S, error)
                           : yd_edition_settle(service->edition, error));
}

static bool take_turn(follower *state, yd_error *error) {
    watch_rules(state);
    if (yd_now_s() < state->retries_s) {
        return true;
    }
    if (work(state, error)) {
        if (!state->service->sweep) { /* so any trouble is over */
            state->pause_s = 0;
            state->complaint.message[0] = '\0';
        }
        return true;
    }
    const yd_edition *edition = state->service->edition;
    if (error->cache_damaged) {
        complain(state, error, "starting again");
    } else if (state->lost_map || (edition && yd_edition_lost_map(edition))) {
        complain(state, error, "waiting for it");
    } else {
        return false;
    }
    *error = (yd_error){};
    /* Each new edition has every client ask again, so a damaged map must not start many. */
    state->pause_s = yd_within(edition ? 2 * state->pause_s : 0, FIRST_PAUSE_S, LONGEST_PAUSE_S);
    state->retries_s = yd_now_s() + state->pause_s;
    end_edition(state);
    return true;
}

static bool tell_if_preparing(follower *state, bool is_preparing, yd_error *error) {
    const char *path = state->service->site->preparing;
    if (is_preparing == state->is_preparing) {
        return true;
    }
    state->is_preparing = is_preparing;
    if (is_preparing) {
        return yd_write_bytes_to_file(path, "", 0, error);
    }
    unlink(path);
    return true;
}

static bool is_in_first_sweep(const yd_service *service) {
    return service->sweep && yd_sweep_how_far(service->sweep).is_first;
}

bool yd_service_follow(yd_service *service, const atomic_bool *stop, yd_error *error) {
    follower state = {.service = service};
    /* In this order, or the mod could take a horizon that is not begun for a whole one. */
    yd_heartbeat *heartbeat = tell_if_preparing(&state, true, error)
                                  ? yd_heartbeat_start(service->site->following, error)
                                  : nullptr;
    yd_thread_yield_to_frames();
    yd_forecaster *forecaster =
        heartbeat
            ? yd_forecaster_start(service->world.folder, service->site, service->threads, error)
            : nullptr;
    bool ok = forecaster != nullptr;
    while (ok && !*stop) {
        ok = yd_site_check(service->site, error) && yd_heartbeat_check(heartbeat, error) &&
             yd_forecaster_check(forecaster, error) && take_turn(&state, error) &&
             tell_if_preparing(&state, is_in_first_sweep(service), error);
        if (!is_busy(&state)) {
            nanosleep(&(struct timespec){.tv_nsec = (long)(POLL_PERIOD_S * 1e9)}, nullptr);
        }
    }
    yd_heartbeat_stop(heartbeat);
    unlink(service->site->preparing);
    yd_forecaster_stop(forecaster);
    ok = ok && (!service->edition || yd_edition_seal(service->edition, false, error));
    end_edition(&state);
    free(state.queue.items);
    return ok;
}
