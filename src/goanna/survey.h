/* survey.h: fetches the surface tiles that the outlook needs, and draws them, coarse first.
 * Threads: one at a time. */
#ifndef YD_GOANNA_SURVEY_H
#define YD_GOANNA_SURVEY_H

#include "goanna/tiles.h"

typedef struct yd_goanna_survey yd_goanna_survey;

/* Borrows all three. The tiles must have the writer's names. */
yd_goanna_survey *yd_goanna_survey_create(yd_exchange *exchange, yd_goanna_tiles *tiles,
                                          yd_horizon_writer *writer);
void yd_goanna_survey_destroy(yd_goanna_survey *survey);

/* Takes one round of the tiles, and adds to `awaited`. */
[[nodiscard]] bool yd_goanna_survey_step(yd_goanna_survey *survey, double range_nodes,
                                         yd_error *error);

#endif
