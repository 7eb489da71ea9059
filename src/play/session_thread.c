/* A session's thread: it delivers what arrives, steps the game and stores its blocks. */
#include "base/jobs.h"
#include "base/numbers.h"
#include "play/hands.h"
#include "play/keepsake.h"
#include "play/session_parts.h"

#include <unistd.h>

constexpr double STEP_S = 0.01;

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
            return yd_session_blame_server(session, error);
        }
    } while (arrival == YD_MESSAGE_ARRIVED && yd_now_s() < until_s);
    *replayed = arrival == YD_REPLAY_ENDED;
    return make_moves(session, yd_now_s(), error) || yd_session_blame_server(session, error);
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

void *yd_session_run(void *argument) {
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
