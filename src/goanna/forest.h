/* forest.h: plants the trees of a surface tile in sections that have its ground.
 * Threads: a forest serves one thread at a time. */
#ifndef YD_GOANNA_FOREST_H
#define YD_GOANNA_FOREST_H

#include "goanna/chart.h"

typedef struct yd_goanna_forest yd_goanna_forest;

yd_goanna_forest *yd_goanna_forest_create(void);
void yd_goanna_forest_destroy(yd_goanna_forest *forest);

/* Adds the trees and their shade to the draft, which yd_overview_draw has made of `ground`. */
void yd_goanna_forest_plant(yd_goanna_forest *forest, const yd_goanna_chart *chart, yd_key key,
                            const yd_glimpse ground[YD_SECTION_ROWS], yd_draft *draft);

#endif
