/* race_report.c: half of all lookups fail, which is no news. This tells only of what would show. */
#include "region/race_parts.h"
#include "region/uuid.h"

typedef struct tally {
    yd_table missing; /* each lookup once, however many regions want it */
    const yd_asset_lookup *first;
    bool has_mixture;
} tally;

static void count_if_missing(tally *sum, const yd_asset_lookup *lookup) {
    if (lookup && (!lookup->has_arrived || lookup->is_damaged) &&
        yd_default_layer_of(lookup->id) < 0) {
        yd_table_put(&sum->missing, (uintptr_t)lookup, nullptr);
        sum->first = sum->first ? sum->first : lookup;
    }
}

static void count_entrant(tally *sum, const yd_entrant *entrant) {
    bool uses_materials = yd_layers_decide(entrant).uses_materials;
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        const yd_asset_lookup *material = entrant->materials[layer];
        if (uses_materials) {
            count_if_missing(sum, material);
            for (int map = 0; map < YD_LAYER_MAPS; map++) {
                count_if_missing(sum, material->maps[map]);
            }
        } else if (material->has_arrived && !material->is_damaged &&
                   !entrant->textures[layer]->has_arrived) {
            sum->has_mixture = true;
        } else {
            count_if_missing(sum, entrant->textures[layer]);
        }
    }
}

static void report_missing(const yd_race *race, size_t count, yd_uuid first) {
    const char *trouble = race->service ? yd_asset_service_trouble(race->service) : nullptr;
    const char *hint = race->service || race->folder
                           ? "check --assets"
                           : "--assets names a folder or a service to look in";
    yd_log("%zu of the ground's assets %s missing or damaged (%s%s); %s%s", count,
           count == 1 ? "is" : "are", count == 1 ? "" : "such as ", yd_uuid_format(first).text,
           trouble ? "the service failed: " : "", trouble ? trouble : hint);
}

void yd_race_report(const yd_race *race) {
    tally sum = {};
    for (size_t i = 0; i < race->estate->regions.count; i++) {
        count_entrant(&sum, &race->entrants[i]);
    }
    if (sum.first) {
        report_missing(race, sum.missing.count, sum.first->id);
    }
    if (sum.has_mixture) {
        yd_log("a region mixes textures with materials, so stand-ins take the materials' place");
    }
    yd_table_clear(&sum.missing);
}
