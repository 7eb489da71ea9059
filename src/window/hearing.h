/* hearing.h: puts a window's ears at its camera, and without a server, sounds its gates. */
#ifndef YD_HEARING_H
#define YD_HEARING_H

#include "app/viewer.h"
#include "sound/speaker.h"

/* All zeroes is how it starts. */
typedef struct yd_hearing {
    yd_speaker *speaker; /* null with a session, which has its own */
    YD_ARRAY(struct yd_heard_call) calls;
} yd_hearing;

void yd_hearing_destroy(yd_hearing *hearing);

/* Once a frame. */
void yd_hear(yd_hearing *hearing, const yd_viewer *viewer, const yd_settings *settings);

#endif
