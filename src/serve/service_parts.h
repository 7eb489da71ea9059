/* service_parts.h: what service.c and following.c share. */
#ifndef YD_SERVICE_PARTS_H
#define YD_SERVICE_PARTS_H

#include "luanti/world.h"
#include "serve/service.h"
#include "serve/sweep.h"

struct yd_service {
    int threads;
    yd_progress progress;
    yd_world world;
    yd_site *site;
    char *cache_path;
    yd_serve_rules rules;
    yd_map *map;
    uint64_t map_stamp;
    yd_edits edits;
    yd_service_totals totals;

    /* Null between runs. */
    yd_edition *edition;
    yd_sweep *sweep;
    double settles_s; /* when the levels above the clusters are next due */
};

/* Sets `map_stamp`. */
[[nodiscard]] bool yd_service_inspect_map(yd_service *service, yd_error *error);

/* Opens an edition of that map and the present rules, and starts its first sweep. */
[[nodiscard]] bool yd_service_begin(yd_service *service, yd_error *error);
void yd_service_end(yd_service *service);

/* Publishes the edits that the mod has handed over, and the map's own blocks in place of those that
 * have been held for `hold_s`. Sets `*lost_map` if that is why it fails. */
[[nodiscard]] bool yd_service_take_edits(yd_service *service, double hold_s, bool *lost_map,
                                         yd_error *error);

/* Takes the sweep a step on, tells how far it is, and lets it go if it has ended. */
[[nodiscard]] bool yd_service_sweep(yd_service *service, size_t cluster_count, yd_error *error);

/* Settles the edition if that is due, and makes it next due after `period_s`. */
[[nodiscard]] bool yd_service_settle(yd_service *service, double period_s, yd_error *error);

#endif
