/* session_parts.h: what the files of the session share. Nothing else includes it. */
#ifndef YD_SESSION_PARTS_H
#define YD_SESSION_PARTS_H

#include "net/link.h"
#include "play/moves.h"
#include "play/session.h"
#include "play/sounds.h"
#include "store/keeper.h"

#include <pthread.h>
#include <stdatomic.h>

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

/* session.c: puts the server's name before the message. Always false. */
bool yd_session_blame_server(const yd_session *session, yd_error *error);

/* session_thread.c: runs the session that it is given, until `stopping` or a failure. */
void *yd_session_run(void *argument);

#endif
