/* occlusion.h: culls hidden quads one by one, on the GPU, in two phases (after Haar and Aaltonen,
 * "GPU-Driven Rendering Pipelines", 2015):
 *
 *  1. Draw the quads that were not hidden in the last frame.
 *  2. Test every quad against the depth that they left, and draw those that have come into sight.
 *     A draw whose whole box is hidden is passed over at once.
 *
 * The last frame only decides the order, so nothing is ever missing or late. In a forest most quads
 * are hidden by the next tree, which no test of whole sections would find. Each view has its own,
 * and so its own memory of the last frame. A tiler has no use for this: see tiler.h. */
#ifndef YD_OCCLUSION_H
#define YD_OCCLUSION_H

#include "render/draw_list.h"
#include "render/program.h"
#include "render/targets.h"

typedef enum yd_phase { YD_RECALL, YD_RETEST } yd_phase;
enum { YD_PHASES = 2 };

typedef struct yd_occlusion yd_occlusion;

/* Borrows the programs. */
yd_occlusion *yd_occlusion_create(yd_programs *programs);
void yd_occlusion_destroy(yd_occlusion *occlusion);

/* Once a frame, when the list has been set. */
void yd_occlusion_prepare(yd_occlusion *occlusion, yd_draw_list *list);

/* Between the phases: takes in the depths that have been drawn so far. */
void yd_occlusion_reduce_depths(yd_occlusion *occlusion, const yd_targets *targets);

/* The first picks a phase's quads from the pool, and the second draws them. */
void yd_occlusion_cull(yd_occlusion *occlusion, yd_phase phase, const yd_draw_list *list,
                       const yd_quad_buffer *pool);
void yd_occlusion_draw(const yd_occlusion *occlusion, yd_phase phase, yd_draw_list *list,
                       const yd_quad_buffer *pool);

/* Adds how many quads the last frame drew of each of its `count` draws. */
void yd_occlusion_count(const yd_occlusion *occlusion, size_t count, size_t *quads_of_draws);

#endif
