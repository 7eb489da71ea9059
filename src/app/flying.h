/* flying.h: the controls of a free camera. */
#ifndef YD_FLYING_H
#define YD_FLYING_H

#include "app/controls.h"
#include "app/window.h"

typedef struct yd_flying {
    double speed; /* nodes a second */
} yd_flying;

yd_flying yd_flying_create(void);

/* Takes the window's events, and moves the pose and the time of day by `elapsed_s` of them. */
void yd_fly(yd_flying *flying, yd_controls *controls, const yd_window *window, double elapsed_s,
            yd_pose *pose, double *hours);

#endif
