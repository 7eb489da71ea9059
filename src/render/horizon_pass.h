/* horizon_pass.h: draws the horizons and kawooshes of one view's open gates.
 *
 * What shows through a horizon is the far side, and never what stands behind it. So both are
 * opaque and write their depth, and water, glass and other gates sort with them pixel by pixel. */
#ifndef YD_HORIZON_PASS_H
#define YD_HORIZON_PASS_H

#include "render/far_side.h"
#include "render/program.h"
#include "view/gate_draws.h"

typedef struct yd_horizon_pass yd_horizon_pass;

yd_horizon_pass *yd_horizon_pass_create(void);
void yd_horizon_pass_destroy(yd_horizon_pass *pass);

/* `left_out` may be null. With `clear`, a far side has no ripple or tint. */
void yd_horizon_pass_set(yd_horizon_pass *pass, const yd_gate_draws *draws, const yd_camera *camera,
                         const yd_gate_site *left_out, bool clear);

/* These save the work of what horizons hide, and change only the depths that are bound. The first
 * adds theirs, so that solids behind them are culled and no sky is drawn. The second, which also
 * reads the depths, leaves none there, so that nothing is shaded. */
void yd_horizon_pass_cover(const yd_horizon_pass *pass, yd_programs *programs);
void yd_horizon_pass_hollow(const yd_horizon_pass *pass, yd_programs *programs);

/* Into the picture that is bound, and its depths. `far_sides` may be null. */
void yd_horizon_pass_draw(const yd_horizon_pass *pass, const yd_far_sides *far_sides,
                          yd_programs *programs);

#endif
