/* daylight.h: the sun and the sky at a time of day. No GL. `hours` runs from 0 to 24. */
#ifndef YD_DAYLIGHT_H
#define YD_DAYLIGHT_H

#include "luanti/sky.h"
#include "render/frame.h"

/* Toward whichever of the sun and the moon casts shadows, or all zeroes if neither does. */
void yd_daylight_direction(const yd_sky *sky, double hours, vec3 to_sun);

/* Sets all of the block that is about light and the sky, but for the sky's pictures. */
void yd_frame_set_daylight(yd_frame_block *frame, const yd_sky *sky, double hours);

void yd_frame_set_clouds(yd_frame_block *frame, const yd_sky *sky, const double eye[3],
                         double seconds);

#endif
