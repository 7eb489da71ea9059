/* service.h: `yonder serve`: keeps the files that the mod ships up to date with a world.
 * Files are made with the process's umask.
 * Threads: one at a time. It starts workers of its own. */
#ifndef YD_SERVICE_H
#define YD_SERVICE_H

#include "sources/cluster.h"

#include <stdatomic.h>

typedef struct yd_service yd_service;

typedef struct yd_service_desc {
    const char *world;        /* its folder, or its map.sqlite */
    const char *cache_folder; /* null is $XDG_CACHE_HOME/yonder */
    int threads;              /* at least 1 */
    bool awaits_map;          /* the world may be new, and have no map yet */
    yd_progress progress;     /* of each sweep after a start or new rules; it cannot cancel */
} yd_service_desc;

/* Fails if another service has the world. */
[[nodiscard]] yd_service *yd_service_create(const yd_service_desc *desc, yd_error *error);
void yd_service_destroy(yd_service *service);

/* Prepares the world as it is now. */
[[nodiscard]] bool yd_service_run_once(yd_service *service, yd_error *error);

/* Follows the world until `stop` is set, which a signal handler may do. It waits out trouble with
 * the map or the rules, and fails only if it cannot write. Lowers the calling thread's priority. */
[[nodiscard]] bool yd_service_follow(yd_service *service, const atomic_bool *stop, yd_error *error);

typedef struct yd_service_totals {
    yd_block_counts blocks;
    uint64_t cache_bytes;
} yd_service_totals;

/* Of the runs that have ended. */
yd_service_totals yd_service_totals_of(const yd_service *service);

#endif
