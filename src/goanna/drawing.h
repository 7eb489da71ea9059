/* drawing.h: draws a column of sections, a "pillar", from surface tiles into a horizon.
 * Threads: a drawing serves one thread at a time. */
#ifndef YD_GOANNA_DRAWING_H
#define YD_GOANNA_DRAWING_H

#include "goanna/tiles.h"

typedef struct yd_goanna_drawing yd_goanna_drawing;

/* Borrows both. */
yd_goanna_drawing *yd_goanna_drawing_create(const yd_goanna_tiles *tiles,
                                            yd_horizon_writer *writer);
void yd_goanna_drawing_destroy(yd_goanna_drawing *drawing);

/* Its own tile must have come. Takes `coarse` from the sketch, and leaves `own` there. */
[[nodiscard]] bool yd_goanna_draw(yd_goanna_drawing *drawing, yd_key pillar,
                                  yd_goanna_sketch *sketch, yd_error *error);

#endif
