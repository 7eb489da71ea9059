/* holes.h: finds where a frame showed sky, and the completed picture has terrain. */
#ifndef YD_HOLES_H
#define YD_HOLES_H

#include "base/image.h"

/* Which pixels of a picture were sky, a bit for each. Release it with free(). */
typedef uint8_t yd_sky_mask;

/* The picture must have depths. */
yd_sky_mask *yd_sky_mask_of(const yd_image *picture);

/* In pixels, and by the rule of tools/depth_check.c: those within three pixels of the skyline, or
 * of terrain in the last tenth of the range, are not judged. */
size_t yd_count_holes(const yd_sky_mask *drawn, const yd_image *complete, double far_nodes);

#endif
