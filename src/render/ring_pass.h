/* ring_pass.h: draws the solid parts of gates in the terrain's pass. They note their pixels as
 * facets do, so they are lit as everything else is, once, and what they hide is not. */
#ifndef YD_RING_PASS_H
#define YD_RING_PASS_H

#include "render/program.h"
#include "view/gate_draws.h"

typedef struct yd_ring_pass yd_ring_pass;

/* It makes nothing in GL until there is a gate to draw. */
yd_ring_pass *yd_ring_pass_create(void);
void yd_ring_pass_destroy(yd_ring_pass *pass);

/* Into the framebuffer that is bound, with YD_RING_PROGRAM or YD_RING_SHADOW_PROGRAM. */
void yd_ring_pass_draw(yd_ring_pass *pass, const yd_gate_draws *draws, yd_programs *programs,
                       yd_program program);

/* How many quads they have, once they have been drawn. */
size_t yd_ring_pass_quads(const yd_ring_pass *pass, const yd_gate_draws *draws);

#endif
