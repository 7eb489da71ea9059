/* session.h: one visit to a server. A thread of its own runs the link and the game, so that a slow
 * frame neither stalls the network nor changes the physics, and hands blocks on to the store.
 * Threads: all calls come from one. */
#ifndef YD_SESSION_H
#define YD_SESSION_H

#include "looks/assets.h"
#include "net/address.h"
#include "play/lookout.h"
#include "sound/speaker.h"

typedef struct yd_session yd_session;

/* Text is borrowed for as long as the session lives, except for the password. */
typedef struct yd_session_desc {
    yd_address address;
    const char *replay_path; /* a recording to play in place of a server, or null */
    const char *password;
    bool may_register;
    const char *store_name;   /* null finds the world's own */
    const char *cache_folder; /* for media and predictions; null is the usual one */
    const char *record_path;  /* may be null */
    const char *texture_pack; /* a name or a folder, or null */
    bool has_sound;
    bool plain;      /* assets are kept in the store, but not given out */
    bool motionless; /* these three are as in yd_game_desc */
    const double *yaw, *pitch;
    yd_horizon_choice horizon; /* these three are as in yd_lookout */
    yd_request_log *requests;
    yd_classifier *class_of;
    bool predicts;    /* it asks for terrain that has not been generated, too */
    yd_intent intent; /* to begin with */
} yd_session_desc;

/* Connects, logs in and opens the store. Sets `name_is_new` if that is why it failed. */
[[nodiscard]] yd_session *yd_session_open(const yd_session_desc *desc, bool *name_is_new,
                                          yd_error *error);

/* Logs out, and waits until all that arrived is stored. The game stays as it was, to be read.
 * Fails if the session had. */
[[nodiscard]] bool yd_session_leave(yd_session *session, yd_error *error);

/* Leaves first, if need be. */
void yd_session_close(yd_session *session);

const char *yd_session_store_folder(const yd_session *session);

/* What plays the server's sounds, and is to be told where they are heard from. */
yd_speaker *yd_session_speaker(const yd_session *session);

/* The store's, which the session fills. It lives until the session is closed. */
yd_horizon *yd_session_horizon(const yd_session *session);

/* The same for what the server predicts. Null if that was not asked for. */
yd_forecast *yd_session_forecast(const yd_session *session);

/* And for the gates that it tells of. */
yd_gate_board *yd_session_gates(const yd_session *session);

/* Null until definitions and media are complete, and from then on the same until the pack is
 * changed. It stays null for a recording whose media are not in the cache. Takes no lock. */
const yd_assets *yd_session_assets(yd_session *session);

/* To another texture pack, or with null to none. Nothing may still be using the old assets. */
[[nodiscard]] bool yd_session_change_pack(yd_session *session, const char *name, yd_error *error);

typedef struct yd_session_state {
    bool over;        /* it has failed, and yd_session_leave says why */
    bool replayed;    /* the recording has ended */
    double stepped_s; /* when the game last was */
    uint64_t bytes_received;
    size_t blocks_received; /* not counting those that came again */
    double lasted_s;        /* from logging in until the recording ended, or we left */
    yd_far_state far;
} yd_session_state;

/* The game stands still between these two, so be brief. Leave its ground and its media alone: they
 * are the thread's, until the session has left. `state` may be null. */
yd_game *yd_session_lock(yd_session *session, yd_session_state *state);
void yd_session_unlock(yd_session *session);

#endif
