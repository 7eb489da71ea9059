/* live.h: a viewer whose source is a server, or a recording of one. */
#ifndef YD_LIVE_H
#define YD_LIVE_H

#include "app/viewer.h"

/* Logs in, and asks on the terminal for what it lacks. From then on Ctrl-C only sets the flag
 * below, so that the server is told goodbye, and does not keep the name busy. */
[[nodiscard]] yd_session *yd_live_connect(const yd_options *options, yd_request_log *requests,
                                          yd_error *error);
bool yd_was_interrupted(void);

/* For a picture: waits until the server has sent all that is in view, and leaves. */
[[nodiscard]] bool yd_live_gather(yd_session *session, const yd_options *options, yd_error *error);

/* Gives the viewer the player's eye, the server's rules, and the boxes and gates to draw. */
void yd_live_show(yd_viewer *viewer, yd_game *game, const yd_session_state *state);

#endif
