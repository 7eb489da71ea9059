/* frame.h: fills in the uniform block that every shader reads. No GL. */
#ifndef YD_FRAME_H
#define YD_FRAME_H

#include "render/shared.h"
#include "view/shadows.h"

typedef struct yd_frame_block yd_frame_block;

/* Sets all that comes from the camera and the range. */
void yd_frame_set_view(yd_frame_block *frame, const yd_view *view);

/* `shadows` is null if there are none. */
void yd_frame_set_shadows(yd_frame_block *frame, const yd_view *view, const yd_shadows *shadows);

/* For an eye that is in this liquid. The sky's light must have been set. */
void yd_frame_set_liquid(yd_frame_block *frame, const yd_skin *liquid, uint8_t light);

/* How far along its ray a pixel of this depth is, or 0 if it shows the sky. */
float yd_frame_distance(const yd_frame_block *frame, int x, int y, float depth);

#endif
