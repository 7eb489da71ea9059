/* stats.h: writes --stats. All do nothing if `path` is null. */
#ifndef YD_STATS_H
#define YD_STATS_H

#include "app/viewer.h"
#include "map/tileset.h"

#include <jansson.h>

[[nodiscard]] bool yd_stats_write(const json_t *stats, const char *path, yd_error *error);

[[nodiscard]] bool yd_stats_write_source(const yd_source *source, const char *path,
                                         yd_error *error);

/* The same keys, for work that has no source. */
[[nodiscard]] bool yd_stats_write_counts(yd_block_counts counts, uint64_t cache_bytes,
                                         const char *path, yd_error *error);

/* Those of the source, and what a map covers. `tiles` is null for one picture. */
[[nodiscard]] bool yd_stats_write_map(const yd_source *source, const yd_map_frame *frame,
                                      const yd_tileset *tiles, double complete_s, const char *path,
                                      yd_error *error);

/* Those of the source, and those of the last frame. Sorts the viewer's timings. */
json_t *yd_stats_of_viewer(yd_viewer *viewer);

/* Writes those, and in any case finishes the log of requests. */
[[nodiscard]] bool yd_stats_write_viewer(yd_viewer *viewer, const char *path, yd_error *error);

#endif
