/* compose.h: one section from those of two layers, cell by cell. What one does not know falls
 * through to the other. */
#ifndef YD_COMPOSE_H
#define YD_COMPOSE_H

#include "terrain/draft.h"

/* Where a server's far terrain is taken to be newer than the mapblocks that it once sent: at levels
 * below `fresh_levels`, but not near the player, where it keeps those up to date. */
typedef struct yd_precedence {
    int fresh_levels;
    int player[3];
    int near_nodes;
    bool withdrawn; /* none of the far terrain is to be shown */
} yd_precedence;

typedef enum yd_nearness { YD_ALL_NEAR, YD_PARTLY_NEAR, YD_NOT_NEAR } yd_nearness;

yd_nearness yd_nearness_of_section(const yd_precedence *precedence, yd_key key);

/* Each gives a reference to a section, and use the draft as scratch. Either section may be null. */
const yd_section *yd_compose(yd_draft *draft, const yd_section *over, const yd_section *under);

/* Filler, and cells that are rough, never replace what the mapblocks know. */
const yd_section *yd_compose_with_far(yd_draft *draft, yd_key key, const yd_section *blocks,
                                      const yd_section *far, const yd_precedence *precedence);

/* What is real wins, air too, unless it is rough matter and the prediction is finer. A real cell
 * that is partial wins only if it reaches as high, since the ground may be in the part that it
 * lacks. */
const yd_section *yd_compose_with_prediction(yd_draft *draft, const yd_section *real,
                                             const yd_section *predicted);

#endif
