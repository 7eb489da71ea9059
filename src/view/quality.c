#include "view/quality.h"

#include <math.h>

yd_quality yd_tier_quality(yd_tier tier) {
    /* At 1280x720, the high tier has cells of 1, 2 and 4 nodes out to 512, 1,024 and 2,048. */
    static const yd_quality tiers[] = {
        [YD_LOW_TIER] = {2048, false, 8, YD_NO_SHADOWS, .ambient_occlusion = false, .culling = true,
                         .simple_materials = true},
        [YD_MEDIUM_TIER] = {8192, true, 4, YD_COARSE_SHADOWS, .ambient_occlusion = true,
                            .culling = true},
        [YD_HIGH_TIER] = {16384, true, 2, YD_FINE_SHADOWS, .ambient_occlusion = true,
                          .culling = true},
    };
    return tiers[tier];
}

double yd_quality_own_limit(const yd_quality *quality) {
    return quality->follows_grant ? INFINITY : quality->far_nodes;
}
