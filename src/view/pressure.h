/* pressure.h: how a view's detail gives way to the scene's budget. Part of yd_view_update. */
#ifndef YD_PRESSURE_H
#define YD_PRESSURE_H

#include "view/view.h"

constexpr float YD_PRESSURE_STEP = 1.25F; /* what each step multiplies detail_pixels by */

/* Returns true if the pressure changed. It rises exactly when the finished view would not fit, so
 * where it ends does not depend on the order in which meshes arrive. */
bool yd_view_adjust_pressure(yd_view *view, size_t budget_bytes);

/* What `split_nodes` should be, under that pressure. */
float yd_view_split_nodes(const yd_view *view);

#endif
