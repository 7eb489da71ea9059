/* daylight.h: the sun and the sky at a time of day. */
#ifndef YD_DAYLIGHT_H
#define YD_DAYLIGHT_H

#include "render/shared.h"

/* Sets the block's sun, sky light and sky colours. `hours` runs from 0 to 24. */
void yd_daylight_at(double hours, struct yd_frame_block *block);

#endif
