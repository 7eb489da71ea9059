/* v7_tunnels.h: the tunnels that run where two noises are both near zero, as far as they break
 * through a floor. No decoration grows over one, so they decide where later trees go.
 * Threads: any number at once. */
#ifndef YD_V7_TUNNELS_H
#define YD_V7_TUNNELS_H

#include "predict/biomes.h"
#include "predict/v7_settings.h"

/* A tunnel is followed no further than this below the floor that it opens. */
enum { YD_DEEPEST_TUNNEL = 32 };

/* Replaces the strata of `patch` with those of `whole`, cut by tunnels. The step must be 1. */
void yd_v7_cut_tunnels(const yd_v7_settings *settings, const yd_biomes *biomes, yd_columns columns,
                       const yd_climate *climate, const yd_patch *whole, yd_patch *patch);

#endif
