#include "play/session.h"

#include "base/files.h"
#include "base/jobs.h"
#include "base/numbers.h"
#include "net/login.h"
#include "play/hands.h"
#include "play/keepsake.h"
#include "play/moves.h"
#include "play/sounds.h"
#include "store/keeper.h"
#include "store/shelf.h"

#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

constexpr double STEP_S = 0.01;
constexpr double NAME_BUSY_S = 2; /* a server takes a moment to let go of one who has left */

struct yd_session {
    yd_session_desc desc;
    char *server; /* its name in messages */
    char *cache_folder, *media_folder;
    yd_link *link;
    yd_recording *recording;
    yd_store *store;
    yd_keeper *keeper; /* once the nodes are defined */
    yd_lookout lookout;
    yd_sounds *sounds;
    yd_moves moves;
    pthread_mutex_t pack_mutex; /* for changing the pack, or making assets with it */
    yd_texture_pack *pack;
    yd_assets *_Atomic assets;
    bool described; /* so the assets are as they will stay */
    pthread_t thread;
    double started_s;
    bool running;
    atomic_bool stopping;
    yd_error error; /* of the thread */

    pthread_mutex_t mutex; /* guards the rest */
    yd_game *game;
    yd_session_state state;
};

/* Always false. */
static bool blame_server(const yd_session *session, yd_error *error) {
    yd_error cause = *error;
    return yd_fail(error, "%s: %s", session->server, cause.message);
}

yd_game *yd_session_lock(yd_session *session, yd_session_state *state) {
    pthread_mutex_lock(&session->mutex);
    if (state) {
        *state = session->state;
    }
    return session->game;
}

void yd_session_unlock(yd_session *session) { pthread_mutex_unlock(&session->mutex); }

const char *yd_session_store_folder(const yd_session *session) {
    return yd_store_folder(session->store);
}

yd_speaker *yd_session_speaker(const yd_session *session) {
    return yd_sounds_speaker(session->sounds);
}

yd_horizon *yd_session_horizon(const yd_session *session) { return session->lookout.horizon; }

yd_forecast *yd_session_forecast(const yd_session *session) { return session->lookout.forecast; }

yd_gate_board *yd_session_gates(const yd_session *session) { return session->lookout.gates; }

const yd_assets *yd_session_assets(yd_session *session) {
    return session->desc.plain ? nullptr : session->assets;
}

bool yd_session_change_pack(yd_session *session, const char *name, yd_error *error) {
    yd_texture_pack *pack = name ? yd_texture_pack_find(name, nullptr, error) : nullptr;
    if (name && !pack) {
        return false;
    }
    pthread_mutex_lock(&session->pack_mutex);
    if (session->assets) {
        char *path = yd_store_assets_path(session->store);
        yd_assets_destroy(session->assets);
        session->assets = yd_assets_open(path, pack);
        free(path);
    }
    yd_texture_pack_close(session->pack);
    session->pack = pack;
    pthread_mutex_unlock(&session->pack_mutex);
    return true;
}

/* The thread */

/* A recording does not wait to be asked, so it may be ahead of the lookout. */
static bool deliver_far(yd_session *session, yd_reader fields, yd_error *error) {
    bool ok = true;
    if (session->desc.replay_path) {
        yd_lookout_watch(&session->lookout, yd_session_lock(session, nullptr), INFINITY);
        yd_session_unlock(session);
        yd_outbox unheard = {};
        ok = yd_lookout_step(&session->lookout, session->game, &unheard, error);
        yd_outbox_destroy(&unheard);
    }
    yd_lookout_hear(&session->lookout, fields);
    return ok;
}

static bool make_moves(yd_session *session, double now_s, yd_error *error) {
    if (session->moves.messages.count == 0) {
        return true;
    }
    bool ok = yd_moves_make(&session->moves, yd_session_lock(session, nullptr), now_s, error);
    yd_session_unlock(session);
    return ok;
}

/* Terrain is most of the work, and takes no lock, so no frame waits while it pours in. */
static bool deliver(yd_session *session, yd_reader message, yd_error *error) {
    yd_reader start = message;
    int opcode = yd_read_u16(&start);
    if (opcode == YD_GOT_ON_CHANNEL) { /* or a gate could go before its traveller has left */
        return make_moves(session, INFINITY, error) && deliver_far(session, start, error);
    }
    if (yd_sounds_hear(session->sounds, message, session->game->media, yd_now_s())) {
        return true;
    }
    if (opcode == YD_GOT_BLOCK) {
        return yd_game_receive(session->game, message, error);
    }
    bool is_playing = session->game->placed && !session->desc.replay_path;
    if (is_playing && yd_moves_hold(&session->moves, message, yd_now_s())) {
        return true;
    }
    bool ok = yd_game_receive(yd_session_lock(session, nullptr), message, error);
    yd_session_unlock(session);
    return ok;
}

static bool store_blocks(yd_session *session, yd_error *error) {
    const yd_game *game = session->game;
    if (!game->ground) {
        return true;
    }
    if (!session->keeper) {
        session->keeper = yd_keeper_create(session->store, game->nodes, error);
    }
    return session->keeper && yd_keeper_add(session->keeper, yd_ground_batch(game->ground), error);
}

