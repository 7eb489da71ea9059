/* instrument_panel.h: the overlay's tables: levels, passes, and where requests have gone. */
#ifndef YD_INSTRUMENT_PANEL_H
#define YD_INSTRUMENT_PANEL_H

#include "app/viewer.h"

/* Of the last frame. The passes' times are means, since the viewer's were `earlier`.
 * Release the text with free(). */
char *yd_describe_instruments(const yd_viewer *viewer, const yd_pass_times *earlier);

#endif
