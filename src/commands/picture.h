/* picture.h: draws the picture that the options ask for: supersampled, all around, or of any size.
 * It comes in bands, each drawn in parts, so memory follows its width and not its area. */
#ifndef YD_PICTURE_H
#define YD_PICTURE_H

#include "app/viewer.h"

typedef struct yd_picture_desc {
    /* Bands with depths come from the bottom up, and are not supersampled. Others come from the
     * top down. */
    bool with_depth;
    bool (*take)(void *taker, const yd_image *band, yd_error *error);
    void *taker;
} yd_picture_desc;

/* Each part is complete. Leaves the viewer's camera and quality as they were. */
[[nodiscard]] bool yd_picture_draw(yd_viewer *viewer, const yd_picture_desc *desc, yd_error *error);

/* True if the drawing that gives the depths gives the colours too. */
bool yd_picture_needs_one_drawing(const yd_viewer *viewer);

#endif
