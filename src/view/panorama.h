/* panorama.h: makes an equirectangular picture out of the six faces of a cube. It is level, and
 * the pose's yaw is in its middle. No GL: the caller draws the faces. */
#ifndef YD_PANORAMA_H
#define YD_PANORAMA_H

#include "base/image.h"
#include "view/camera.h"

/* Gives the picture of the camera's part. */
typedef bool yd_face_drawer(void *context, const yd_camera *camera, yd_image *image,
                            yd_error *error);

/* The size of a piece that needs no more than about `part_pixels` square of any face. */
yd_rectangle yd_panorama_piece(const yd_camera *panorama, int part_pixels);

/* Fills in `image`, which is the size of the panorama's part, and its depths if it has them. Asks
 * only for as much of each face as that takes. */
[[nodiscard]] bool yd_panorama_draw(const yd_camera *panorama, yd_face_drawer *draw, void *context,
                                    yd_image *image, yd_error *error);

/* The metadata by which viewers know a panorama. Release it with free(). */
char *yd_panorama_xmp(const yd_camera *panorama);

#endif
