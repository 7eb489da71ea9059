/* lighting_chart.h: reads haze and occlusion off pictures, as numbers.
 * Threads: the caller's GL context must be current. */
#ifndef YD_LIGHTING_CHART_H
#define YD_LIGHTING_CHART_H

#include "base/memory.h"

/* How much of the contrast between a black wall and a white one is left. */
typedef struct yd_haze_reading {
    double distance_nodes;
    double left[3]; /* of red, green and blue */
} yd_haze_reading;

/* How much of the sky's light reaches a point on a floor, beside open ground's. */
typedef struct yd_occlusion_reading {
    const char *place;
    double drawn;
    double integral; /* of the sky that is in sight, by the cosine; it knows of no bounced light */
} yd_occlusion_reading;

typedef struct yd_lighting_chart {
    YD_ARRAY(yd_haze_reading) haze;
    YD_ARRAY(yd_occlusion_reading) occlusion;
} yd_lighting_chart;

/* Destroy it afterwards, whatever the result. */
[[nodiscard]] bool yd_lighting_chart_measure(double far_nodes, yd_lighting_chart *chart,
                                             yd_error *error);
void yd_lighting_chart_destroy(yd_lighting_chart *chart);

#endif
