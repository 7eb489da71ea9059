/* follower.h: a thread that keeps a source up to date while a window shows it. */
#ifndef YD_FOLLOWER_H
#define YD_FOLLOWER_H

#include "app/viewer.h"

typedef struct yd_follower yd_follower;

/* Until the follower is destroyed, only it may refresh the source or ask for its counts. */
[[nodiscard]] yd_follower *yd_follower_create(yd_source *source, yd_error *error);
void yd_follower_destroy(yd_follower *follower);

/* Tells the viewer what has changed since the last call, and lends that until the next. */
const yd_changes *yd_follower_apply(yd_follower *follower, yd_viewer *viewer);

#endif
