/* outlook.h: a first view of an estate. */
#ifndef YD_ESTATE_OUTLOOK_H
#define YD_ESTATE_OUTLOOK_H

#include "region/estate.h"

constexpr double YD_OUTLOOK_YAW = 330; /* in degrees, as for a camera: a little east of north */

typedef struct yd_vantage {
    double eye[3], pitch;
} yd_vantage;

/* From above all ground and water, looking that way and down on the middle of the dry land. */
yd_vantage yd_estate_outlook(const yd_estate *estate, double yaw);

#endif
