/* terrace.h: a plot as the engine sees it while it places decorations in one mapchunk: the heights
 * and biomes that it has recorded, and the nodes as earlier decorations have left them. Threads:
 * one at a time. */
#ifndef YD_TERRACE_H
#define YD_TERRACE_H

#include "predict/plot.h"

enum { YD_NO_HEIGHT = INT16_MIN };

/* A node that a decoration has changed. */
typedef struct yd_mark {
    uint32_t earlier; /* in the same column, or 0 */
    int16_t y;
    yd_node_id node;
} yd_mark;

typedef struct yd_terrace {
    const yd_flora *flora;
    const yd_plot *plot;
    int bottom, top;     /* of the mapchunk */
    int16_t *heights;    /* for each column: its highest solid within those, or YD_NO_HEIGHT */
    yd_biome_id *biomes; /* for each column */
    bool *has_biome;     /* for each biome */
    uint32_t *latest;    /* for each column: its last mark, or 0 */
    YD_ARRAY(yd_mark) marks;
} yd_terrace;

yd_terrace yd_terrace_create(const yd_flora *flora, const yd_plot *plot);
void yd_terrace_destroy(yd_terrace *terrace);

/* Goes to the mapchunk that begins at this height. */
void yd_terrace_enter(yd_terrace *terrace, int bottom);

/* Takes in what the trees of a plot that was planted earlier have left in this mapchunk. */
void yd_terrace_overhang(yd_terrace *terrace, const yd_plot *earlier);

/* x and z are from the plot's corner. Outside the plot, the nearest column answers. */
yd_node_id yd_terrace_node(const yd_terrace *terrace, int x, int y, int z);

/* Takes in what a planting does at the ground and just above, which is all that later ones ask. */
void yd_terrace_mark(yd_terrace *terrace, const yd_planting *planting);

#endif
