/* controls.h: the keyboard and the mouse, for flying. */
#ifndef YD_CONTROLS_H
#define YD_CONTROLS_H

#include "view/camera.h"

/* The keys, as lines of text. */
extern const char yd_controls_help[];

typedef struct yd_controls {
    double speed; /* nodes a second */
    bool help_shown, overlay_hidden;
    bool quit;
    bool screenshot, pressed; /* in the last poll: the screenshot key, and any key or the wheel */
} yd_controls;

yd_controls yd_controls_create(void);

/* Takes the window's events, and moves the pose and the time of day by `elapsed_s` of them. */
void yd_controls_poll(yd_controls *controls, double elapsed_s, yd_pose *pose, double *hours);

#endif
