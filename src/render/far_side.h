/* far_side.h: what is seen through an open gate, as its horizon is given it. */
#ifndef YD_FAR_SIDE_H
#define YD_FAR_SIDE_H

#include "gate/gate.h"
#include "view/camera.h"

#include <epoxy/gl.h>

typedef struct yd_far_side {
    yd_gate_site site;      /* of the gate that shows it */
    yd_rectangle rectangle; /* that it covers: see yd_horizon_rectangle */
    /* In sRGB, as any picture is, and read with its own filter. The rectangle is stretched over
     * `width` by `height` texels in its lower left corner. */
    GLuint texture;
    int width, height;
} yd_far_side;

typedef YD_ARRAY(yd_far_side) yd_far_sides;

#endif
