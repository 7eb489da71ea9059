/* flight.h: all that one window holds, and what the keys that every window has do to it. */
#ifndef YD_FLIGHT_H
#define YD_FLIGHT_H

#include "window/flying.h"
#include "window/follower.h"
#include "window/hearing.h"
#include "window/maps.h"
#include "window/overlay.h"
#include "window/playing.h"
#include "window/recorder.h"
#include "window/terrain_panel.h"

typedef struct yd_flight {
    yd_options options;          /* the command line's, kept in step with the settings */
    char texture_pack[PATH_MAX]; /* the one in use, which they point to */
    yd_viewer viewer;
    yd_window *window;
    yd_follower *follower;
    yd_controls controls;
    yd_flying flying;   /* without a session */
    yd_playing playing; /* with one */
    yd_overlay overlay;
    yd_hearing hearing;
    yd_maps maps;
    yd_terrain_panel terrain_panel;
    yd_recorder recorder;
    int frames_counted;  /* since the view was first complete */
    double path_seconds; /* likewise */
    double gate_seconds; /* the clock by which gates are dialled, without a session */
} yd_flight;

/* Tells the user, in the overlay and in the settings panel. */
void yd_flight_complain(yd_flight *state, const yd_error *trouble);

/* Once a frame, after the picture is drawn. */
void yd_flight_obey_keys(yd_flight *state);

void yd_flight_stop_recording(yd_flight *state);

#endif