/* This takes no lock: definitions no longer change, and the media are this thread's. */
static void keep_assets(yd_session *session) {
    const yd_game *game = session->game;
    if (session->described || !yd_game_is_described(game)) {
        return;
    }
    session->described = true;
    yd_error error;
    if (session->desc.replay_path && yd_media_lacks_any(game->media)) {
        yd_error_set(&error, "a recording has no pictures, and the cache lacks them");
    } else {
        char *path = yd_store_assets_path(session->store);
        pthread_mutex_lock(&session->pack_mutex);
        session->assets = yd_keep_assets(game, path, session->pack, &error);
        pthread_mutex_unlock(&session->pack_mutex);
        free(path);
    }
    if (!session->assets && !session->desc.plain) {
        yd_log("%s: %s; drawing with colours guessed from names", session->server, error.message);
    }
}

static bool step(yd_session *session, bool replayed, yd_error *error) {
    keep_assets(session);
    yd_game *game = yd_session_lock(session, nullptr);
    yd_session_state *state = &session->state;
    double now_s = yd_now_s();
    yd_game_step(game, now_s - state->stepped_s);
    yd_lookout_watch(&session->lookout, game, now_s - state->stepped_s);
    state->far = session->lookout.state;
    state->stepped_s = now_s;
    state->lasted_s = state->replayed ? state->lasted_s : now_s - session->started_s;
    state->replayed = replayed;
    state->blocks_received = game->block_count;
    state->bytes_received = yd_link_bytes_received(session->link);
    yd_node_position player = yd_node_around(game->body.mover.position);
    yd_outbox outbox = game->outbox;
    game->outbox = (yd_outbox){};
    yd_session_unlock(session);
    if (game->ground) {
        yd_ground_settle(game->ground, player, &outbox);
    }
    yd_sounds_step(session->sounds, game->media, &game->objects, now_s, &outbox);
    bool ok = yd_lookout_step(&session->lookout, game, &outbox, error);
    yd_link_send(session->link, &outbox);
    return store_blocks(session, error) && ok;
}

static bool listen_until(yd_session *session, double until_s, bool *replayed, yd_error *error) {
    yd_arrival arrival = YD_NOTHING_ARRIVED;
    do {
        yd_reader message;
        arrival = yd_link_receive(session->link, until_s, &message, error);
        if (arrival == YD_LINK_FAILED ||
            (arrival == YD_MESSAGE_ARRIVED && !deliver(session, message, error))) {
            return blame_server(session, error);
        }
    } while (arrival == YD_MESSAGE_ARRIVED && yd_now_s() < until_s);
    *replayed = arrival == YD_REPLAY_ENDED;
    return make_moves(session, yd_now_s(), error) || blame_server(session, error);
}

/* What came before a failure is still kept, and what only we did is not. */
static void salvage(yd_session *session) {
    yd_game *game = yd_session_lock(session, nullptr);
    game->intent.held = game->intent.tapped = 0;
    yd_hands_take_back(game);
    yd_session_unlock(session);
    yd_error ignored;
    step(session, false, &ignored);
}

static void *run(void *argument) {
    yd_session *session = argument;
    yd_thread_wake_gently();
    bool ok = true;
    bool replayed = false;
    while (ok && !session->stopping) {
        if (replayed) {
            usleep((useconds_t)(1e6 * STEP_S));
        }
        ok = listen_until(session, yd_now_s() + STEP_S, &replayed, &session->error) &&
             step(session, replayed, &session->error);
    }
    if (!ok) {
        salvage(session);
    }
    yd_session_lock(session, nullptr);
    session->state.over = !ok;
    yd_session_unlock(session);
    return nullptr;
}

/* Coming and going */

static yd_login_result try_login(yd_session *session, yd_welcome *welcome, yd_error *error) {
    const yd_session_desc *desc = &session->desc;
    yd_link_close(session->link);
    session->link = desc->replay_path ? yd_link_replay(desc->replay_path, error)
                                      : yd_link_connect(&desc->address, error);
    if (!session->link) {
        return YD_LOGIN_FAILED;
    }
    yd_link_record(session->link, session->recording);
    yd_credentials credentials = {desc->address.player, desc->password, desc->may_register};
    return yd_log_in(session->link, &credentials, welcome, error);
}

static bool log_in(yd_session *session, yd_welcome *welcome, bool *name_is_new, yd_error *error) {
    double until_s = yd_now_s() + NAME_BUSY_S;
    yd_login_result result = try_login(session, welcome, error);
    while (result == YD_NAME_IS_BUSY && yd_now_s() < until_s) {
        usleep(400000);
        result = try_login(session, welcome, error);
    }
    *name_is_new = result == YD_NAME_IS_NEW;
    return result == YD_LOGGED_IN || blame_server(session, error);
}

