/* canopy.h: land and forest from far away, where no tree is placed. Crowns follow from how densely
 * each decoration is sown, and from the leaves of its schematic. */
#ifndef YD_CANOPY_H
#define YD_CANOPY_H

#include "predict/flora.h"
#include "predict/glimpse.h"
#include "predict/land.h"

/* Writes a glimpse for each column of a patch that was sampled at those columns. */
void yd_glimpse_patch(const yd_flora *flora, yd_columns columns, const yd_patch *patch,
                      yd_glimpse *glimpses);

/* A glimpse has room for one gap. Where a column has several, each has a ledge over it. */
typedef struct yd_glimpsed_ledge {
    int column;
    yd_glimpse seen;
} yd_glimpsed_ledge;

typedef YD_ARRAY(yd_glimpsed_ledge) yd_glimpsed_ledges;

/* Appends those of each column, from the top down, whose gaps are at least a step tall. */
void yd_find_ledges(const yd_flora *flora, yd_columns columns, const yd_patch *patch,
                    const yd_glimpse *glimpses, yd_glimpsed_ledges *ledges);

#endif
