/* goanna_runs.h: turns the nodes of trees into the upright boxes of a surface tile. */
#ifndef YD_GOANNA_RUNS_H
#define YD_GOANNA_RUNS_H

#include "goanna/surface.h"

typedef struct yd_goanna_twig {
    uint16_t x, z; /* from the tile's low corner */
    int16_t y;
    uint8_t name, param2;
} yd_goanna_twig;

typedef YD_ARRAY(yd_goanna_twig) yd_goanna_twigs;

/* Appends the runs of cells, `size` nodes on a side, that have any twig. A cell takes its commonest
 * material. The twigs are used up. */
void yd_goanna_find_runs(yd_goanna_twigs *twigs, int size, yd_goanna_boxes *runs);

#endif
