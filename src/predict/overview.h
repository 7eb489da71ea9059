/* overview.h: a section from one glimpse for each of its columns of cells. */
#ifndef YD_OVERVIEW_H
#define YD_OVERVIEW_H

#include "predict/glimpse.h"
#include "terrain/draft.h"

/* Writes the whole draft, with light, for a section of any level. The glimpses run along x in rows,
 * and the rows along z. Where there is no land, the cells are unknown. */
void yd_overview_draw(yd_key key, const yd_glimpse glimpses[YD_SECTION_ROWS], yd_draft *draft);

/* Draws over one column, from the top of what is seen to just under the floor of its gap. */
void yd_overview_redraw(yd_key key, int column, const yd_glimpse *seen, yd_draft *draft);

#endif
