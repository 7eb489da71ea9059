/* tailor.h: makes a skin from a node's definition. Part of skins.c. */
#ifndef YD_TAILOR_H
#define YD_TAILOR_H

#include "looks/skins.h"

/* Given the skin's definition, param2 and model, fills in all else but its rows' numbers. `facets`
 * is set only if the skin has a shape. */
void yd_tailor_skin(yd_mixer *mixer, const yd_nodes *nodes, yd_skin *skin, yd_row *cube,
                    yd_row *facets);

#endif
