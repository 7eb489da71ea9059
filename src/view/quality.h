/* quality.h: what a picture may trade for speed. */
#ifndef YD_QUALITY_H
#define YD_QUALITY_H

typedef enum yd_shadow_quality {
    YD_NO_SHADOWS,
    YD_COARSE_SHADOWS,
    YD_FINE_SHADOWS
} yd_shadow_quality;

typedef struct yd_quality {
    double far_nodes;
    bool follows_grant;   /* where a server grants a range, that stands in for far_nodes */
    double detail_pixels; /* the largest that a coarse cell may appear; 0 draws every node */
    yd_shadow_quality shadows;
    bool ambient_occlusion; /* and with it, smooth light */
    bool culling;           /* of what is hidden, which changes no picture */
    /* A region's materials are projected only from above, with no normals, occlusion or emission.
     */
    bool simple_materials;
    double gate_nodes, gate_detail_pixels; /* as in yd_view_settings */
} yd_quality;

typedef enum yd_tier { YD_LOW_TIER, YD_MEDIUM_TIER, YD_HIGH_TIER } yd_tier;

yd_quality yd_tier_quality(yd_tier tier);

/* How far the user wants to see where a server grants a range. */
double yd_quality_own_limit(const yd_quality *quality);

#endif
