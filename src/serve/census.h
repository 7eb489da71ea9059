/* census.h: finds all that a sweep must go over. It only reads, so it can run beside other work.
 * Threads: a census serves one thread at a time. */
#ifndef YD_CENSUS_H
#define YD_CENSUS_H

#include "base/tree.h"
#include "luanti/map.h"
#include "serve/site.h"
#include "terrain/pyramid.h"

/* All zeroes is empty. */
typedef struct yd_census {
    yd_table clusters;   /* that the map, the cache or a file has something of */
    yd_table families;   /* above the clusters, that have files */
    yd_paths litter;     /* files with names that are not ours */
    uint64_t files_hash; /* differs once a file is written, added or removed */
    size_t file_count;
    bool doubts_files; /* they may not agree with the cache */
} yd_census;

void yd_census_destroy(yd_census *census);

/* Each adds to it. */
void yd_census_of_files(yd_census *census, const yd_site *site);
[[nodiscard]] bool yd_census_of_map(yd_census *census, yd_map *map, yd_error *error);

#endif
