/* inspecting.h: which debug view a viewer shows, and the camera that one of them freezes. */
#ifndef YD_INSPECTING_H
#define YD_INSPECTING_H

#include "app/viewer.h"

/* The first starts that one, and the second the next that suits the source. Both fail on a server
 * that does not allow it, since these views show what is behind walls. */
[[nodiscard]] bool yd_inspection_start(yd_viewer *viewer, yd_inspection inspection,
                                       yd_error *error);
[[nodiscard]] bool yd_inspection_step(yd_viewer *viewer, yd_error *error);

const char *yd_inspection_caption(const yd_viewer *viewer);

/* What one of yd_inspection_colours stands for, to be freed; null if they are not in use. */
char *yd_inspection_meaning(const yd_viewer *viewer, int colour);

/* Moves the camera to where the frozen one's view can be seen from outside. */
void yd_inspection_step_back(yd_viewer *viewer);

/* For the viewer */

/* Puts any frozen camera in the view's place, or takes it out again. */
void yd_inspection_swap_cameras(yd_viewer *viewer);

/* True if even a completed picture is to be culled. */
bool yd_inspection_shows_occlusion(const yd_viewer *viewer);

/* Fails if a frozen camera would cull for only a part of its picture. */
[[nodiscard]] bool yd_inspection_check_part(const yd_viewer *viewer, yd_error *error);

#endif
