/* tiler.h: draws small quads in compute shaders, in place of a software driver's rasteriser.
 *
 * llvmpipe takes one triangle at a time, mostly in scalar code, so a quad of four pixels costs it
 * half as much as one of sixty. Its shaders, though, run eight abreast. So here:
 *
 *  1. bin.comp adds each quad to a list for each tile of 8 by 4 pixels that it may cover.
 *  2. tile.comp casts a tile's 32 rays at each quad in its list. The nearest is that pixel's hit.
 *  3. tiled.frag puts the hits into the framebuffer, through its depth test.
 *
 * A GPU's own rasteriser is far better at this, and has no use for a tiler. */
#ifndef YD_TILER_H
#define YD_TILER_H

#include "render/frame.h"
#include "render/program.h"
#include "render/quad_buffer.h"

typedef struct yd_tiler yd_tiler;

/* For the frame's field of that name. It is 0 if the frame is not one that a tiler can draw. */
int yd_tiles_across(const yd_frame_block *frame);

/* Borrows the programs, and the block that will describe each frame. */
yd_tiler *yd_tiler_create(yd_programs *programs, yd_frame_block *frame);
void yd_tiler_destroy(yd_tiler *tiler);

/* Forgets the last frame's hits, and leaves this one's bound for hits.glsl. If the frame is
 * `culled`, ranges will be of kept.glsl's list, and otherwise of the pool. */
void yd_tiler_begin(yd_tiler *tiler, const yd_quad_buffer *pool, bool culled);

/* Offers it `kept`, the quads of a draw that culling has left. It takes them if the whole draw
 * looks to be of small ones, so culling never changes how a quad is drawn. */
bool yd_tiler_take(yd_tiler *tiler, const yd_draw *draw, yd_range kept);

/* Finds the hits of all that it has taken. This and the next leave their own program in use. */
void yd_tiler_draw(yd_tiler *tiler);

/* Notes surfaces and depths in the framebuffer that is bound, as the program for quads would. */
void yd_tiler_finish(const yd_tiler *tiler);

#endif
