#include "base/files.h"
#include "base/jobs.h"
#include "base/numbers.h"
#include "net/login.h"
#include "play/session_parts.h"
#include "store/shelf.h"

#include <time.h>
#include <unistd.h>

constexpr double NAME_BUSY_S = 2; /* a server takes a moment to let go of one who has left */

bool yd_session_blame_server(const yd_session *session, yd_error *error) {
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
    return result == YD_LOGGED_IN || yd_session_blame_server(session, error);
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
    session->running = yd_thread_start(&session->thread, yd_session_run, session, error);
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