static bool open_store(yd_session *session, const yd_welcome *welcome, yd_error *error) {
    const yd_session_desc *desc = &session->desc;
    yd_visit visit = {
        .server = desc->replay_path ? basename(desc->replay_path) : desc->address.server,
        .player = desc->address.player,
        .account = welcome->account,
        .time = time(nullptr),
    };
    session->store = yd_shelf_open_for_visit(welcome->seed, &visit, desc->store_name, error);
    return session->store != nullptr;
}

static bool open_horizon(yd_session *session, yd_error *error) {
    char *path = yd_store_horizon_path(session->store);
    yd_horizon *horizon = yd_horizon_open(path, error);
    free(path);
    session->lookout =
        (yd_lookout){.horizon = horizon,
                     .requests = session->desc.requests,
                     .gates = yd_gate_board_create(session->desc.replay_path != nullptr),
                     .choice = session->desc.horizon,
                     .class_of = session->desc.class_of};
    if (horizon && session->desc.horizon == YD_NO_HORIZON) {
        yd_horizon_set_precedence(horizon, (yd_precedence){.withdrawn = true});
    }
    if (session->desc.predicts) {
        char *folder = yd_store_forecast_folder(session->store, session->cache_folder);
        session->lookout.forecast = yd_forecast_create(folder);
        free(folder);
    }
    return horizon != nullptr;
}

static bool prepare_files(yd_session *session, yd_error *error) {
    const yd_session_desc *desc = &session->desc;
    if (desc->store_name && !yd_shelf_check_name(desc->store_name, error)) {
        return false;
    }
    if (desc->texture_pack) {
        session->pack = yd_texture_pack_find(desc->texture_pack, nullptr, error);
        if (!session->pack) {
            return false;
        }
    }
    if (desc->record_path) {
        session->recording = yd_recording_create(desc->record_path, error);
        if (!session->recording) {
            return false;
        }
    }
    char *cache = session->cache_folder = yd_cache_folder(desc->cache_folder, error);
    session->media_folder = cache ? yd_format("%s/media", cache) : nullptr;
    return session->media_folder && yd_make_folders(session->media_folder, error);
}

static bool start(yd_session *session, const yd_welcome *welcome, yd_error *error) {
    const yd_session_desc *desc = &session->desc;
    session->game = yd_game_create(&(yd_game_desc){
        .player = desc->replay_path ? nullptr : desc->address.player,
        .media_folder = session->media_folder,
        .fetches_media = !desc->replay_path,
        .protocol = welcome->protocol,
        .report_interval_s = welcome->position_interval_s,
        .motionless = desc->motionless,
        .yaw = desc->yaw,
        .pitch = desc->pitch,
    });
    session->game->intent = desc->intent;
    session->started_s = session->state.stepped_s = yd_now_s();
    session->running = yd_thread_start(&session->thread, run, session, error);
    return session->running;
}

yd_session *yd_session_open(const yd_session_desc *desc, bool *name_is_new, yd_error *error) {
    yd_session *session = YD_NEW(yd_session, 1);
    session->desc = *desc;
    session->sounds = yd_sounds_create(desc->has_sound);
    session->server = yd_format("%s", desc->replay_path ? desc->replay_path : desc->address.server);
    pthread_mutex_init(&session->mutex, nullptr);
    pthread_mutex_init(&session->pack_mutex, nullptr);
    *name_is_new = false;
    yd_welcome welcome = {};
    if (prepare_files(session, error) && log_in(session, &welcome, name_is_new, error) &&
        open_store(session, &welcome, error) && open_horizon(session, error) &&
        start(session, &welcome, error)) {
        session->desc.password = nullptr;
        return session;
    }
    yd_session_close(session);
    return nullptr;
}

bool yd_session_leave(yd_session *session, yd_error *error) {
    if (!session->running) {
        return true;
    }
    session->running = false;
    session->stopping = true;
    pthread_join(session->thread, nullptr);
    yd_link_close(session->link);
    session->link = nullptr;
    bool ok = yd_keeper_finish(session->keeper, error);
    ok = yd_lookout_finish(&session->lookout, error) && ok;
    ok = (!session->recording || yd_recording_finish(session->recording, error)) && ok;
    if (session->state.over) {
        *error = session->error;
    }
    return ok && !session->state.over;
}

void yd_session_close(yd_session *session) {
    if (!session) {
        return;
    }
    yd_error ignored;
    (void)yd_session_leave(session, &ignored);
    yd_link_close(session->link);
    yd_recording_close(session->recording);
    yd_sounds_destroy(session->sounds);
    yd_game_destroy(session->game);
    yd_assets_destroy(session->assets);
    yd_texture_pack_close(session->pack);
    yd_horizon_close(session->lookout.horizon);
    yd_forecast_destroy(session->lookout.forecast);
    yd_gate_board_destroy(session->lookout.gates);
    yd_store_close(session->store);
    pthread_mutex_destroy(&session->mutex);
    pthread_mutex_destroy(&session->pack_mutex);
    free(session->moves.messages.items);
    free(session->media_folder);
    free(session->cache_folder);
    free(session->server);
    free(session);
}
