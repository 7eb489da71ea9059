/* viewer_stats.h: --stats, for the commands that draw frames. */
#ifndef YD_VIEWER_STATS_H
#define YD_VIEWER_STATS_H

#include "app/stats.h"
#include "app/viewer.h"

/* Those of the source, and those of the last frame. Sorts the viewer's timings. */
json_t *yd_stats_of_viewer(yd_viewer *viewer);

/* Writes those, and in any case finishes the log of requests. */
[[nodiscard]] bool yd_stats_write_viewer(yd_viewer *viewer, const char *path, yd_error *error);

#endif
