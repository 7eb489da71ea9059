/* passes.h: draws a shot that has been prepared, into its own targets. */
#ifndef YD_PASSES_H
#define YD_PASSES_H

#include "render/shot.h"

/* The studio's paints must be bound. */
void yd_passes_draw(yd_shot *shot);

/* Panes and liquid leave no depth in a frame. This adds it, for reading back. */
void yd_passes_finish_depths(yd_shot *shot);

#endif
