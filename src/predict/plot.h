/* plot.h: a column of mapchunks: its bare land, and where the engine would put each decoration.
 * Threads: a plot never changes once made, so any number may share it. */
#ifndef YD_PLOT_H
#define YD_PLOT_H

#include "predict/chunks.h"
#include "predict/flora.h"
#include "predict/land.h"

typedef struct yd_planting {
    int16_t x, y, z; /* its column, and the height of its lowest node */
    uint16_t species;
    union {
        uint16_t rotation; /* of a schematic */
        uint16_t stuff;    /* of a simple decoration */
    };
    uint16_t height;
} yd_planting;

typedef YD_ARRAY(yd_planting) yd_plantings; /* in the order of placing */

typedef struct yd_plot {
    yd_columns columns;
    yd_patch patch;
    yd_plantings plantings;
} yd_plot;

/* If the land is overhung, the plantings are only a first guess at its schematics: see planting.h.
 */
yd_plot *yd_plot_create(const yd_flora *flora, const yd_land *land, int chunk_x, int chunk_z);
void yd_plot_destroy(yd_plot *plot);
size_t yd_plot_bytes(const yd_plot *plot);

#endif
