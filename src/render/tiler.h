/* tiler.h: draws solid quads on the processor, in place of a software driver's rasteriser.
 *
 * llvmpipe takes one triangle at a time, mostly in scalar code, so a quad of four pixels costs it
 * half as much as one of sixty. Ours all lie along the axes and need no more than a depth. So here
 * the frame is cut into strips, and a thread takes each from front to back:
 *
 *  1. footprints.h finds the pixels that each quad may cover, eight quads at a time.
 *  2. strip.h casts those pixels' rays at it, unless they all have something nearer. That is all
 *     the culling that is needed.
 *
 * A GPU's own rasteriser is far better at this, and has no use for a tiler. */
#ifndef YD_TILER_H
#define YD_TILER_H

#include "render/frame.h"
#include "render/quad_buffer.h"
#include "render/targets.h"

typedef struct yd_tiler yd_tiler;

yd_tiler *yd_tiler_create(void);
void yd_tiler_destroy(yd_tiler *tiler);

/* For a frame in perspective. Nothing that it is given may change until it has finished. */
void yd_tiler_set(yd_tiler *tiler, const yd_frame_block *frame, const yd_draws *draws,
                  const yd_quad_buffer *pool, bool culling);

/* Sets its threads to work, if there is something else to be done before it is needed. */
void yd_tiler_start(yd_tiler *tiler);

/* Starts them if need be, waits, and leaves a cleared target as the program for quads would. */
void yd_tiler_finish(yd_tiler *tiler, const yd_target *target);

/* Adds how many quads of each draw it cast rays at. One that is in two strips counts twice. */
void yd_tiler_count(const yd_tiler *tiler, size_t *quads_of_draws);

#endif
