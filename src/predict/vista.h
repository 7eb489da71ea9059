/* vista.h: a first view of predicted land. */
#ifndef YD_VISTA_H
#define YD_VISTA_H

#include "predict/predictor.h"

typedef struct yd_vista {
    double eye[3];
    double yaw, pitch; /* in degrees, as for a camera */
} yd_vista;

/* From clear above the origin, and toward wherever the most dry land shows. */
yd_vista yd_vista_from_origin(yd_predictor *predictor);

#endif
