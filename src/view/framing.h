/* framing.h: fits a camera with parallel rays to all of a world's surface.
 * It reads the terrain, so it is for before the first frame. */
#ifndef YD_FRAMING_H
#define YD_FRAMING_H

#include "region/estate.h"
#include "terrain/terrain.h"
#include "view/camera.h"

typedef struct yd_framing {
    double eye[3];
    double parallel_nodes;
    double far_nodes; /* from that eye to the farthest of the surface */
} yd_framing;

/* For the camera's angles and shape. The terrain must hold matter. If `keep_eye`, the picture grows
 * until it holds the world with the camera's eye in its middle. */
[[nodiscard]] bool yd_frame_world(yd_terrain *terrain, const yd_camera *camera, bool keep_eye,
                                  yd_framing *framing, yd_error *error);

/* The same, for the ground of regions and the water on it. */
yd_framing yd_frame_estate(const yd_estate *estate, const yd_camera *camera, bool keep_eye);

#endif
