/* viewpoint.h: finds a place with something to see, wherever in the world that is.
 * It reads the terrain, so it is for before the first frame. */
#ifndef YD_VIEWPOINT_H
#define YD_VIEWPOINT_H

#include "terrain/terrain.h"
#include "view/camera.h"

/* The terrain must hold matter. If `keep_yaw`, the pose looks the way that it already does. */
[[nodiscard]] bool yd_find_viewpoint(yd_terrain *terrain, bool keep_yaw, yd_pose *pose,
                                     yd_error *error);

#endif
