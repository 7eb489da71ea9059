/* outlook.h: a first view of predicted land. */
#ifndef YD_OUTLOOK_H
#define YD_OUTLOOK_H

#include "predict/predictor.h"

typedef struct yd_outlook {
    double eye[3];
    double yaw, pitch; /* in degrees, as for a camera */
} yd_outlook;

/* From clear above the origin, and toward wherever the most dry land shows. */
yd_outlook yd_outlook_from_origin(yd_predictor *predictor);

#endif
