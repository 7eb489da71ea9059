/* v7_relief.h: mapgen v7's land before biomes and caves: stone, water and air.
 * Threads: any number at once. */
#ifndef YD_V7_RELIEF_H
#define YD_V7_RELIEF_H

#include "predict/land.h"
#include "predict/v7_stone.h"

/* Replaces what is in the patch. */
void yd_v7_relief(const yd_v7_stone *stone, yd_columns columns, yd_patch *patch);

#endif
