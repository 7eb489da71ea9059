/* stats.h: writes --stats. All do nothing if `path` is null. */
#ifndef YD_STATS_H
#define YD_STATS_H

#include "map/tileset.h"
#include "sources/source.h"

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

/* For those that add keys of their own */

json_t *yd_stats_of_source(const yd_source *source);
void yd_stats_set_count(json_t *object, const char *key, uint64_t count);
void yd_stats_set_number(json_t *object, const char *key, double number);
[[nodiscard]] bool yd_stats_write_and_release(json_t *stats, const char *path, yd_error *error);

#endif
