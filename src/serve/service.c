#include "base/files.h"
#include "base/numbers.h"
#include "serve/service_parts.h"

#include <inttypes.h>

enum { ONCE_CLUSTERS_A_THREAD = 32 };

constexpr double ONCE_SETTLE_PERIOD_S = 5;

/* Nothing is made beside what is no map. But Luanti makes the map when it first runs the world,
 * and a database server may start after us. */
static bool find_world(yd_service *service, const yd_service_desc *desc, yd_error *error) {
    if (!yd_world_find(desc->world, &service->world, error)) {
        return false;
    }
    service->map = yd_map_open(&service->world, desc->cache_folder, error);
    if (!service->map) {
        return false;
    }
    yd_map_presence presence = yd_map_look(service->map, &service->map_stamp, error);
    return presence == YD_MAP_FOUND || (desc->awaits_map && presence != YD_MAP_UNREADABLE);
}

static bool choose_cache(yd_service *service, const char *chosen_folder, yd_error *error) {
    char *folder = yd_cache_folder(chosen_folder, error);
    if (folder) {
        uint64_t identity = yd_key_of_text(yd_string_of(service->world.folder));
        service->cache_path = yd_format("%s/served-%016" PRIx64 ".sqlite", folder, identity);
    }
    free(folder);
    return service->cache_path != nullptr;
}

yd_service *yd_service_create(const yd_service_desc *desc, yd_error *error) {
    yd_service *service = YD_NEW(yd_service, 1);
    service->threads = desc->threads;
    service->progress = desc->progress;
    service->rules = yd_serve_rules_default();
    if (find_world(service, desc, error) && choose_cache(service, desc->cache_folder, error)) {
        service->site = yd_site_open(service->world.folder, error);
    }
    const yd_site *site = service->site;
    if (!site || (yd_path_exists(site->rules) &&
                  !yd_serve_rules_load(site->rules, &service->rules, error))) {
        yd_service_destroy(service);
        return nullptr;
    }
    return service;
}

void yd_service_destroy(yd_service *service) {
    if (service) {
        yd_edits_destroy(&service->edits);
        yd_serve_rules_destroy(&service->rules);
        yd_site_close(service->site);
        yd_map_close(service->map);
        yd_world_destroy(&service->world);
        free(service->cache_path);
        free(service);
    }
}

yd_service_totals yd_service_totals_of(const yd_service *service) { return service->totals; }

bool yd_service_inspect_map(yd_service *service, yd_error *error) {
    return yd_map_look(service->map, &service->map_stamp, error) == YD_MAP_FOUND;
}

bool yd_service_begin(yd_service *service, yd_error *error) {
    yd_edition_desc desc = {
        .site = service->site,
        .cache_path = service->cache_path,
        .map = service->map,
        .map_stamp = service->map_stamp,
        .edits = &service->edits,
        .rules = &service->rules,
        .counts = &service->totals.blocks,
        .threads = service->threads,
    };
    service->edition = yd_edition_open(&desc, error);
    service->sweep = service->edition ? yd_sweep_start(service->edition, true, error) : nullptr;
    return service->sweep != nullptr;
}

void yd_service_end(yd_service *service) {
    yd_sweep_destroy(service->sweep);
    if (service->edition) {
        service->totals.cache_bytes = yd_edition_cache_bytes(service->edition);
    }
    yd_edition_close(service->edition);
    service->sweep = nullptr;
    service->edition = nullptr;
}

/* Until the map is looked at, it may be read as it was before an edit that has expired was saved.
 */
bool yd_service_take_edits(yd_service *service, double hold_s, bool *lost_map, yd_error *error) {
    yd_table clusters = {};
    bool any_expired = yd_edits_poll(&service->edits, service->site->edits, hold_s, &clusters);
    *lost_map = any_expired && !yd_service_inspect_map(service, error);
    if (*lost_map) {
        yd_table_clear(&clusters);
        return false;
    }
    return clusters.count == 0 || (yd_edition_update(service->edition, &clusters, false, error) &&
                                   yd_edition_settle(service->edition, error));
}

bool yd_service_sweep(yd_service *service, size_t cluster_count, yd_error *error) {
    bool ok = yd_sweep_step(service->sweep, cluster_count, error);
    yd_sweep_progress how_far = yd_sweep_how_far(service->sweep);
    if (ok && how_far.is_first && service->progress.report) {
        service->progress.report(service->progress.listener, how_far.done, how_far.total);
    }
    if (how_far.ended) {
        yd_sweep_destroy(service->sweep);
        service->sweep = nullptr;
    }
    return ok;
}

bool yd_service_settle(yd_service *service, double period_s, yd_error *error) {
    if (yd_now_s() < service->settles_s) {
        return true;
    }
    bool ok = yd_edition_settle(service->edition, error);
    service->settles_s = yd_now_s() + period_s;
    return ok;
}

static bool check_not_empty(const yd_service *service, yd_error *error) {
    /* A world that has been emptied is still served, so that its old files go. */
    if (yd_path_exists(service->site->horizon)) {
        return true;
    }
    return yd_fail(error,
                   "%s: the map is empty, or has nothing under the open sky; if the world is new, "
                   "play in it first, or leave out --once",
                   yd_map_name(service->map));
}

bool yd_service_run_once(yd_service *service, yd_error *error) {
    size_t batch = (size_t)service->threads * ONCE_CLUSTERS_A_THREAD;
    service->settles_s = yd_now_s() + ONCE_SETTLE_PERIOD_S;
    bool ok = yd_service_inspect_map(service, error) && yd_service_begin(service, error);
    while (ok && service->sweep) {
        ok = yd_service_sweep(service, batch, error) &&
             yd_service_settle(service, ONCE_SETTLE_PERIOD_S, error);
    }
    ok = ok && check_not_empty(service, error) && yd_edition_seal(service->edition, true, error);
    yd_service_end(service);
    return ok;
}
