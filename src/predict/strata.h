/* strata.h: writes a patch, column by column and each from the top down. */
#ifndef YD_STRATA_H
#define YD_STRATA_H

#include "predict/land.h"

/* Empties a patch. Its last start is always that of the column being written. */
static inline void yd_strata_begin(yd_patch *patch) {
    patch->strata.count = 0;
    patch->starts.count = 0;
    YD_PUSH(patch->starts, 0);
}

static inline void yd_strata_end_column(yd_patch *patch) {
    YD_PUSH(patch->starts, (uint32_t)patch->strata.count);
}

/* The lowest stratum so far of the column being written, or null. */
static inline yd_stratum *yd_strata_last(const yd_patch *patch) {
    bool has_any = patch->strata.count > patch->starts.items[patch->starts.count - 1];
    return has_any ? &patch->strata.items[patch->strata.count - 1] : nullptr;
}

/* Adds a stratum, unless it only continues the one above. */
static inline void yd_strata_lay(yd_patch *patch, yd_stratum stratum) {
    static const yd_stratum SKY = {.node = YD_NODE_AIR};
    const yd_stratum *last = yd_strata_last(patch);
    const yd_stratum *above = last ? last : &SKY;
    if (stratum.node != above->node || stratum.was_ground != above->was_ground ||
        (last && stratum.biome != last->biome)) {
        YD_PUSH(patch->strata, stratum);
    }
}

#endif
